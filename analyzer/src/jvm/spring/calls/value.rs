//! What an expression may be, as far as a URL can depend on it.

use crate::jvm::index::TypeId;

/// Around a hole: text that is known only at run time. Between them is a name that hints at it.
const OPEN: char = '\u{e000}';
const CLOSE: char = '\u{e001}';
/// After the position of the parameter for which a hole stands.
const PARAMETER: char = '\u{e002}';
/// Before the name of a variable of the environment that no file sets.
const UNSET: char = '\u{e007}';
/// After the method in the text of a request that is being built.
pub(super) const AFTER_METHOD: char = '\u{e003}';

/// Kotlin's functions that hand their receiver to a lambda.
pub(super) const SCOPE_FUNCTIONS: [&str; 5] = ["apply", "also", "let", "run", "use"];

/// How many alternatives are kept, and how long each may be, so that no code can blow them up.
const MOST: usize = 32;
const LONGEST: usize = 2_000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Value {
    pub(super) kind: Kind,
    pub(super) text: String,
    /// The branch of each choice that leads to it. Values of different branches never combine.
    pub(super) branches: Vec<Branch>,
}

/// One side of an `if` or its kin.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Branch {
    /// The number of the run of a body, and that of the choice within it.
    pub(super) choice: (usize, usize),
    pub(super) side: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// A string, a URI, a builder of either, or something unknown.
    Text,
    /// A class of a library, by its simple name.
    Library,
    /// A scanned class, as the receiver of static calls or as a literal.
    Class(TypeId),
    /// An object. If it is a declared client, the text is its base URL.
    Instance(TypeId),
    /// Configuration properties under the key in the text: an object, or a map of such.
    Settings(Option<TypeId>),
    /// A `RestTemplate` or its builder, with its root URI.
    Template,
    /// A `WebClient`, a `RestClient` or what builds or wraps one, with its base URL.
    Fluent,
    /// A fluent client's request that has no URI yet: a method and a base URL.
    Spec,
    /// A `RequestEntity` or its builder: a method and a URL.
    Entity,
    /// What discovery knows about the service that the text names.
    Discovered,
    /// A stub of the gRPC service whose name on the wire is the text.
    Stub,
    /// The client of a broker at this position of their table, with what it remembers.
    Client(usize),
    /// An item of a list of names, or an object that stands for a name, such as a queue.
    Named,
}

/// Alternatives. There is none for `null` and for a statement.
pub(super) type Values = Vec<Value>;

impl Value {
    pub(super) fn new(kind: Kind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), branches: Vec::new() }
    }

    pub(super) fn with(&self, kind: Kind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), branches: self.branches.clone() }
    }

    /// Whether it is a gRPC stub or the client of a broker.
    pub(super) fn is_client(&self) -> bool {
        matches!(self.kind, Kind::Stub | Kind::Client(_))
    }

    /// Whether nothing is known of it.
    pub(super) fn is_unknown(&self) -> bool {
        self.kind == Kind::Text && is_hole(&self.text)
    }
}

pub(super) fn text(text: impl Into<String>) -> Values {
    vec![Value::new(Kind::Text, text)]
}

pub(super) fn unknown(hint: &str) -> Values {
    text(hole(hint))
}

pub(super) fn hole(hint: &str) -> String {
    let plain =
        hint.chars().filter(|c| !matches!(*c, OPEN | CLOSE | PARAMETER | '/' | '{' | '}' | ':'));
    [OPEN].into_iter().chain(plain).chain([CLOSE]).collect()
}

/// What a look-up gives for a variable or a property that no file sets.
pub(super) fn unset(name: &str) -> Values {
    unknown(&format!("{UNSET}{name}"))
}

pub(super) fn is_unset(text: &str) -> bool {
    text.contains(UNSET)
}

pub(super) fn parameter(position: usize, name: &str) -> String {
    format!("{OPEN}{position}{PARAMETER}{name}{CLOSE}")
}

pub(super) fn is_hole(text: &str) -> bool {
    text.starts_with(OPEN) && text.find(CLOSE) == Some(text.len() - CLOSE.len_utf8())
}

pub(super) fn starts_with_hole(text: &str) -> bool {
    text.starts_with(OPEN)
}

pub(super) fn has_parameter(text: &str) -> bool {
    text.contains(PARAMETER)
}

/// The name in the hole with which a text starts.
pub(super) fn hint(text: &str) -> &str {
    let inner = text.strip_prefix(OPEN).and_then(|rest| rest.split(CLOSE).next());
    inner.and_then(|inner| inner.rsplit(PARAMETER).next()).unwrap_or_default()
}

/// With each hole as its hint in braces.
pub(super) fn shown(text: &str) -> String {
    let mut parts = text.split(OPEN);
    let mut shown = parts.next().unwrap_or_default().to_owned();
    for (inner, after) in parts.map(|part| part.split_once(CLOSE).unwrap_or((part, ""))) {
        shown.extend(["{", inner.rsplit(PARAMETER).next().unwrap_or(inner), "}", after]);
    }
    shown.replace(UNSET, "")
}

/// The text if all of it is known, and else how it is shown.
pub(super) fn known(text: &str) -> Result<String, String> {
    if text.contains(OPEN) { Err(shown(text)) } else { Ok(text.to_owned()) }
}

pub(super) fn tidy(mut values: Values) -> Values {
    values.sort();
    values.dedup();
    if values.len() > MOST {
        // Optional parameters double the alternatives, and a query decides no endpoint.
        for value in &mut values {
            if let Some(start) = query_start(&value.text) {
                value.text.truncate(start + 1);
                value.branches.clear();
            }
        }
        values.sort();
        values.dedup();
    }
    if values.len() > MOST {
        // What is cut off must still show, as something unknown.
        values.truncate(MOST - 1);
        values.push(Value::new(values[0].kind, hole("")));
    }
    values
}

fn query_start(text: &str) -> Option<usize> {
    let mut is_in_hole = false;
    text.find(|letter| {
        is_in_hole = letter == OPEN || (is_in_hole && letter != CLOSE);
        letter == '?' && !is_in_hole
    })
}

/// What `join` makes of each pair that can occur together. It has the kind of the left one.
pub(super) fn combine(
    left: &[Value],
    right: &[Value],
    join: impl Fn(&str, &str) -> String,
) -> Values {
    let missing = unknown("");
    let right = if right.is_empty() { &missing } else { right };
    let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
    let joined = pairs.filter_map(|(a, b)| {
        let clashes = |own: &Branch| {
            b.branches.iter().any(|other| other.choice == own.choice && other.side != own.side)
        };
        let mut branches = [&a.branches[..], &b.branches].concat();
        branches.sort_unstable();
        branches.dedup();
        let text = Some(join(&a.text, &b.text)).filter(|text| text.len() < LONGEST);
        let text = text.unwrap_or_else(|| hole(""));
        (!a.branches.iter().any(clashes)).then_some(Value { kind: a.kind, text, branches })
    });
    tidy(joined.collect())
}

/// `value` as its function's caller sees it, with the arguments in the place of the parameters.
pub(super) fn bind(value: &Value, arguments: &[Values]) -> Values {
    // The caller's own parameters are marked alike, so the text is rebuilt once, from the left.
    let mut parts = value.text.split(OPEN);
    let mut bound = vec![value.with(value.kind, parts.next().unwrap_or_default())];
    for (inner, after) in parts.map(|part| part.split_once(CLOSE).unwrap_or((part, ""))) {
        let position = inner.split_once(PARAMETER).and_then(|(at, _)| at.parse::<usize>().ok());
        let own = unknown(inner.rsplit(PARAMETER).next().unwrap_or(inner));
        let given = position.and_then(|at| arguments.get(at)).filter(|given| !given.is_empty());
        bound = combine(&bound, given.unwrap_or(&own), |a, b| [a, b, after].concat());
    }
    bound
}
