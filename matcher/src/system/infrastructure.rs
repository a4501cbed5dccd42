//! Paths that libraries serve, with no controller in the sources.

use std::borrow::Cow;

const PREFIXES: &[&[&str]] = &[
    &["actuator"],
    &["eureka"],
    &["webjars"],
    &["swagger-ui"],
    &["swagger-resources"],
    &["v2", "api-docs"],
    &["v3", "api-docs"],
    &["v3", "api-docs.yaml"],
    &["oauth"],
    &["oauth2"],
    &["login", "oauth2"],
    &[".well-known"],
    &["h2-console"],
    &["hystrix.stream"],
    &["hystrix"],
    &["saml2"],
    &["login", "saml2"],
    &["graphiql"],
    &["api-docs"],
    // Quarkus keeps its health, metrics and OpenAPI here.
    &["q"],
];

/// Spring Boot's error page, Spring Security's forms, GraphQL's transport, API documents, and
/// probes (Boot 1 has them at the root).
const AT_THE_ROOT: &[&str] = &[
    "error",
    "login",
    "logout",
    "csrf",
    "graphql",
    "userinfo",
    "docs",
    "redoc",
    "openapi.json",
    "swagger.json",
    "robots.txt",
    "health",
    "healthz",
    "_healthz",
    "alive",
    "livez",
    "readyz",
    "info",
    "metrics",
    "prometheus",
];

const STATIC_FILES: &[&str] = &[
    "html",
    "htm",
    "css",
    "js",
    "mjs",
    "map",
    "ico",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "svg",
    "webp",
    "avif",
    "woff",
    "woff2",
    "ttf",
    "otf",
    "eot",
    "webmanifest",
];

/// Asked only about a path that fits no endpoint.
pub(crate) fn is_infrastructure(path: &[Cow<'_, str>]) -> bool {
    path.last()
        .and_then(|last| extension(last))
        .is_some_and(|ending| STATIC_FILES.iter().any(|known| known.eq_ignore_ascii_case(ending)))
        || matches!(path, [only] if AT_THE_ROOT.contains(&only.as_ref()))
        || PREFIXES.iter().any(|prefix| is_under(path, prefix))
}

/// Whether a recorded route is one of Keycloak's or of Spring Cloud's config server, under whatever
/// name those are traced.
pub(crate) fn is_route_of_infrastructure(route: &str) -> bool {
    route.contains("/realms/{") || route.contains("/{name}/{profiles")
}

/// Whether a visitor who must log in is commonly sent to this path, behind any prefix.
pub(crate) fn is_login_page(path: &[Cow<'_, str>]) -> bool {
    const PAGES: [&str; 5] = ["login", "signin", "sign-in", "sign_in", "logon"];
    const PROTOCOLS: [[&str; 2]; 5] = [
        ["oauth2", "authorization"],
        ["oauth2", "authorize"],
        ["oauth", "authorize"],
        ["openid-connect", "auth"],
        ["saml2", "authenticate"],
    ];
    let is_page = |name: &str| {
        let stem = &name[..name.bytes().position(|byte| byte == b'.').unwrap_or(name.len())];
        PAGES.iter().any(|known| known.eq_ignore_ascii_case(stem)) && !is_asset(name)
    };
    path.last().is_some_and(|last| is_page(last))
        || path.windows(2).any(|pair| PROTOCOLS.iter().any(|known| pair == known))
}

/// `login.css` and `login.js` are parts of a page, and `login.html` is one.
fn is_asset(name: &str) -> bool {
    extension(name)
        .is_some_and(|ending| !ending.starts_with("htm") && STATIC_FILES.contains(&ending))
}

fn extension(name: &str) -> Option<&str> {
    Some(&name[name.bytes().rposition(|byte| byte == b'.')? + 1..])
}

/// Nothing is under an empty prefix: an actuator at the root does not own every path.
#[inline]
pub(crate) fn is_under(path: &[Cow<'_, str>], prefix: &[impl AsRef<str>]) -> bool {
    !prefix.is_empty()
        && path.len() >= prefix.len()
        && path.iter().zip(prefix).all(|(part, expected)| part == expected.as_ref())
}
