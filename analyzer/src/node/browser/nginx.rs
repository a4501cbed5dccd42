//! The proxy rules of the nginx that serves a front end.

use std::{path::Path, sync::LazyLock};

use model::{GatewayRoute, Rewrite};
use regex::Regex;

use crate::{
    pattern::regex,
    workspace::{Workspace, name_of},
};

/// The rules in the configuration files under a folder, the longest path first, as nginx tries them.
pub(super) fn proxies(workspace: &Workspace, folder: &Path) -> Vec<GatewayRoute> {
    let start = workspace.files.partition_point(|file| file.path.as_path() < folder);
    let files = workspace.files[start..].iter().take_while(|file| file.path.starts_with(folder));
    let is_configuration =
        |path: &Path| name_of(path).split('.').skip(1).any(|part| part == "conf");
    let texts = files
        .filter(|file| is_configuration(&file.path))
        .filter_map(|file| workspace.read(&file.path));
    let mut routes: Vec<_> = texts.flat_map(|text| locations(&text)).collect();
    routes.sort_by_key(|route| std::cmp::Reverse(route.paths[0].len()));
    routes.dedup();
    routes
}

fn locations(configuration: &str) -> Vec<GatewayRoute> {
    static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        [
            r"(?m)(^|\s)#.*",
            r"\blocation\s+",
            r"\A(?:[=^~*]+\s*)?\^?(/[\w./-]*)[^{]*\{(?s:.*?)proxy_pass\s+([^;\s]+)",
            r"\brewrite\s+(\S+)\s+([^;\s]+)\s+break",
            r"\bupstream\s+(\S+)\s*\{[^}]*?server\s+([^;\s]+)",
        ]
        .map(regex)
    });
    let [comment, start, location, rewrite, upstream] = &*PATTERNS;
    let configuration = comment.replace_all(configuration, "");
    let upstreams: Vec<_> =
        upstream.captures_iter(&configuration).map(|upstream| upstream.extract::<2>().1).collect();
    let routes = start.split(&configuration).skip(1).filter_map(|block| {
        let (_, [path, target]) = location.captures(block)?.extract();
        let mut route = forward(path, target.trim_end_matches("$request_uri"), true);
        if let Some([_, server]) = upstreams.iter().find(|[name, _]| *name == route.host) {
            route.host = (*server).to_owned();
        }
        // After a rewrite, nginx passes the whole new path on.
        if let Some((_, [regex, with])) = rewrite.captures(block).map(|rewrite| rewrite.extract()) {
            route.rewrites = vec![Rewrite::Replace { regex: regex.into(), with: with.into() }];
        }
        Some(route)
    });
    routes.collect()
}

/// The rule that sends the requests under a path to a URL. The URL's own path either replaces the
/// rule's, as in nginx, or goes before it.
pub(super) fn forward(path: &str, target: &str, replaces_path: bool) -> GatewayRoute {
    let target = target.split_once("://").map_or(target, |(_, rest)| rest);
    let (host, own_path) = target.split_at(target.find('/').unwrap_or(target.len()));
    let host = host.rsplit('@').next().unwrap_or(host);
    let host = match host.strip_prefix('$') {
        Some(variable) if variable.starts_with('{') => variable.to_owned(),
        Some(variable) => format!("{{{variable}}}"),
        None => host.to_owned(),
    };
    let rewrite = match own_path {
        "" => None,
        _ if replaces_path => Some(Rewrite::Replace {
            regex: format!("^{}", regex::escape(path)),
            with: own_path.into(),
        }),
        _ => Some(Rewrite::Prefix { path: own_path.into() }),
    };
    let paths = vec![format!("{}/**", path.trim_end_matches('/'))];
    GatewayRoute { host, paths, rewrites: rewrite.into_iter().collect(), ..GatewayRoute::default() }
}
