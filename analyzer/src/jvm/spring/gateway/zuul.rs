//! Zuul's routes.

use model::{GatewayRoute, RequestPath, Rewrite};

use crate::jvm::build::{Config, without_login};

pub(super) fn read(config: &Config, discovers: bool) -> Vec<GatewayRoute> {
    let fill = |raw: &str| config.fill_or(raw, &|key| format!("{{{key}}}"));
    let mut routes = Vec::new();
    for (id, section) in config.map_section("zuul.routes").children() {
        let value = |key| section.get(key).map(fill);
        let path = value("path").or_else(|| value("")).unwrap_or_else(|| format!("/{id}/**"));
        let strips = value("strip-prefix").is_none_or(|flag| flag != "false");
        let mut route = route(config, &format!("/{}", path.trim_start_matches('/')), strips);
        route.host = value("service-id").unwrap_or(id);
        if let Some(url) = value("url").as_deref().map(without_login) {
            let host = RequestPath::host_of(&url);
            let path = RequestPath::parse(&url).to_string();
            if host.is_some() && path != "/" {
                route.rewrites.push(Rewrite::Prefix { path });
            }
            host.unwrap_or(&url).clone_into(&mut route.host);
        }
        routes.push(route);
    }
    let ignored = config.list_section("zuul.ignored-services");
    let ignored = ignored.values().flat_map(|list| list.split(',')).map(|item| fill(item.trim()));
    let mut except: Vec<_> = ignored.collect();
    if discovers && !except.iter().any(|pattern| pattern == "*") {
        // A service with a route of its own gets none from discovery.
        except.extend(routes.iter().map(|route| route.host.clone()));
        let host = GatewayRoute::EACH_SERVICE.to_owned();
        let route = route(config, &format!("/{host}/**"), true);
        routes.push(GatewayRoute { host, except, ..route });
    }
    routes
}

fn route(config: &Config, path: &str, strips: bool) -> GatewayRoute {
    let prefix = config.get("zuul.prefix").and_then(Result::ok).unwrap_or_default();
    let prefix = format!("/{}", prefix.trim_matches('/')).trim_end_matches('/').to_owned();
    // What is stripped is the part before the first wildcard, so a path without one stays whole.
    let fixed = path.split_once('*').filter(|_| strips).map_or("", |(fixed, _)| fixed);
    let segments = prefix.matches('/').count() + fixed.trim_end_matches('/').matches('/').count();
    let mut rewrites = Vec::from_iter((segments > 0).then_some(Rewrite::Strip { segments }));
    if config.is("zuul.strip-prefix", "false") && !prefix.is_empty() {
        rewrites.push(Rewrite::Prefix { path: prefix.clone() });
    }
    GatewayRoute { paths: vec![prefix + path], rewrites, ..GatewayRoute::default() }
}
