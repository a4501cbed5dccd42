//! The verb and resource of a call to the Kubernetes API, as the API server itself reads its URL.
//!
//! <https://kubernetes.io/docs/reference/access-authn-authz/authorization/#determine-the-request-verb>

use model::{Action, HttpExchange, Method, RequestPath};

/// The groups that have no dot in their name.
const BUILT_IN: [&str; 5] = ["apps", "autoscaling", "batch", "extensions", "policy"];
/// Core resources that no other API is likely to have under `/api/v1`.
const DISTINCTIVE: [&str; 9] = [
    "configmaps",
    "limitranges",
    "persistentvolumeclaims",
    "persistentvolumes",
    "pods",
    "podtemplates",
    "replicationcontrollers",
    "resourcequotas",
    "serviceaccounts",
];
/// Those that only a namespace or the host gives away.
const COMMON: [&str; 5] = ["bindings", "endpoints", "events", "secrets", "services"];
/// The default addresses of the `kubernetes` service in the usual distributions and clouds.
const CLUSTER_IPS: [&str; 6] =
    ["10.96.0.1", "10.43.0.1", "172.30.0.1", "10.100.0.1", "172.20.0.1", "10.0.0.1"];

pub(super) fn action<'s>(call: &HttpExchange<'s>, peer: Option<&str>) -> Option<Action<'s>> {
    let target = call.target?;
    let api = target.as_bytes().windows("/api".len()).position(|part| part == b"/api")?;
    let after_api = &target[api + "/api".len()..];
    let by_host = RequestPath::host_of(target).or(peer).is_some_and(is_api_server);
    if !by_host && is_applications_own(after_api) {
        return None;
    }
    let path: Vec<_> = RequestPath::parse(target).plain()?.split_terminator('/').collect();
    let (group, rest) = match &path[..] {
        ["api", "v1", rest @ ..] => ("", rest),
        ["apis", group, version, rest @ ..] if is_version(version) => (*group, rest),
        _ => return None,
    };
    let (old_watch, rest) =
        rest.strip_prefix(&["watch"]).map_or((false, rest), |rest| (true, rest));
    let (namespaced, rest) = match rest {
        ["namespaces", _, next, ..] if !matches!(*next, "status" | "finalize") => {
            (true, &rest[2..])
        }
        _ => (false, rest),
    };
    let resource = *rest.first()?;
    let by_path = match group {
        "" => DISTINCTIVE.contains(&resource) || namespaced && COMMON.contains(&resource),
        _ => group.contains('.') || BUILT_IN.contains(&group),
    };
    if !by_path && !by_host {
        return None;
    }
    let named = rest.len() > 1;
    let verb = match Method::parse(call.method?)? {
        _ if old_watch => "watch",
        Method::Get | Method::Head if named => "get",
        Method::Get | Method::Head if call.query.is_some_and(asks_to_watch) => "watch",
        Method::Get | Method::Head => "list",
        Method::Post => "create",
        Method::Put => "update",
        Method::Patch => "patch",
        Method::Delete if named => "delete",
        Method::Delete => "deletecollection",
        _ => return None,
    };
    let subresource = rest.get(2).copied().unwrap_or_default();
    Some(Action { system: Action::KUBERNETES, verb, resource, group, subresource })
}

/// Most calls under `/api/v1` are, and this spares taking their paths apart.
fn is_applications_own(after_api: &str) -> bool {
    let mut known = DISTINCTIVE.iter().chain(&["namespaces", "watch"]);
    after_api.strip_prefix("/v1/").is_some_and(|rest| !known.any(|name| rest.starts_with(name)))
}

fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_api_server(host: &str) -> bool {
    let (name, port) = host.rsplit_once(':').unwrap_or((host, "443"));
    port == "6443"
        || name == "kubernetes"
        || name.starts_with("kubernetes.default")
        || port == "443" && CLUSTER_IPS.contains(&name)
}

/// The server takes every value but these two for true, also none.
fn asks_to_watch(query: &str) -> bool {
    let mut pairs = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.any(|(name, value)| {
        name == "watch" && value != "0" && !value.eq_ignore_ascii_case("false")
    })
}
