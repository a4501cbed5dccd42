//! The routes of Spring Cloud Gateway and Zuul.

mod properties;
mod zuul;

use model::{GatewayRoute, Method, RequestPath, Rewrite};

use crate::jvm::build::{Config, is_third_party, masked, without_login};

/// A route as it is being read. Properties and code name predicates and filters alike.
#[derive(Default)]
pub(super) struct Draft {
    route: GatewayRoute,
    pub(super) order: i64,
    /// The host that a filter puts in the place of the route's own.
    other_host: Option<String>,
    /// Whether a filter takes the gateway's own base path off the path that is forwarded.
    strips_base_path: bool,
}

/// The routes of one service, in the order in which they are tried.
pub(super) fn routes(
    config: &Config,
    base_path: &str,
    in_code: Vec<Draft>,
    enables_zuul: bool,
) -> Vec<GatewayRoute> {
    let mut drafts = in_code;
    drafts.extend(properties::read(config));
    drafts.sort_by_key(|draft| draft.order);
    let mut routes: Vec<_> = drafts.into_iter().map(|draft| draft.finish(base_path)).collect();
    if enables_zuul || config.has_under("zuul.routes") {
        routes.extend(zuul::read(config, enables_zuul));
    }
    routes.iter_mut().for_each(withhold_secrets);
    routes
}

/// The path that a third party gets may be a webhook's or hold a token.
fn withhold_secrets(route: &mut GatewayRoute) {
    if !is_third_party(&route.host) {
        return;
    }
    route.host = masked(&route.host, ".");
    for rewrite in &mut route.rewrites {
        let adds_text = match rewrite {
            Rewrite::Prefix { .. } | Rewrite::Set { .. } => true,
            Rewrite::Replace { with, .. } => {
                with.split('/').any(|segment| !segment.is_empty() && !segment.starts_with('$'))
            }
            Rewrite::Strip { .. } | Rewrite::Unknown => false,
        };
        if adds_text {
            *rewrite = Rewrite::Unknown;
        }
    }
}

/// The host of a URI, which may be a placeholder that has no value.
fn host_of(uri: &str) -> String {
    let uri = without_login(uri);
    let unknown = uri.split('/').next().filter(|_| uri.starts_with('{'));
    RequestPath::host_of(&uri).or(unknown).unwrap_or_default().to_owned()
}

impl Draft {
    /// A path in the URI is ignored, and one of another scheme, such as `forward:`, leads nowhere.
    pub(super) fn uri(&mut self, uri: &str) {
        self.route.host = host_of(uri);
    }

    pub(super) fn predicate(&mut self, name: &str, arguments: &[String]) {
        let route = &mut self.route;
        match name.to_lowercase().as_str() {
            "path" => {
                let is_flag = |argument: &&String| matches!(argument.as_str(), "true" | "false");
                route.paths.extend(arguments.iter().filter(|argument| !is_flag(argument)).cloned());
            }
            "method" => route
                .methods
                .extend(arguments.iter().filter_map(|argument| Method::parse(argument))),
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
            ("stripcontextpath", _) => return self.strips_base_path = true,
            ("setrequesturi", [uri]) => {
                self.other_host = Some(host_of(uri));
                let uri = without_login(uri);
                Rewrite::Set { path: RequestPath::parse(&uri).to_string() }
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

    fn finish(mut self, base_path: &str) -> GatewayRoute {
        self.route.host = self.other_host.unwrap_or(self.route.host);
        // The filters see the whole path of the request, and not only what follows the base path.
        if !base_path.is_empty() && !self.strips_base_path {
            self.route.rewrites.insert(0, Rewrite::Prefix { path: base_path.to_owned() });
        }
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
