//! A deployable application, and what is known of how it serves requests.

use super::GatewayRoute;
use crate::{HttpRules, named::named_enum};

/// One deployable application.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Service {
    /// Its name in traces: from its own configuration, else from its deployment, else its folder.
    pub name: String,
    /// The language that most of it is written in, if its sources were read.
    pub language: Option<Language>,
    /// How its web framework matches requests to routes.
    pub http: HttpRules,
    /// What precedes every endpoint's path in a URL, such as `/shop`; empty if nothing does.
    pub base_path: String,
    /// Its module's folder, relative to the scanned folder.
    pub folder: Option<String>,
    /// Whether it forwards requests to other services.
    pub gateway: bool,
    /// The routes by which it does, in the order in which they are tried.
    pub routes: Vec<GatewayRoute>,
    /// Its `server.port`.
    pub port: Option<u16>,
    /// Where its actuator lives, if not under `/actuator`.
    pub actuator_path: Option<String>,
    /// The paths, without the base path, to which it redirects a visitor who must log in. Empty if
    /// it has no such login.
    pub login_paths: Vec<String>,
    /// The parameter, such as `_method`, by which a `POST` can ask to be handled as another method.
    pub method_parameter: Option<String>,
    /// How a request names the API version that it wants, where handlers differ in that.
    pub api_versioning: Option<ApiVersioning>,
    /// The setting by which it keeps only some of its traces, in words that a message can quote.
    pub sampling: Option<String>,
}

/// Where a request names its API version.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ApiVersioning {
    /// The name of the header that holds it.
    pub header: Option<String>,
    /// The name of the query parameter that holds it.
    pub query_parameter: Option<String>,
    /// The position, from 0, of the segment that holds it, in the path without the base path.
    pub path_segment: Option<usize>,
    /// The version of a request that names none.
    pub default: Option<String>,
}

impl Service {
    /// A service of which only the name is known.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

named_enum! {
    /// A programming language whose sources spancov reads.
    pub enum Language {
        /// Java.
        Java = "java",
        /// Kotlin.
        Kotlin = "kotlin",
        /// Go.
        Go = "go",
        /// Python.
        Python = "python",
        /// TypeScript.
        TypeScript = "typescript",
        /// JavaScript.
        JavaScript = "javascript",
        /// C#.
        CSharp = "csharp",
    }
}

impl Language {
    /// The language of a source file, by the ending of its name.
    pub fn of_file(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')?.1 {
            "java" => Self::Java,
            "kt" | "kts" => Self::Kotlin,
            "go" => Self::Go,
            "py" => Self::Python,
            "ts" | "tsx" | "mts" | "cts" => Self::TypeScript,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "cs" | "cshtml" | "razor" => Self::CSharp,
            _ => return None,
        })
    }
}
