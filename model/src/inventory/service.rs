//! A deployable application, and what is known of how it serves requests.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::GatewayRoute;
use crate::{HttpRules, is_default, named::named_enum};

/// One deployable application.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Service {
    /// Its name in traces: from its own configuration, else from its deployment, else its folder.
    pub name: String,
    /// The language that most of it is written in, if its sources were read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    /// How its web framework matches requests to routes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub http: HttpRules,
    /// What precedes every endpoint's path in a URL, such as `/shop`; empty if nothing does.
    #[serde(default)]
    pub base_path: String,
    /// Its module's folder, relative to the scanned folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Whether it forwards requests to other services.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gateway: bool,
    /// The routes by which it does, in the order in which they are tried.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<GatewayRoute>,
    /// Its `server.port`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// Where its actuator lives, if not under `/actuator`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actuator_path: Option<String>,
    /// The paths, without the base path, to which it redirects a visitor who must log in. Empty if
    /// it has no such login.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub login_paths: Vec<String>,
    /// The parameter, such as `_method`, by which a `POST` can ask to be handled as another method.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method_parameter: Option<String>,
    /// How a request names the API version that it wants, where handlers differ in that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_versioning: Option<ApiVersioning>,
    /// The setting by which it keeps only some of its traces, in words that a message can quote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampling: Option<String>,
}

/// Where a request names its API version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ApiVersioning {
    /// The name of the header that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    /// The name of the query parameter that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query_parameter: Option<String>,
    /// The position, from 0, of the segment that holds it, in the path without the base path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path_segment: Option<usize>,
    /// The version of a request that names none.
    #[serde(skip_serializing_if = "Option::is_none")]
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
