//! What the evaluator must know of a language and its standard library, as each language's
//! `models/LANGUAGE/standard.toml` gives it.

use foldhash::HashMap;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the file format")]
pub(crate) struct Standard {
    /// Whether a bare name may be a member of the receiver or of the enclosing class.
    pub(super) implicit_this: bool,
    /// Whether a function among `Module::methods` may extend a library's type.
    pub(super) extensions: bool,
    /// Whether a lambda that is the last argument goes to the last parameter, as in Kotlin.
    pub(super) trailing_blocks: bool,
    /// Whether a decorator is called with what it decorates. Otherwise it is only data.
    pub(super) applies_decorators: bool,
    /// What precedes a type's name in the name of the function that makes one, such as Go's `New`.
    pub(super) factory_prefix: Option<String>,
    /// The library values whose members are the environment's variables.
    pub(super) environment: Vec<String>,
    /// The operation of each library function, by its dotted name.
    pub(super) functions: HashMap<String, Operation>,
    /// The operation of each method of texts and collections. The receiver is the first argument.
    pub(super) methods: HashMap<String, Operation>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
pub(super) enum Operation {
    General(GeneralOperation),
    Text(TextOperation),
    Collection(CollectionOperation),
}

/// An operation on any value.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum GeneralOperation {
    /// Gives its first argument.
    Identity,
    /// Reads an environment variable, with an optional default.
    Setting,
    /// Reads an environment variable, which is empty if it is not set.
    SettingOrEmpty,
    /// Reads an environment variable, and whether it is set.
    SettingAndPresence,
    /// Calls its second argument with the first, and gives the result.
    Then,
    /// Calls its second argument with the first, and gives the first.
    Also,
    /// Calls its first argument with the others.
    Call,
    /// Binds a function to a receiver, and to any further arguments.
    Bind,
    /// Binds a function to arguments.
    Partial,
    /// Imports the module that its argument names.
    Import,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum TextOperation {
    /// Fills `%s` and its kin.
    Printf,
    /// Fills `{}`, `{0}` and `{name}`.
    Format,
    /// Adds its arguments up, as `+` does.
    Concat,
    /// Joins a list with a separator, which may come first or second.
    Join,
    /// Joins its arguments with single slashes.
    JoinPath,
    /// Trims the given characters, or else white space, from both ends.
    Trim,
    TrimStart,
    TrimEnd,
    TrimPrefix,
    TrimSuffix,
    Lower,
    Upper,
    Replace,
    ReplaceFirst,
    Split,
    StartsWith,
    EndsWith,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum CollectionOperation {
    /// Makes a list of its arguments.
    List,
    /// Makes a list of the items of a collection.
    ToList,
    /// Makes an object of other objects, pairs and named arguments.
    Object,
    /// Adds its other arguments to the end of a list.
    Push,
    /// Like `Push`, on a copy.
    Append,
    /// Adds the items of another list.
    Extend,
    /// Adds an item at a position.
    Insert,
    /// The part of a list or a text between two positions.
    Slice,
    Length,
    Contains,
    /// Calls a function for each item, and gives the results.
    Map,
    FlatMap,
    Filter,
    Keys,
    Values,
    Entries,
    /// Pairs each item with its position.
    Enumerate,
    /// Reads a member or an item, with an optional default.
    Get,
    Set,
    /// Copies the fields of the other arguments to the first.
    Assign,
}
