//! The API routes of Next.js, which are the files under `pages/api` and each `route.ts` under `app`.

use std::{collections::BTreeSet, path::Path, sync::LazyLock};

use model::{HttpRules, Method, PathSyntax, PathTemplate, Service};
use regex::Regex;

use super::{
    layout,
    values::{exports, field},
};
use crate::{
    code::{FileId, Site},
    eval::Value,
    models::{Methods, Reader},
    pattern::regex,
    workspace::read_text,
};

pub(super) fn declare(reader: &mut Reader<'_>, folder: &Path) {
    let sources = reader.sources;
    let router = reader.new_router("next", true, Site::default());
    // Pages are no endpoints, and a request for one must not look like a route that the scan missed.
    let mut pages = vec!["/_next/*".to_owned()];
    let mut has_routes = false;
    for root in ["pages", "src/pages", "app", "src/app"] {
        let (is_app, root) = (root.ends_with("app"), folder.join(root));
        for id in sources.under(&root).filter(|file| layout::is_script(sources.file(*file))) {
            let path = sources.file(id).path.with_extension("");
            let names: Vec<_> = path
                .strip_prefix(&root)
                .into_iter()
                .flatten()
                .filter_map(|name| name.to_str())
                .collect();
            let Some((last, folders)) = names.split_last() else { continue };
            // An API file may start with an underscore, which elsewhere marks a file that is no route.
            let mark = if !is_app && names[0] == "api" { "__" } else { "_" };
            let is_private = |name: &&str| name.starts_with(mark);
            if names.iter().any(is_private)
                || matches!(last.rsplit_once('.'), Some((_, "test" | "spec")))
            {
                continue;
            }
            let route = route_of(if is_app || *last == "index" { folders } else { &names }, is_app);
            match *last {
                "route" if is_app => has_routes |= declare_handlers(reader, &router, &route, id),
                _ if !is_app && names[0] == "api" => {
                    has_routes |= declare_default(reader, &router, &route, id);
                }
                _ if !is_app || *last == "page" => pages.push(route),
                _ => {}
            }
        }
    }
    if has_routes {
        let pages = pages.iter().filter_map(|page| PathSyntax::Colon.convert(page).ok());
        let builtin_paths: Vec<PathTemplate> = pages.map(|page| page.path).collect();
        let http = HttpRules { builtin_paths, ..reader.rules_of(&router) };
        reader.host.inventory.services.push(Service {
            http,
            base_path: base_path(folder),
            ..Service::default()
        });
    }
}

/// The route of a file, in the syntax with colons. Under `app`, groups and slots are no part of it.
fn route_of(names: &[&str], is_app: bool) -> String {
    static VARIABLE: LazyLock<Regex> = LazyLock::new(|| regex(r"\[+(\.\.\.)?([^\[\]]+)\]+"));
    let names = names.iter().filter(|name| !(is_app && name.starts_with(['(', '@'])));
    let route = names.fold(String::new(), |route, name| route + "/" + name).replace("%5F", "_");
    let route = VARIABLE.replace_all(&route, |variable: &regex::Captures<'_>| {
        format!(
            "{}{}",
            if variable.get(1).is_some() { '*' } else { ':' },
            variable[2].replace('-', "_")
        )
    });
    if route.is_empty() { "/".to_owned() } else { route.into_owned() }
}

/// A `route.ts` exports a function for each of its methods.
fn declare_handlers(reader: &mut Reader<'_>, router: &Value, route: &str, file: FileId) -> bool {
    let (module, mut has_routes) = (exports(reader, file), false);
    for name in ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"] {
        if let Some(handler) = reader.find_member(&module, name) {
            let methods = reader.http_methods(&[name.into()]);
            let site = first_line_with(reader, file, name);
            reader.add_route(router, methods, &route.into(), &handler, site);
            has_routes = true;
        }
    }
    has_routes
}

/// A file under `pages/api` has one handler. It serves the methods that it tells apart, or any.
fn declare_default(reader: &mut Reader<'_>, router: &Value, route: &str, file: FileId) -> bool {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        let verb = "(GET|POST|PUT|PATCH|DELETE)";
        regex(&format!(
            r#"(?:[mM]ethod\S*\s*[!=]==?|\bcase)\s*(?:['"]|\w*[mM]ethods?\.){verb}\b|(?m)^\s*(?:async )?{verb}\s*[:(]"#
        ))
    });
    let module = exports(reader, file);
    let handler = Some(field(reader, &module, "default")).filter(|handler| *handler != Value::Null);
    let Some(handler) =
        handler.or(Some(module).filter(|module| !matches!(module, Value::Object(_))))
    else {
        return false;
    };
    let named = NAMED
        .captures_iter(reader.sources.text(file))
        .filter_map(|name| Method::parse(name.extract::<1>().1[0]));
    let named: BTreeSet<_> = named.collect();
    let methods =
        if named.is_empty() { Methods::Any } else { Methods::Only(named.into_iter().collect()) };
    let site = first_line_with(reader, file, "default");
    reader.add_route(router, methods, &route.into(), &handler, site);
    true
}

fn first_line_with(reader: &Reader<'_>, file: FileId, word: &str) -> Site {
    let mut lines = reader.sources.text(file).lines().zip(1..);
    let line = lines.find(|(text, _)| text.contains("export") && text.contains(word));
    Site { file, line: line.map_or(1, |(_, line)| line) }
}

fn base_path(folder: &Path) -> String {
    static BASE: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"(?m)^\s*basePath:\s*['"](/[^'"]+)['"]"#));
    let texts = ["js", "mjs", "ts"]
        .map(|end| read_text(&folder.join(format!("next.config.{end}"))).unwrap_or_default());
    texts
        .iter()
        .find_map(|text| BASE.captures(text))
        .map(|base| base[1].to_owned())
        .unwrap_or_default()
}
