//! The routes of Spring Cloud Gateway and Zuul.

mod properties;
mod zuul;

use model::{GatewayRoute, Method, RequestPath, Rewrite};

use crate::project::Config;

/// A route as it is being read. Properties and code name predicates and filters alike.
#[derive(Default)]
pub(super) struct Draft {
    route: GatewayRoute,
    pub(super) order: i64,
}

/// The routes of one service, in the order in which they are tried.
pub(super) fn routes(
    config: &Config,
    in_code: Vec<Draft>,
    enables_zuul: bool,
) -> Vec<GatewayRoute> {
    let mut drafts = in_code;
    drafts.extend(properties::read(config));
    drafts.sort_by_key(|draft| draft.order);
    let mut routes: Vec<_> = drafts.into_iter().map(Draft::finish).collect();
    if enables_zuul || config.has_under("zuul.routes") {
        routes.extend(zuul::read(config, enables_zuul));
    }
    routes
}

impl Draft {
    /// A path in the URI is ignored, and one of another scheme, such as `forward:`, leads nowhere.
    pub(super) fn uri(&mut self, uri: &str) {
        let is_unknown = uri.starts_with('{');
        let host = RequestPath::host_of(uri).or(uri.split('/').next().filter(|_| is_unknown));
        host.unwrap_or_default().clone_into(&mut self.route.host);
    }

    pub(super) fn predicate(&mut self, name: &str, arguments: &[String]) {
        let route = &mut self.route;
        match name.to_lowercase().as_str() {
            "path" => {
                let is_flag = |one: &&String| matches!(one.as_str(), "true" | "false");
                route.paths.extend(arguments.iter().filter(|one| !is_flag(one)).cloned());
            }
            "method" => route.methods.extend(arguments.iter().filter_map(|one| Method::parse(one))),
            _ => route.conditional = true,
        }
    }

    /// Any other filter is taken to leave the path alone.
    pub(super) fn filter(&mut self, name: &str, arguments: &[String]) {
        self.route.rewrites.push(match (name.to_lowercase().as_str(), arguments) {
            ("stripprefix", []) => Rewrite::Strip { segments: 1 },
            ("stripprefix", [parts]) => {
                parts.parse().map_or(Rewrite::Unknown, |segments| Rewrite::Strip { segments })
            }
            ("prefixpath", [path]) if !path.contains('{') => Rewrite::Prefix { path: path.clone() },
            ("setpath", [path]) => Rewrite::Set { path: path.clone() },
            ("rewritepath", [regex, with]) => {
                Rewrite::Replace { regex: regex.clone(), with: replacement(with) }
            }
            (
                "prefixpath" | "rewritepath" | "requestheadertorequesturi" | "changerequesturi",
                _,
            ) => Rewrite::Unknown,
            _ => return,
        });
    }

    fn finish(mut self) -> GatewayRoute {
        if self.route.paths.is_empty() {
            self.route.paths.push("/**".to_owned());
        }
        self.route
    }
}

/// YAML needs `$\{name}` for a group. To Java `$1a` is group 1 and a letter, so numbers get braces.
fn replacement(written: &str) -> String {
    let mut plain = written.replace("$\\", "$");
    for digit in 0..10 {
        plain = plain.replace(&format!("${digit}"), &format!("${{{digit}}}"));
    }
    plain
}
