//! What a file declares, as far as its tokens tell without a grammar.

use std::ops::Range;

use super::{
    directives::{BuildSymbols, active_code},
    tokens::Tokens,
};
use crate::code::tokens::Token;
use crate::workspace::File;

const MODIFIERS: [&str; 13] = [
    "public",
    "internal",
    "private",
    "protected",
    "static",
    "abstract",
    "sealed",
    "partial",
    "file",
    "readonly",
    "unsafe",
    "new",
    "ref",
];
/// How deep namespaces and types may be nested. Each level repeats the name of the one around it.
pub(crate) const MAX_NESTING: usize = 32;

#[derive(Default)]
pub(crate) struct Outline {
    pub(crate) usings: Vec<Using>,
    /// The types, each after the one that it is nested in.
    pub(crate) types: Vec<TypeOutline>,
    /// The name of each extension method, with the position of its class in `types`.
    pub(crate) extensions: Vec<(String, usize)>,
    /// The position in `types` of the class with a static `Main`.
    pub(crate) main: Option<usize>,
    /// Whether it has top-level statements, and so starts a program.
    pub(crate) has_statements: bool,
    /// Whether namespaces or types that are nested too deep were skipped.
    pub(crate) is_cut_short: bool,
    /// What is between the braces of each method's body.
    pub(super) bodies: Vec<Range<usize>>,
}

#[derive(Clone)]
pub(crate) struct Using {
    pub(crate) path: String,
    pub(crate) alias: Option<String>,
    pub(crate) is_global: bool,
}

pub(crate) struct TypeOutline {
    pub(crate) name: String,
    /// The name after those of its namespace and of the types around it.
    pub(crate) qualified_name: String,
    /// The position in [`Outline::types`] of the type that it is nested in.
    pub(crate) outer: Option<usize>,
    pub(crate) type_parameters: Vec<String>,
    pub(crate) bases: Vec<BaseType>,
    pub(crate) is_public: bool,
    pub(crate) is_interface: bool,
    /// Whether it can have no instance of its own, as is also true of interfaces and static classes.
    pub(crate) is_abstract: bool,
}

/// An entry in the list of a type's base class and interfaces.
#[derive(Clone, Default)]
pub(crate) struct BaseType {
    /// The dotted name without type arguments.
    pub(crate) name: String,
    /// The dotted name of each type argument of its last part.
    pub(crate) arguments: Vec<String>,
}

impl BaseType {
    pub(crate) fn simple_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

/// A namespace, a type or an `extension` block that is open.
#[derive(Clone, Default)]
struct Container {
    name: String,
    /// The position of the type in [`Outline::types`].
    class: Option<usize>,
    is_extension: bool,
}

/// The tokens of a declaration before its `{` or `;`. Of parentheses only the opening one is
/// kept, and of square brackets nothing.
#[derive(Default)]
struct Header<'t> {
    tokens: Vec<Token<'t>>,
    has_this_parameter: bool,
}

impl Outline {
    pub(crate) fn of(file: &File, text: &str, symbols: &BuildSymbols) -> Self {
        Self::of_active_code(&active_code(file, text, symbols))
    }

    pub(super) fn of_active_code(text: &str) -> Self {
        let (mut outline, mut tokens) = (Self::default(), Tokens::new(text));
        let (mut current, mut open) = (Container::default(), Vec::new());
        let mut header = Header::default();
        while let Some(token) = tokens.next() {
            match token.text {
                "(" => {
                    header.has_this_parameter |= skip_group(&mut tokens);
                    header.tokens.push(token);
                    continue;
                }
                "[" => {
                    skip_group(&mut tokens);
                    continue;
                }
                "}" => current = open.pop().unwrap_or(current),
                // A namespace without braces lasts to the end of the file.
                ";" => {
                    let namespace =
                        outline.declare(&header, &current).filter(|opened| opened.class.is_none());
                    current = namespace.unwrap_or(current);
                }
                "{" => {
                    let (opened, has_room) =
                        (outline.declare(&header, &current), open.len() < MAX_NESTING);
                    outline.is_cut_short |= opened.is_some() && !has_room;
                    if let Some(inner) = opened.filter(|_| has_room) {
                        open.push(std::mem::replace(&mut current, inner));
                    } else {
                        let inside = tokens.skip_block();
                        if current.class.is_some() && header.has("(") && !header.has("=") {
                            outline.bodies.push(inside);
                        }
                    }
                }
                _ => {
                    header.tokens.push(token);
                    continue;
                }
            }
            header.tokens.clear();
            header.has_this_parameter = false;
        }
        outline
    }

    /// Records what a header declares, and gives the container that it opens.
    fn declare(&mut self, header: &Header<'_>, around: &Container) -> Option<Container> {
        let modifiers =
            header.tokens.iter().take_while(|token| MODIFIERS.contains(&token.text)).count();
        let words: Vec<_> = header.tokens[modifiers..].iter().map(|token| token.text).collect();
        let is_named = header.tokens.get(modifiers + 1).is_some_and(|token| token.is_word());
        match (&words[..], around.class) {
            (["namespace", name @ ..], None) => {
                return Some(Container {
                    name: dotted(&around.name, &name.concat()),
                    ..Container::default()
                });
            }
            (
                ["record", "class" | "struct", rest @ ..]
                | ["class" | "struct" | "record" | "interface" | "enum", rest @ ..],
                _,
            ) if is_named && !rest.is_empty() => {
                return Some(self.declare_type(header, rest, around));
            }
            (["extension", "(" | "<", ..], Some(_)) => {
                return Some(Container { is_extension: true, ..around.clone() });
            }
            (["global", "using", rest @ ..] | ["using", rest @ ..], None)
                if !rest.contains(&"(") && rest.first() != Some(&"var") =>
            {
                self.usings.push(using(rest, words[0] == "global"));
            }
            ([] | ["delegate" | "extern", ..], None) => {}
            (_, None) => self.has_statements = true,
            (_, Some(class)) => {
                let name = method_name(&words)?;
                if header.has_this_parameter || around.is_extension {
                    self.extensions.push((name.to_owned(), class));
                } else if name == "Main" && header.has("static") {
                    self.main = Some(class);
                }
            }
        }
        None
    }

    /// `words` start with the name of the type.
    fn declare_type(
        &mut self,
        header: &Header<'_>,
        words: &[&str],
        around: &Container,
    ) -> Container {
        let words = words.split(|word| *word == "where").next().unwrap_or(words);
        let (own, bases) =
            words.split_at(words.iter().position(|word| *word == ":").unwrap_or(words.len()));
        let own = type_list(own).pop().unwrap_or_default();
        let qualified_name = dotted(&around.name, &own.name);
        self.types.push(TypeOutline {
            name: own.name,
            qualified_name: qualified_name.clone(),
            outer: around.class,
            type_parameters: own.arguments,
            bases: type_list(bases),
            is_public: header.has("public"),
            is_interface: header.has("interface"),
            is_abstract: ["abstract", "static", "interface"].iter().any(|word| header.has(word)),
        });
        Container { name: qualified_name, class: Some(self.types.len() - 1), is_extension: false }
    }
}

impl Header<'_> {
    fn has(&self, text: &str) -> bool {
        self.tokens.iter().any(|token| token.text == text)
    }
}

/// Passes over the rest of a group in brackets of any kind. Gives whether `this` marks a parameter in it.
fn skip_group(tokens: &mut Tokens<'_>) -> bool {
    let (mut depth, mut follows_this, mut has_this) = (1_usize, false, false);
    for token in tokens {
        has_this |= follows_this && token.is_word();
        follows_this = depth == 1 && token.text == "this";
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 1 => break,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    has_this
}

/// The word before the parameters and the type parameters of a method.
fn method_name<'t>(words: &[&'t str]) -> Option<&'t str> {
    let signature = words.split(|word| matches!(*word, "=" | "where")).next()?;
    let before = &signature[..signature.iter().rposition(|word| *word == "(")?];
    let end = if before.last() == Some(&">") {
        before.iter().rposition(|word| *word == "<")?
    } else {
        before.len()
    };
    before[..end].last().copied()
}

/// The types in a list such as `Base<A, B>(x), Other.IFace`.
fn type_list(words: &[&str]) -> Vec<BaseType> {
    let (mut types, mut depth) = (Vec::new(), 0_usize);
    let mut current = BaseType::default();
    for &word in words {
        match (word, depth) {
            (":" | "(" | "?" | "global" | "in" | "out", _) => {}
            (",", 0) => types.push(std::mem::take(&mut current)),
            ("<", 0) => (depth, current.arguments) = (1, vec![String::new()]),
            ("<", _) => depth += 1,
            (">", _) => depth = depth.saturating_sub(1),
            (",", 1) => current.arguments.push(String::new()),
            (_, 0) => {
                current.name.push_str(word);
                current.arguments.clear();
            }
            (_, 1) => current.arguments.last_mut().into_iter().for_each(|last| last.push_str(word)),
            _ => {}
        }
    }
    types.extend((!current.name.is_empty()).then_some(current));
    types
}

fn using(words: &[&str], is_global: bool) -> Using {
    let (alias, path) = match words {
        [alias, "=", path @ ..] => (Some((*alias).to_owned()), path),
        ["static", path @ ..] | path => (None, path),
    };
    let path = type_list(path).pop().unwrap_or_default().name;
    Using { path, alias, is_global }
}

fn dotted(prefix: &str, name: &str) -> String {
    if prefix.is_empty() { name.to_owned() } else { format!("{prefix}.{name}") }
}
