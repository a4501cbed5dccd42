//! HTTP methods.

use std::{fmt, str::FromStr};

/// The HTTP method of an endpoint or a request, ordered by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the variants are HTTP's own words")]
pub enum Method {
    /// A mapping that names no method, or a request whose method is none of the others.
    Any,
    Delete,
    Get,
    Head,
    Options,
    Patch,
    Post,
    Put,
    Query,
    Trace,
}

impl Method {
    pub(crate) const ALL: [Self; 10] = [
        Self::Get,
        Self::Post,
        Self::Put,
        Self::Delete,
        Self::Patch,
        Self::Head,
        Self::Options,
        Self::Trace,
        Self::Query,
        Self::Any,
    ];

    /// The method of that name, in any letter case. Only `QUERY` must be in capitals, since `query`
    /// is also an annotation, a builder's method and a span of GraphQL.
    #[inline]
    pub fn parse(name: &str) -> Option<Self> {
        let found = Self::ALL.into_iter().find(|method| method.as_str().eq_ignore_ascii_case(name));
        found.filter(|method| *method != Self::Query || name == "QUERY")
    }

    /// Its name in capitals.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Any => "ANY",
            Self::Delete => "DELETE",
            Self::Get => "GET",
            Self::Head => "HEAD",
            Self::Options => "OPTIONS",
            Self::Patch => "PATCH",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Query => "QUERY",
            Self::Trace => "TRACE",
        }
    }

    /// Whether an endpoint of this method serves a `request`, and if so how closely: of two
    /// endpoints with equal paths, the one with the lower rank gets the request.
    pub fn rank_for(self, request: Self) -> Option<u8> {
        match (self, request) {
            // The framework answers OPTIONS itself, unless a mapping names it.
            (Self::Any, Self::Options) => None,
            (Self::Any, _) => Some(2),
            (Self::Get, Self::Head) => Some(1),
            _ => (self == request).then_some(0),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = || Self::ALL.map(Self::as_str).join(", ");
        Self::parse(name.trim())
            .ok_or_else(|| format!("`{name}` is not an HTTP method ({})", known()))
    }
}
