//! Whether the values in a path convert to the types that a handler declares.

use std::borrow::Cow;

use model::{Endpoint, Handler, Language, Parameter, ParameterLocation};

use crate::resolve::ending::Ending;

/// False when the framework must have refused the request before any handler of the endpoint ran.
pub(super) fn may_have_run(
    endpoint: &Endpoint,
    language: Option<Language>,
    path: Option<&[Cow<'_, str>]>,
    ending: Ending,
) -> bool {
    // An application may register converters of its own, so a success settles it.
    let succeeded = ending.status.is_some_and(|status| status < 400);
    // Outside the JVM, a value that does not convert is answered with 400 or 422. A type that a
    // route itself names is a regex in the template by now.
    let is_jvm = matches!(language, None | Some(Language::Java | Language::Kotlin));
    let may_be_refusal = !succeeded && (is_jvm || matches!(ending.status, Some(400 | 422)));
    let Some(path) = path.filter(|_| may_be_refusal && !endpoint.handlers.is_empty()) else {
        return true;
    };
    let values = endpoint.address.http().map(|route| route.path.values(path)).unwrap_or_default();
    let accepts = |handler: &Handler| {
        let in_path = handler
            .parameters
            .iter()
            .filter(|parameter| parameter.location == ParameterLocation::Path);
        in_path.into_iter().all(|parameter| {
            let value = values.iter().find(|(name, _)| *name == parameter.name);
            // A recording made without the sources masks an enum's constant too. Spring refuses
            // another word with 400, or with 500 under a catch-all exception handler, and JAX-RS
            // with 404. So only these answers of Spring show that it was a constant.
            let may_be_constant = |value| {
                !parameter.values.is_empty()
                    && model::is_masked(value)
                    && matches!(ending.status, Some(404 | 409))
                    && !matches!(endpoint.routing, model::Routing::JaxRs { .. })
            };
            value.is_none_or(|(_, value)| {
                converts(value, parameter, language) || may_be_constant(value)
            })
        })
    };
    endpoint.handlers.iter().any(accepts)
}

/// Follows Spring's default converters. A type that is not known here accepts everything.
fn converts(value: &str, parameter: &Parameter, language: Option<Language>) -> bool {
    let value = value.trim();
    if !parameter.values.is_empty() {
        return parameter.values.iter().any(|constant| constant.eq_ignore_ascii_case(value));
    }
    let fits = |bits: u32| {
        integer(value).is_some_and(|number| (-(1 << (bits - 1))..1 << (bits - 1)).contains(&number))
    };
    let type_name = match (language, bare_type(&parameter.type_name)) {
        (Some(Language::Python), "int") => "BigInteger",
        // Pydantic takes many words for a truth value, and .NET and Python a UUID without hyphens.
        (Some(Language::Python), "bool") => return true,
        (Some(Language::Python | Language::CSharp), "UUID" | "UUID4" | "Guid") => {
            return value.bytes().filter(u8::is_ascii_hexdigit).count() >= 32;
        }
        (_, "number" | "decimal") => "double",
        (_, "bool") => "boolean",
        (_, name) => name,
    };
    match type_name {
        "byte" | "Byte" => fits(8),
        "short" | "Short" => fits(16),
        "int" | "Integer" | "Int" => fits(32),
        "long" | "Long" => fits(64),
        "BigInteger" => {
            let digits = value.trim_start_matches(['-', '+']);
            integer(value).is_some() || digits.bytes().all(|byte| byte.is_ascii_digit())
        }
        "float" | "Float" | "double" | "Double" | "BigDecimal" => {
            value.trim_end_matches(['f', 'F', 'd', 'D']).parse::<f64>().is_ok()
        }
        "boolean" | "Boolean" => ["true", "false", "on", "off", "yes", "no", "1", "0"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(value)),
        "char" | "Character" | "Char" => value.chars().count() <= 1,
        // `UUID.fromString` takes five groups of hex digits, also shorter ones than usual.
        "UUID" => {
            value.len() <= 36
                && value.split('-').count() == 5
                && value.split('-').all(|group| u64::from_str_radix(group, 16).is_ok())
        }
        _ => true,
    }
}

/// `Optional<java.lang.Long>` and Kotlin's `Long?` give `Long`.
fn bare_type(written: &str) -> &str {
    let written = written.trim().trim_end_matches('?');
    let optional = written.trim_start_matches("java.util.").strip_prefix("Optional<");
    let inner = optional.and_then(|rest| rest.strip_suffix('>')).unwrap_or(written);
    inner.rsplit('.').next().unwrap_or(inner)
}

/// As `NumberUtils.parseNumber` reads it: decimal, or hex after `0x` or `#`.
fn integer(value: &str) -> Option<i128> {
    let (sign, digits) = value.strip_prefix('-').map_or((1, value), |digits| (-1, digits));
    match ["0x", "0X", "#"].iter().find_map(|mark| digits.strip_prefix(mark)) {
        Some(hex) => i128::from_str_radix(hex, 16).ok()?.checked_mul(sign),
        None => value.parse().ok(),
    }
}
