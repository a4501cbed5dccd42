//! The proxy rules of a development server: Vite's, webpack's, Vue's, Angular's, Next's rewrites,
//! and the `proxy` of Create React App.

use std::path::Path;

use model::Rewrite;

use super::{nginx::forward, session::Page};
use crate::{
    code::Site,
    eval::{Arguments, Value},
    node::{
        packages::read_json,
        values::{field, one_or_many},
    },
    workspace::name_of,
};

/// The last segment of the path with which a rule's rewriting function is tried.
const PROBE: &str = "/~probe";

/// Runs the configuration files at the top of a front end, whose objects [`observe`] then sees.
pub(super) fn read_configuration(page: &mut Page<'_>, folder: &Path) {
    let sources = page.sources;
    for file in sources.under(folder) {
        let path = &sources.file(file).path;
        let is_near = path.strip_prefix(folder).is_ok_and(|inside| inside.iter().count() <= 2);
        if is_near
            && is_configuration(path)
            && ["target", "destination"].iter().any(|word| sources.mentions(file, word))
        {
            let start = page.functions_from(0).count();
            page.declare_all(file);
            for function in page.functions_from(start).collect::<Vec<_>>() {
                page.call(&function, Arguments::partial([]), Site { file, line: 1 });
            }
        }
    }
    if let Some(target) = read_json(&folder.join("package.json"))["proxy"].as_str() {
        page.host.proxies.push(forward("/", target, false));
    }
}

fn is_configuration(path: &Path) -> bool {
    let name = name_of(path);
    name.contains(".conf")
        && ["vite", "vue", "webpack", "proxy", "next", "nuxt", "quasar", "rsbuild"]
            .iter()
            .any(|tool| name.starts_with(tool))
}

/// Reads an object that may be a table of rules by path, or one rule that names its own paths.
pub(super) fn observe(page: &mut Page<'_>, object: &Value, site: Site) {
    if !is_configuration(&page.sources.file(site.file).path) {
        return;
    }
    for (path, rule) in page.entries(object).unwrap_or_default() {
        add(page, &path, &rule, site);
    }
    let contexts = field(page, object, "context");
    for context in one_or_many(page, &contexts) {
        let path = page.known_text(&context).unwrap_or_default();
        add(page, &path, object, site);
    }
    // Next's rewrite from `/api/:path*` to `http://host/v1/:path*` replaces the start of the path.
    let [source, destination] = ["source", "destination"].map(|name| {
        let value = field(page, object, name);
        page.text(&value).to_string().split_once("/:").map(|(start, _)| start.to_owned())
    });
    if let (Some(source), Some(destination), Value::Null) =
        (source, destination, field(page, object, "permanent"))
    {
        page.host.proxies.push(forward(&format!("{source}/"), &format!("{destination}/"), true));
    }
}

fn add(page: &mut Page<'_>, key: &str, rule: &Value, site: Site) {
    let path = key.trim_start_matches('^').trim_end_matches(['*', '.', '/']);
    let target = Some(field(page, rule, "target")).filter(|target| *target != Value::Null);
    let target = page.text(target.as_ref().unwrap_or(rule)).to_string();
    if !path.starts_with('/')
        || path.contains(['(', '|', '['])
        || !(target.contains("://") || target.starts_with("${"))
    {
        return;
    }
    let mut route = forward(path, &target, false);
    let table = field(page, rule, "pathRewrite");
    let replacements = page.entries(&table).unwrap_or_default().into_iter();
    let mut rewrites: Vec<_> = replacements
        .map(|(regex, with)| {
            page.known_text(&with).map_or(Rewrite::Unknown, |with| Rewrite::Replace { regex, with })
        })
        .collect();
    let function = field(page, rule, "rewrite");
    if page.function(&function).is_some() {
        let result =
            page.call(&function, Arguments::of([format!("{path}{PROBE}").as_str().into()]), site);
        let with = page
            .known_text(&result)
            .and_then(|result| Some(result.strip_suffix(PROBE)?.to_owned()));
        rewrites.push(with.map_or(Rewrite::Unknown, |with| Rewrite::Replace {
            regex: format!("^{}", regex::escape(path)),
            with,
        }));
    }
    route.rewrites.splice(..0, rewrites);
    if !page.host.proxies.contains(&route) {
        page.host.proxies.push(route);
    }
}
