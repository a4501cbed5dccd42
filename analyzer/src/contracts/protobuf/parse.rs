//! Reads the services of a `.proto` file.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use super::service::{ProtoMethod, ProtoService};
use crate::pattern::regex;

/// The statements that say nothing about services.
const SKIPPED: [&str; 8] =
    ["syntax", "edition", "import", "message", "enum", "extend", "export", "local"];
/// The numbers of `FileDescriptorProto.service` and `ServiceDescriptorProto.method`, by which the
/// parser says where a method is.
const SERVICE_FIELD: i32 = 6;
const METHOD_FIELD: i32 = 2;

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
pub(crate) struct ProtoError {
    line: usize,
    message: String,
}

pub(crate) fn parse(file: &str, text: &str) -> Result<Vec<ProtoService>, ProtoError> {
    let outline = outline(text);
    let descriptor = protox_parse::parse(file, &outline).map_err(|error| {
        let position = error.span().map_or(outline.trim_end().len(), |span| span.start);
        let breaks = outline.bytes().take(position).filter(|byte| *byte == b'\n').count();
        ProtoError { line: breaks + 1, message: error.to_string() }
    })?;

    let mut lines = BTreeMap::new();
    for location in descriptor.source_code_info.iter().flat_map(|info| &info.location) {
        if let [SERVICE_FIELD, service, METHOD_FIELD, method] = location.path[..] {
            lines.insert((service, method), location.span[0].unsigned_abs() + 1);
        }
    }
    // Without a compiler's later passes, every option is still a name and a value.
    let options = descriptor.options.iter().flat_map(|options| &options.uninterpreted_option);
    let code_packages: Vec<_> = options
        .filter(|option| is_named(option, &["java_package", "go_package", "csharp_namespace"]))
        .map(|option| String::from_utf8_lossy(option.string_value()))
        .map(|package| package.split(';').next().unwrap_or_default().to_owned())
        .collect();
    let services = (0..).zip(&descriptor.service).map(|(service_number, service)| {
        let methods = (0..).zip(&service.method).map(|(method_number, method)| ProtoMethod {
            name: method.name().to_owned(),
            line: lines.get(&(service_number, method_number)).copied().unwrap_or(1),
            is_deprecated: (method.options.iter())
                .flat_map(|options| &options.uninterpreted_option)
                .any(|option| {
                    is_named(option, &["deprecated"]) && option.identifier_value() == "true"
                }),
        });
        ProtoService {
            package: descriptor.package().to_owned(),
            name: service.name().to_owned(),
            file: file.to_owned(),
            methods: methods.collect(),
            code_packages: code_packages.clone(),
        }
    });
    Ok(services.collect())
}

fn is_named(option: &prost_types::UninterpretedOption, names: &[&str]) -> bool {
    matches!(&option.name[..], [only] if names.contains(&only.name_part.as_str()))
}

/// The text without its comments and [`SKIPPED`] statements, with every line in its place.
///
/// The parser knows proto2 and proto3, and not the editions that follow them. They differ only in
/// what is removed here. A statement that never ends is kept, so that the parser reports it.
fn outline(text: &str) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?s)//[^\n]*|/\*.*?(?:\*/|\z)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[{};]|[^{};"'/]+|/"#;
        regex(pattern)
    });
    let line_breaks = |text: &str| text.matches('\n').collect::<String>();
    let (mut outline, mut statement, mut depth) = (String::new(), String::new(), 0_usize);
    for token in TOKEN.find_iter(text).map(|token| token.as_str()) {
        if token.starts_with("//") || token.starts_with("/*") {
            statement.extend([" ", &line_breaks(token)]);
            continue;
        }
        statement += token;
        match token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && matches!(token, "}" | ";") {
            let keyword =
                statement.trim_start().split(|letter: char| !letter.is_alphabetic()).next();
            let is_skipped = keyword.is_some_and(|keyword| SKIPPED.contains(&keyword));
            outline += &if is_skipped { line_breaks(&statement) } else { statement };
            statement = String::new();
        }
    }
    outline + &statement
}
