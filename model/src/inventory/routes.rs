//! A gateway's routes, as its configuration declares them.

use crate::{Method, PathTemplate};

/// A rule by which a gateway forwards requests. The first that fits a request gets it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GatewayRoute {
    /// The host of its URI. `{service}`, here and in its paths, stands for each service in turn.
    pub host: String,
    /// The service that the host means.
    pub to: Option<String>,
    /// The templates of the paths that it takes.
    pub paths: Vec<String>,
    /// The methods that it takes; all if empty.
    pub methods: Vec<Method>,
    /// Whether it depends on more than path and method, such as a header.
    pub conditional: bool,
    /// What it does to the path, in order.
    pub rewrites: Vec<Rewrite>,
    /// The services that `{service}` leaves out, where `*` is any text.
    pub except: Vec<String>,
}

/// A change to the path of a forwarded request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// Takes segments off its start.
    Strip {
        /// How many.
        segments: usize,
    },
    /// Puts a path before it.
    Prefix {
        /// That path.
        path: String,
    },
    /// Replaces it.
    Set {
        /// A template, which takes its variables from the route's.
        path: String,
    },
    /// Replaces every match of a regex.
    Replace {
        /// In Java's syntax.
        regex: String,
        /// It may name groups as `${name}` or `$1`.
        with: String,
    },
    /// Something that the sources do not tell.
    Unknown,
}

impl GatewayRoute {
    /// Stands for the name of each service.
    pub const EACH_SERVICE: &'static str = "{service}";

    /// Whether it leads to every service that discovery knows.
    pub fn is_discovery(&self) -> bool {
        self.host == Self::EACH_SERVICE
    }

    /// The route for one service. Eureka spells names in capitals.
    pub(super) fn discovered(&self, name: &str) -> Option<Self> {
        let is_ignored = |pattern: &String| {
            PathTemplate::parse(&pattern.to_lowercase())
                .is_ok_and(|pattern| pattern.matches(&[name.to_lowercase()]))
        };
        let spellings = [name.to_owned(), name.to_lowercase(), name.to_uppercase()];
        let paths = self.paths.iter().flat_map(|path| {
            spellings.iter().map(|spelling| path.replace(Self::EACH_SERVICE, spelling))
        });
        let route = Self { to: Some(name.to_owned()), paths: paths.collect(), ..self.clone() };
        (!self.except.iter().any(is_ignored)).then_some(route)
    }
}
