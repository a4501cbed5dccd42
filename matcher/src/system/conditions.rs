//! What a handler asks of a request besides its method and path.

use model::Endpoint;

/// The conditions of one handler, all of which must hold.
#[derive(Default)]
pub(crate) struct HandlerConditions {
    pub(crate) parameters: Vec<Condition>,
    pub(crate) headers: Vec<Condition>,
    /// The media types of which the request's body must have one.
    pub(crate) consumes: Vec<String>,
    /// The media types of which the request must accept one.
    pub(crate) produces: Vec<String>,
    /// Its API version, and whether it serves the later ones too, as `1.2+` does.
    pub(crate) version: Option<(Version, bool)>,
    /// Whether it has a further condition that no span can show, such as a router's own predicate.
    pub(crate) has_other: bool,
}

/// `name`, `!name`, `name=value` or `name!=value`.
pub(crate) struct Condition {
    pub(crate) name: String,
    pub(crate) value: Option<String>,
    pub(crate) is_negated: bool,
}

/// Major, minor and patch number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version([u32; 3]);

impl HandlerConditions {
    /// Those of each handler, or none at all if no handler has a condition.
    pub(super) fn of(endpoint: &Endpoint) -> Vec<Self> {
        if endpoint.handlers.iter().all(|handler| handler.conditions.is_empty()) {
            return Vec::new();
        }
        endpoint.handlers.iter().map(|handler| Self::parse(&handler.conditions)).collect()
    }

    fn parse(written: &[String]) -> Self {
        let mut conditions = Self::default();
        for text in written {
            // A media type that the scan could not resolve is the name of a constant.
            let is_media_type = |value: &str| value.contains('/') && !value.starts_with('!');
            match text.split_once('=') {
                Some(("params", value)) => conditions.parameters.push(Condition::parse(value)),
                Some(("headers", value)) => conditions.headers.push(Condition::parse(value)),
                Some(("consumes", value)) if is_media_type(value) => {
                    conditions.consumes.push(value.to_owned());
                }
                Some(("produces", value)) if is_media_type(value) => {
                    conditions.produces.push(value.to_owned());
                }
                Some(("version", value)) if Version::parse(value).is_some() => {
                    conditions.version =
                        Version::parse(value).map(|version| (version, value.ends_with('+')));
                }
                _ => conditions.has_other = true,
            }
        }
        conditions
    }
}

impl Condition {
    fn parse(text: &str) -> Self {
        let (name, value) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
        let bare = name.trim().trim_matches('!');
        Self { name: bare.into(), value: value.map(Into::into), is_negated: name.contains('!') }
    }
}

impl Version {
    /// Reads it as Spring does, which skips what precedes the first digit: `v2` is `2.0.0`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let digits = text.trim_start_matches(|c: char| !c.is_ascii_digit()).trim_end_matches('+');
        let mut numbers = digits.trim().split('.').map(str::parse);
        let mut next = || numbers.next().unwrap_or(Ok(0)).ok();
        let version = Self([next()?, next()?, next()?]);
        numbers.next().is_none().then_some(version)
    }
}
