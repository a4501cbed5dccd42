//! Tornado's applications, each of which takes a list of patterns and handler classes.

use foldhash::HashSet;
use model::Method;

use super::library::{LibraryCall, argument, import_string, last_name, library_ancestors};
use crate::{
    code::Site,
    eval::{Invocation, Value},
    models::{Methods, Reader},
};

pub(super) fn call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    (call.name() == "Application").then(|| {
        let application = reader.new_router("tornado", true, call.site);
        add_rules(reader, &application, &call.argument(0, "handlers"), call.site);
        application
    })
}

pub(super) fn method(
    reader: &mut Reader<'_>,
    application: &Value,
    call: &Invocation<'_>,
) -> Option<Value> {
    (call.name == "add_handlers").then(|| {
        add_rules(reader, application, &argument(&call.arguments, 1, "host_handlers"), call.site);
        Value::Null
    })
}

/// A rule's target may be another list, whose patterns are whole paths too. Each list is read once.
fn add_rules(reader: &mut Reader<'_>, application: &Value, rules: &Value, site: Site) {
    let (mut pending, mut seen) = (rules_in(reader, rules, site), HashSet::default());
    while let Some((rule, site)) = pending.pop() {
        match pattern_and_target(reader, &rule, site) {
            Some((_, Value::List(list), site)) => {
                if seen.insert(list) {
                    pending.extend(rules_in(reader, &Value::List(list), site));
                }
            }
            Some((pattern, target, site)) => {
                add_handler(reader, application, &pattern, &target, site);
            }
            None => reader.unresolved(
                site,
                "some of this application's handlers are worked out at run time; list their \
                 endpoints in an inventory file",
            ),
        }
    }
}

/// The rules of a list, the last first.
fn rules_in(reader: &mut Reader<'_>, rules: &Value, site: Site) -> Vec<(Value, Site)> {
    if reader.force(rules) == Value::Null {
        return Vec::new();
    }
    // Of a known list and a copy with a prefix that a deployment may set, the known one counts.
    let lists = reader.force(rules);
    let known = lists.alternatives().iter().filter(|list| has_known_patterns(reader, list, site));
    let known: Vec<_> = known.cloned().collect();
    let lists = if known.is_empty() { lists } else { Value::either(known) };
    let mut found = Vec::new();
    for rule in reader.items(&lists).unwrap_or_else(|| vec![Value::Unknown]) {
        found.extend(reader.force(&rule).alternatives().iter().map(|rule| (rule.clone(), site)));
    }
    found.reverse();
    found
}

fn has_known_patterns(reader: &mut Reader<'_>, rules: &Value, site: Site) -> bool {
    reader.items(rules).is_some_and(|rules| {
        rules.iter().all(|rule| {
            pattern_and_target(reader, rule, site)
                .is_some_and(|(pattern, ..)| reader.known_text(&pattern).is_some())
        })
    })
}

/// Takes apart a tuple, a `url(…)` or a `Rule(PathMatches(…), …)`.
fn pattern_and_target(
    reader: &mut Reader<'_>,
    rule: &Value,
    site: Site,
) -> Option<(Value, Value, Site)> {
    let (pattern, target, site) = if let Some(made) = reader.symbol(rule).cloned() {
        let arguments = made.arguments?;
        (argument(&arguments, 0, "pattern"), argument(&arguments, 1, "handler"), made.site?)
    } else {
        let items = reader.items(rule)?;
        (items.first()?.clone(), items.get(1)?.clone(), site)
    };
    let matcher = reader
        .symbol(&pattern)
        .and_then(|matcher| matcher.arguments.as_ref()?.positional.first().cloned());
    let target = match reader.known_text(&target) {
        Some(dotted) => import_string(reader, &dotted, site),
        None => reader.force(&target),
    };
    (target != Value::Unknown).then_some((matcher.unwrap_or(pattern), target, site))
}

fn add_handler(
    reader: &mut Reader<'_>,
    application: &Value,
    pattern: &Value,
    class: &Value,
    site: Site,
) {
    let bases = library_ancestors(reader, class);
    let extends = |name: &str| bases.iter().any(|base| last_name(base) == name);
    if extends("StaticFileHandler") {
        return;
    }
    let mut handlers = reader.verb_methods(class);
    // A base class often answers the preflight requests of all its subclasses.
    let own = reader.class(class).map_or(&[][..], |class| &class.code.methods);
    if handlers.len() > 1 || !own.iter().any(|method| method.name == "options") {
        handlers.retain(|(method, _)| *method != Method::Options);
    }
    if handlers.is_empty() {
        let is_get = extends("WebSocketHandler") || extends("RedirectHandler");
        handlers.push((if is_get { Method::Get } else { Method::Any }, class.clone()));
    }
    for (method, handler) in handlers {
        reader.add_route(application, Methods::Only(vec![method]), pattern, &handler, site);
    }
}
