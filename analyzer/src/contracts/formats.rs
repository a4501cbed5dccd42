//! Tells the formats of documents apart, by a file's extension and else by its content.

use std::sync::LazyLock;

use regex::RegexSet;

use super::{graphql, protobuf};

pub(super) enum Format {
    Protobuf,
    GraphQl,
    /// JSON or YAML that may be OpenAPI, AsyncAPI or an answer of Actuator. Its keys tell which.
    Tree,
}

impl Format {
    pub(super) fn of(name: &str, text: &str) -> Option<Self> {
        // A description in YAML may quote a schema, so the key of a version comes first.
        static SIGNS: LazyLock<RegexSet> = LazyLock::new(|| {
            let signs = [
                r#"(?m)(?:^|[{,"'])\s*(?:openapi|swagger|asyncapi)["']?\s*:\s*["']?[0-9]"#,
                r#"(?m)^\s*(?:syntax\s*=\s*["']proto|edition\s*=\s*["']|service\s+\w+\s*\{)"#,
                r#"(?m)^\s*(?:schema\s*[{@]|(?:extend\s+)?type\s+(?:Query|Mutation|Subscription)\b)|"__schema"\s*:"#,
                r#"openapi|swagger|asyncapi|"contexts""#,
            ];
            RegexSet::new(signs).expect("the patterns are valid")
        });
        if protobuf::is_proto_file(name) {
            return Some(Self::Protobuf);
        }
        if graphql::is_schema_file(name) {
            return Some(Self::GraphQl);
        }
        Some(match SIGNS.matches(text).iter().next()? {
            1 => Self::Protobuf,
            2 => Self::GraphQl,
            _ => Self::Tree,
        })
    }
}
