//! Pages and single-file components: their scripts, and the elements that send a request.

use std::{borrow::Cow, sync::LazyLock};

use model::UiRequest;
use regex::{Captures, Regex};

use super::{ELEMENT, Origin, SERVER_VALUE, add_script, expression};
use crate::{
    code::{Body, Code, Entry, Function, Module},
    node::markup::{self, Attribute, COMPONENTS, TEMPLATE_EXPRESSION, Tag},
    pattern::regex,
};

/// The attributes that make or describe a request, without the prefix that binds them.
const REQUEST_ATTRIBUTES: [&str; 12] = [
    "action",
    "formaction",
    "method",
    "formmethod",
    "href",
    "src",
    "url",
    "hx-get",
    "hx-post",
    "hx-put",
    "hx-patch",
    "hx-delete",
];

pub(super) fn lower(origin: Origin<'_>, text: &str, module: &mut Module) {
    let is_component = COMPONENTS
        .iter()
        .any(|extension| origin.path.extension().is_some_and(|own| own == *extension));
    let tags = markup::tags(text);
    for tag in tags.iter().filter(|tag| is_code(tag)) {
        let Some((script, line)) = tag.script else { continue };
        let script = if is_component { script.into() } else { as_served(script) };
        add_script(origin, (&script, line), tag.attribute("lang") != Some("ts"), module);
    }
    for tag in &tags {
        module.body.extend(element(origin, tag));
        module
            .body
            .extend(tag.attributes.iter().filter_map(|attribute| listener(origin, attribute)));
    }
}

fn is_code(tag: &Tag<'_>) -> bool {
    let kinds = ["module", "javascript", "babel", "typescript"];
    tag.attribute("type").is_none_or(|kind| kinds.iter().any(|code| kind.ends_with(code)))
}

/// The text that a browser gets of a template, with a word for each value that the server fills in.
/// Lines keep their numbers.
fn as_served(template: &str) -> Cow<'_, str> {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        let inlined_link = r#"(?<comment>/\*)?['"]?\[\[@\{(?<link>[^\]]*)\}\]\]['"]?(?:\*/)?"#;
        regex(&format!("{inlined_link}|{TEMPLATE_EXPRESSION}"))
    });
    static VIEW: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"(?:url_for\(|\{%-?\s*url\s)\s*['"]([\w.:-]+)['"]"#));
    PARTS.replace_all(template, |part: &Captures<'_>| {
        let whole = &part[0];
        let served = match (part.name("link"), VIEW.captures(whole)) {
            // In Thymeleaf's comment form, a sample value follows the link.
            (Some(link), _) if part.name("comment").is_some() => {
                format!("`{}` ||", link_path(link.as_str()))
            }
            (Some(link), _) => format!("`{}`", link_path(link.as_str())),
            (_, Some(view)) => format!("{}{}", UiRequest::VIEW, &view[1]),
            _ if whole.starts_with("{%") || whole.starts_with("<% ") => String::new(),
            _ => SERVER_VALUE.to_owned(),
        };
        served + &"\n".repeat(whole.matches('\n').count())
    })
}

/// The path of what stands in Thymeleaf's `@{…}`, such as `/owners/{id}(id=${owner.id})` or
/// `'/owners/' + ${owner.id}`.
fn link_path(link: &str) -> String {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| regex(r"_{0,2}[$*]?\{[^{}]*\}_{0,2}"));
    let link = VALUE.replace_all(link, SERVER_VALUE);
    link.split('(').next().unwrap_or_default().replace(['\'', '|', '+', ' ', '~'], "")
}

/// The call that stands for an element, if it has an attribute of a request.
fn element(origin: Origin<'_>, tag: &Tag<'_>) -> Option<Code> {
    let mut entries = Vec::new();
    // A template's own attribute replaces the plain one, which is a sample.
    let (plain, bound): (Vec<_>, Vec<_>) =
        tag.attributes.iter().partition(|attribute| !attribute.name.contains(':'));
    let mut line = None;
    for attribute in plain.into_iter().chain(bound) {
        let (name, value) = if attribute.name.to_ascii_lowercase().contains("submit") {
            ("onSubmit", Code::Bool(true))
        } else if let Some(known) = request_attribute(origin, attribute) {
            line = Some(attribute.line);
            known
        } else {
            continue;
        };
        entries.push(Entry::Pair(Code::Text(name.into()), value));
    }
    let arguments = vec![Code::Text(tag.name.clone()), Code::Object(entries)];
    let line = line.filter(|_| !matches!(tag.name.as_str(), "script" | "link" | "base"))?;
    Some(Code::name(ELEMENT).call(arguments, line))
}

fn request_attribute(
    origin: Origin<'_>,
    attribute: &Attribute<'_>,
) -> Option<(&'static str, Code)> {
    let Attribute { name, value, line } = *attribute;
    let name = name.to_ascii_lowercase();
    let bound = name.strip_prefix(':').or(name.strip_prefix("v-bind:")).or(name.strip_prefix('['));
    let plain =
        ["th:", "data-th-", "ng-", "data-"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let bare = bound.or(plain).unwrap_or(&name).trim_end_matches(']');
    let known = REQUEST_ATTRIBUTES.into_iter().find(|known| *known == bare)?;
    let enclosed =
        |start| value.strip_prefix(start).and_then(|inner: &str| inner.strip_suffix('}'));
    let is_svelte = origin.path.extension().is_some_and(|extension| extension == "svelte");
    let value = match (enclosed("@{"), enclosed("{")) {
        _ if bound.is_some() => expression(origin, value, line),
        (Some(link), _) => Code::Text(link_path(link)),
        (_, Some(code)) if is_svelte => expression(origin, code, line),
        _ => Code::Text(as_served(value).into_owned()),
    };
    Some((known, value))
}

/// The function that an attribute such as `onclick` stands for. Only one that passes a text is of
/// interest, since the functions that it calls are read in any case.
fn listener(origin: Origin<'_>, attribute: &Attribute<'_>) -> Option<Code> {
    let Attribute { name, value, line } = *attribute;
    let is_listener =
        ["on", "@", "v-on:", "x-on:", "x-init"].iter().any(|start| name.starts_with(start));
    if !is_listener || !value.contains(['\'', '"', '`']) {
        return None;
    }
    let mut script = Module::default();
    add_script(origin, (&as_served(value), line), false, &mut script);
    let body = Some(Body::new(Code::Block(script.body)));
    Some(Code::Function(Function { body, line, end_line: line, ..Function::default() }.into()))
}
