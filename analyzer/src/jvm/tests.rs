//! Cases of Java and Kotlin. Each is scanned lazily and in full, and the two must be equal.

mod applications;
mod bad_input;
mod callees;
mod calls;
mod clients;
mod config_servers;
mod configuration;
mod data_rest;
mod functional;
mod gateways;
mod generated;
mod graphql;
mod handlers;
mod impact;
mod jax_rs;
mod kotlin;
mod labels;
mod listeners;
mod mappings;
mod modules;
mod other_frameworks;
mod prefixes;
mod replies;
mod routers;
mod rpc;
mod secrets;
mod services;
mod unread;

use crate::tests::{check, scan, show, write};

/// Shows each endpoint with its handlers and their subscriptions, each call, and each finding.
fn check_kinds(fixture: &str, expected: &expect_test::Expect) {
    let inventory = scan(write(fixture).path(), &[""], &[]);
    let mut lines = Vec::new();
    for endpoint in &inventory.endpoints {
        let mut words = vec![endpoint.to_string()];
        for handler in &endpoint.handlers {
            words.push(format!(
                "{}.{}",
                super::syntax::simple_name(&handler.class),
                handler.method
            ));
            let subscription = handler.subscription.clone().unwrap_or_default();
            words.extend(subscription.group.map(|group| format!("group={group}")));
            words.extend(subscription.is_pattern.then(|| "pattern".to_owned()));
            let bindings = subscription.bindings.iter();
            words.extend(
                bindings.map(|bound| format!("[{}/{}]", bound.exchange, bound.routing_key)),
            );
        }
        lines.push(words.join(" "));
    }
    for call in &inventory.calls {
        let sources =
            call.site.reached_from.iter().map(|source| format!(" from {}", source.address));
        lines.push(format!(
            "call {} > {} {}{}",
            call.from,
            call.to,
            call.address,
            sources.collect::<Vec<_>>().concat()
        ));
    }
    let open = inventory.broken_calls.iter().chain(&inventory.unknown_calls);
    lines.extend(open.map(|call| format!("{} {} > {}", call.code, call.from, call.site.url)));
    let findings = model::Inventory { endpoints: Vec::new(), ..inventory };
    expected.assert_eq(&format!("{}\n{}", lines.join("\n"), show(&findings)));
}
