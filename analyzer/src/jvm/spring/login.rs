//! The paths to which a service redirects a visitor who must log in.

use std::{collections::BTreeSet, sync::LazyLock};

use model::RequestPath;
use regex::Regex;

use super::setup::{Member, Setup, value_given};
use crate::{
    jvm::syntax::{Call, Code, simple_name},
    pattern::regex,
};

/// The page that Spring Security makes when the application names none.
const DEFAULT_PAGE: &str = "/login";
/// The methods of Spring Security's DSL that turn on a login with a redirect.
const LOGINS: [&str; 5] =
    ["formLogin", "oauth2Login", "saml2Login", "openidLogin", "oneTimeTokenLogin"];
/// The entry points that are made with the address to which they redirect.
const ENTRY_POINTS: [&str; 2] =
    ["LoginUrlAuthenticationEntryPoint", "RedirectServerAuthenticationEntryPoint"];
/// The setters of a login's address in Shiro and CAS.
const SETTERS: [&str; 1] = ["setLoginUrl"];
/// The types whose use alone gives a login, with its path.
const ADAPTERS: [(&str, &str); 4] = [
    ("EnableOAuth2Sso", DEFAULT_PAGE),
    ("KeycloakWebSecurityConfigurerAdapter", "/sso/login"),
    ("VaadinWebSecurity", DEFAULT_PAGE),
    ("CasAuthenticationEntryPoint", DEFAULT_PAGE),
];
/// The types with which an application takes the place of Spring Boot's default security.
const OWN_SECURITY: [&str; 4] = [
    "SecurityFilterChain",
    "SecurityWebFilterChain",
    "WebSecurityConfigurerAdapter",
    "EnableResourceServer",
];
const OAUTH2_REGISTRATIONS: &str = "spring.security.oauth2.client.registration";

pub(super) fn paths(setup: &Setup<'_>) -> Vec<String> {
    let mut addresses = by_default(setup);
    for member in setup.functions_mentioning(&LOGINS) {
        addresses.extend(of_filter_chain(setup, member));
    }
    for member in setup.functions_mentioning(&[&ENTRY_POINTS[..], &SETTERS].concat()) {
        let given = steps(member).filter_map(|step| match step {
            Code::New(new) if ENTRY_POINTS.contains(&simple_name(&new.type_name.name)) => {
                new.arguments.first()
            }
            _ => value_given(step, &SETTERS),
        });
        addresses.extend(given.map(|address| page(setup, member, address)));
    }
    let adapters = ADAPTERS.iter().filter(|(name, _)| !setup.types_mentioning(&[name]).is_empty());
    addresses.extend(adapters.map(|(_, path)| (*path).to_owned()));
    addresses.extend(of_own_guards(setup));
    addresses.extend(setup.property("shiro.login-url"));
    if setup.property("quarkus.http.auth.form.enabled").is_some_and(|flag| flag == "true") {
        let page = setup.property("quarkus.http.auth.form.login-page");
        addresses.push(page.unwrap_or_else(|| "/login.html".to_owned()));
    }
    // A login on another host keeps only its path.
    let paths = addresses.iter().map(|address| RequestPath::parse(address).to_string());
    paths.collect::<BTreeSet<_>>().into_iter().collect()
}

/// The logins of one function that configures `HttpSecurity` or `ServerHttpSecurity`.
fn of_filter_chain(setup: &Setup<'_>, member: Member<'_>) -> Vec<String> {
    let calls = || steps(member).filter_map(as_call);
    // In the old style, `disable()` follows in the chain: `http.formLogin().disable()`.
    let is_disabled = |login: &Call| {
        let mut inside = login.arguments.iter().flat_map(Code::walk).filter_map(as_call);
        let follows = |call: &Call| {
            let receiver = call.receiver.as_deref().and_then(as_call);
            receiver.is_some_and(|receiver| std::ptr::eq(receiver, login))
        };
        inside.any(|call| call.name == "disable")
            || calls().any(|call| call.name == "disable" && follows(call))
    };
    let logins = calls().filter(|call| LOGINS.contains(&call.name.as_str()) && !is_disabled(call));
    let logins: Vec<_> = logins.collect();
    let pages = steps(member).filter_map(|step| value_given(step, &["loginPage"]));
    let pages: Vec<_> = pages.map(|address| page(setup, member, address)).collect();
    if logins.is_empty() || calls().any(answers_with_status) {
        Vec::new()
    } else if pages.is_empty() {
        logins.iter().flat_map(|login| default_pages(setup, &login.name)).collect()
    } else {
        pages
    }
}

/// Whether a call makes every refusal a 401 or a 403, as for a single-page application.
fn answers_with_status(call: &Call) -> bool {
    let is_status_entry_point = |code: &Code| {
        let Code::New(new) = code else { return false };
        let name = simple_name(&new.type_name.name);
        name.starts_with("HttpStatus") || name == "Http403ForbiddenEntryPoint"
    };
    let inside = || call.arguments.iter().flat_map(Code::walk);
    let sets_entry_point = |call: &Call| {
        call.name == "authenticationEntryPoint" && call.arguments.iter().any(is_status_entry_point)
    };
    let receiver = call.receiver.as_deref().and_then(as_call);
    if call.name == "exceptionHandling" {
        inside().filter_map(as_call).any(sets_entry_point)
    } else {
        sets_entry_point(call) && receiver.is_some_and(|inner| inner.name == "exceptionHandling")
    }
}

/// With one identity provider, Spring Security sends the visitor straight to it; with several, to
/// a page that lists them.
fn default_pages(setup: &Setup<'_>, login: &str) -> Vec<String> {
    let (key, start) = match login {
        "oauth2Login" => (OAUTH2_REGISTRATIONS, "/oauth2/authorization"),
        "saml2Login" => ("spring.security.saml2.relyingparty.registration", "/saml2/authenticate"),
        _ => return vec![DEFAULT_PAGE.to_owned()],
    };
    let providers = setup.config.map_section(key).children();
    let mut pages: Vec<_> = providers.iter().map(|(id, _)| format!("{start}/{id}")).collect();
    if providers.len() != 1 {
        pages.push(DEFAULT_PAGE.to_owned());
    }
    if login == "saml2Login" {
        // Later versions give the provider in the query.
        pages.push(start.to_owned());
    }
    pages
}

/// The login that an application has by not configuring any.
fn by_default(setup: &Setup<'_>) -> Vec<String> {
    let index = setup.index;
    let own = setup.types_mentioning(&OWN_SECURITY);
    let keeps_inherited_login = own.iter().any(|id| {
        let (declared, text) = (index.get(*id), &index.source(id.file).text);
        declared.supertypes.iter().any(|above| above.name == OWN_SECURITY[2])
            && (!text.contains("HttpSecurity") || text.contains("super.configure(http"))
    });
    if keeps_inherited_login {
        return vec![DEFAULT_PAGE.to_owned()];
    }
    let switches = ["SecurityAutoConfiguration", "ReactiveSecurityAutoConfiguration"];
    let excluded = setup.config.list_section("spring.autoconfigure.exclude");
    let is_off = excluded.values().any(|names| names.contains(switches[0]))
        || !setup.types_mentioning(&switches).is_empty();
    // Spring Boot 1 and a resource server answer with 401.
    let challenges = setup.module().build.boot.is_some_and(|boot| boot < (2, 0))
        || setup.config.has_under("spring.security.oauth2.resourceserver");
    let starters = ["spring-boot-starter-security", "spring-boot-starter-oauth2-client"];
    if !own.is_empty() || is_off || challenges || !setup.uses(&starters) {
        return Vec::new();
    }
    let has_providers = setup.config.has_under(OAUTH2_REGISTRATIONS);
    default_pages(setup, if has_providers { "oauth2Login" } else { "formLogin" })
}

/// The logins to which an application's own filters, interceptors and entry points redirect.
fn of_own_guards(setup: &Setup<'_>) -> Vec<String> {
    static LOGIN_PATH: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)^[^?]*(?:log[-_]?[io]n|sign[-_]?in|\bauth|\bsso\b)"));
    let is_guard = |(id, _): &Member<'_>| {
        let endings = ["Filter", "FilterBean", "Interceptor", "InterceptorAdapter", "EntryPoint"];
        let mut supertypes = setup.index.get(*id).supertypes.iter();
        supertypes.any(|above| endings.iter().any(|ending| above.name.ends_with(ending)))
    };
    let mut addresses = Vec::new();
    for member in setup.functions_mentioning(&["sendRedirect"]).into_iter().filter(is_guard) {
        for address in steps(member).filter_map(|step| value_given(step, &["sendRedirect"])) {
            // The context path usually precedes the page, and a query may follow it.
            let texts = address.walk().filter_map(|part| setup.text(member, part));
            addresses.extend(texts.filter(|text| LOGIN_PATH.is_match(text)).take(1));
        }
    }
    addresses
}

/// A login whose address cannot be worked out is still a login, and most are at the usual path.
fn page(setup: &Setup<'_>, member: Member<'_>, address: &Code) -> String {
    setup.text(member, address).unwrap_or_else(|| DEFAULT_PAGE.to_owned())
}

fn steps((_, function): Member<'_>) -> impl Iterator<Item = &Code> {
    function.code().into_iter().flat_map(Code::walk)
}

fn as_call(code: &Code) -> Option<&Call> {
    if let Code::Call(call) | Code::Reference(call) = code { Some(call) } else { None }
}
