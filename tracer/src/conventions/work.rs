//! Tells the application's own work from what happens around it.
//!
//! A redirect with such work under it was made by a handler. A login filter leaves spans too: of
//! itself, of the redirect that it sends, and of the session in which it saves the request. A span
//! wrongly taken for work would credit a handler that never ran, so only clear cases are.

use model::{Span, SpanKind};

use super::{attributes::Attributes, keys::Field, names};

/// Stores in which sessions are commonly kept.
const SESSION_STORES: [&str; 4] = ["redis", "valkey", "memcached", "hazelcast"];

/// Parts of the names of the classes and tables that frameworks use before a handler runs.
const FRAMEWORK_WORDS: [&str; 14] = [
    "response",
    "request",
    "filter",
    "interceptor",
    "middleware",
    "servlet",
    "dispatcher",
    "session",
    "secur",
    "auth",
    "login",
    "transaction",
    "connection",
    "datasource",
];

impl Attributes<'_> {
    pub(super) fn is_application_work(&self, span: &Span<'_>) -> bool {
        match span.kind {
            SpanKind::Producer => true,
            SpanKind::Client => match span.action {
                Some(action) => {
                    !is_one_of(action.system, &SESSION_STORES)
                        && (action.verb != "(unnamed)" || !is_of_framework(span.name))
                        && !is_of_framework(action.resource)
                }
                // A filter asks an identity provider about a token.
                None => span.http().and_then(|call| call.target).is_none_or(|url| {
                    !["oauth", "openid", "introspect"].iter().any(|word| url.contains(word))
                }),
            },
            SpanKind::Internal => {
                let class = names::handler(span.name).and_then(|method| method.class);
                class.is_some_and(|class| !is_of_framework(class))
                    && self.get(Field::Scope).is_none_or(|scope| !is_of_framework(scope))
            }
            SpanKind::Server | SpanKind::Consumer => false,
        }
    }
}

fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Most names hold none of the words, so each letter is first tested for beginning one.
fn is_of_framework(name: &str) -> bool {
    let name = name.as_bytes();
    (0..name.len()).any(|start| {
        let (rest, initial) = (&name[start..], name[start].to_ascii_lowercase());
        let mut words = FRAMEWORK_WORDS.iter().map(|word| word.as_bytes());
        words.any(|word| {
            word[0] == initial
                && rest.get(..word.len()).is_some_and(|part| part.eq_ignore_ascii_case(word))
        })
    })
}
