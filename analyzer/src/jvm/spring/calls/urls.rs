//! The ways in which text becomes a URL: formats, templates and builders.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    call::Call,
    value::{self, Kind, Value, Values, combine, text},
};
use crate::pattern::regex;

static SPECIFIER: LazyLock<Regex> =
    LazyLock::new(|| regex(r"%(?:(\d+)\$)?[-#+ 0,(]*\d*(?:\.\d+)?[sSdfbxc]"));
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| regex(r"\{(?:(\d+)|[^{}]*)\}"));

/// What changes a builder of text or of a URI, and gives it back.
pub(super) const BUILDING: [&str; 8] =
    ["append", "path", "pathSegment", "replacePath", "host", "port", "scheme", "uri"];
/// What leaves a URL's host and path as they are.
pub(super) const KEEPING: [&str; 30] = [
    "toString",
    "toUriString",
    "toUri",
    "toURI",
    "toURL",
    "toASCIIString",
    "encode",
    "normalize",
    "trim",
    "strip",
    "trimIndent",
    "intern",
    "cloneBuilder",
    "queryParam",
    "queryParams",
    "query",
    "queryParamIfPresent",
    "replaceQuery",
    "replaceQueryParam",
    "replaceQueryParams",
    "fragment",
    "userInfo",
    "uriVariables",
    "orElseThrow",
    "block",
    "toLowerCase",
    "lowercase",
    "filter",
    "findFirst",
    "findAny",
];

/// A URI template with its variables filled in, in order.
pub(super) fn expand(templates: &[Value], arguments: &[Values]) -> Values {
    fill(templates, arguments, &VARIABLE, 0)
}

fn format(formats: &[Value], arguments: &[Values]) -> Values {
    fill(formats, arguments, &SPECIFIER, 1)
}

/// Puts an argument in the place of each mark: the one that it numbers from `first`, else the next.
fn fill(templates: &[Value], arguments: &[Values], mark: &Regex, first: usize) -> Values {
    let filled = templates.iter().flat_map(|template| {
        let mut texts = mark.split(&template.text);
        let mut filled = vec![template.with(template.kind, texts.next().unwrap_or_default())];
        for (next, (found, after)) in mark.captures_iter(&template.text).zip(texts).enumerate() {
            let number = found.get(1).and_then(|number| number.as_str().parse::<usize>().ok());
            let position = number.map_or(Some(next), |number| number.checked_sub(first));
            let unfilled = text(&found[0]);
            let given = position.and_then(|position| arguments.get(position));
            let given = given.filter(|all| all.iter().all(|value| value.kind == Kind::Text));
            filled = combine(&filled, given.unwrap_or(&unfilled), |a, b| [a, b, after].concat());
        }
        filled
    });
    filled.collect()
}

/// A method of a string, a URI or a builder of either.
pub(super) fn method(receiver: &Value, call: &Call<'_>) -> Option<Values> {
    let own = std::slice::from_ref(receiver);
    let with = |join: fn(&str, &str) -> String| combine(own, call.argument(0), join);
    Some(match call.name {
        "append" | "concat" | "plus" | "path" => with(|a, b| [a, b].concat()),
        "pathSegment" => call.arguments.iter().fold(own.to_vec(), |url, segment| {
            combine(&url, segment, |a, b| format!("{}/{b}", a.trim_end_matches('/')))
        }),
        "replacePath" => with(|url, path| format!("{}/{}", origin(url), path.trim_matches('/'))),
        "resolve" => with(|url, path| match url.rfind('/').filter(|at| *at >= origin(url).len()) {
            Some(slash) if !path.starts_with('/') => [&url[..=slash], path].concat(),
            _ => format!("{}/{}", origin(url), path.trim_start_matches('/')),
        }),
        "host" => with(|url, host| format!("http://{host}{}", &url[origin(url).len()..])),
        "port" => with(|url, port| format!("{}:{port}{}", origin(url), &url[origin(url).len()..])),
        "uri" => with(|_, url| url.to_owned()),
        "formatted" | "format" => format(own, &call.arguments),
        "build" | "expand" | "buildAndExpand" => {
            // `build(true)` says that the URL is encoded already.
            let is_flag =
                call.argument(0).iter().any(|value| matches!(&*value.text, "true" | "false"));
            expand(own, if is_flag { &[] } else { &call.arguments })
        }
        "replace" => match call.argument(0) {
            [old] => combine(own, call.argument(1), |url, new| url.replace(&old.text, new)),
            _ => return None,
        },
        "trimEnd" | "removeSuffix" => without_slash(own, call.argument(0), &["/"])?,
        "replaceAll" | "replaceFirst" => without_slash(own, call.argument(0), &["/$", "/+$"])?,
        "orElse" if receiver.is_unknown() => call.argument(0).to_vec(),
        "orElse" | "scheme" => own.to_vec(),
        "get" if call.arguments.is_empty() => own.to_vec(),
        name if KEEPING.contains(&name) => own.to_vec(),
        _ => return None,
    })
}

/// A static method that makes a string, a URI or a builder.
pub(super) fn create(class: &str, call: &Call<'_>) -> Option<Values> {
    let (first, rest) = (call.argument(0), call.arguments.get(1..).unwrap_or_default());
    Some(match (class, call.name) {
        ("String", "format") if first.iter().any(|value| value.text.contains('%')) => {
            format(first, rest)
        }
        // The first argument is a locale.
        ("String", "format") => format(call.argument(1), rest.get(1..)?),
        ("MessageFormat" | "StrUtil", "format") => expand(first, rest),
        ("String", "join") => {
            let add = |sum: Values, part: &Values| {
                combine(&combine(&sum, first, |a, b| [a, b].concat()), part, |a, b| [a, b].concat())
            };
            rest.get(1..)?.iter().fold(rest[0].clone(), add)
        }
        (_, "removeEnd" | "stripEnd" | "removeSuffix" | "trimTrailingCharacter") => {
            without_slash(first, call.argument(1), &["/"])?
        }
        ("UriComponentsBuilder", "newInstance") => text(""),
        ("UriComponentsBuilder", _)
        | ("URI", "create")
        | ("String", "valueOf")
        | ("Objects", "requireNonNull")
        | ("Optional", "of" | "ofNullable") => first.to_vec(),
        _ => return None,
    })
}

/// The URLs without a last slash, if the `ending` to remove is one of the `spellings` of that.
fn without_slash(urls: &[Value], ending: &[Value], spellings: &[&str]) -> Option<Values> {
    let is_slash = matches!(ending, [only] if spellings.contains(&&*only.text));
    is_slash.then(|| {
        urls.iter().map(|url| url.with(url.kind, url.text.trim_end_matches('/'))).collect()
    })
}

/// The scheme and the host with which a URL starts, or the hole that stands for them.
fn origin(url: &str) -> &str {
    let start = match url.find("://") {
        Some(scheme) => scheme + "://".len(),
        None if value::starts_with_hole(url) => 0,
        None => return "",
    };
    &url[..url[start..].find('/').map_or(url.len(), |slash| start + slash)]
}
