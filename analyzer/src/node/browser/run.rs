//! Runs all the code of one front end.

use std::{collections::BTreeMap, ops::Range, ptr};

use model::{GatewayRoute, UiRequest};

use super::{
    bundle::Bundle,
    clients, components, proxies, requests,
    session::{Page, Session},
    unused::Unused,
};
use crate::{
    code::Site,
    eval::{Arguments, Eval, Host, Invocation, Standard, Value},
    node::{
        dotenv, files,
        lower::{DOUBT, OBSERVE, PROVIDE},
        patterns,
    },
};

/// How many steps one top level or one click may take, and how many all of them together.
const STEPS_OF_A_RUN: u64 = 300_000;
const STEPS_OF_A_FRONT_END: u64 = 20_000_000;
/// A large front end has a hundred functions that would take any number of steps. So each run that
/// uses up its steps leaves the later ones a fifth less, down to this.
const LEAST_STEPS_OF_A_RUN: u64 = 20_000;
/// How deep callbacks are followed at once. Deeper ones run later, as clicks of their own.
const MAX_CALL_DEPTH: usize = 24;

/// The requests of a front end, and the proxy rules of its development server.
pub(super) fn run<'a>(
    bundle: &'a Bundle<'a>,
    unused: &Unused<'_>,
    standard: &'a Standard,
) -> (Vec<UiRequest>, Vec<GatewayRoute>) {
    let session = Session { environment: environment(bundle), ..Session::default() };
    let mut page = Eval::new(session, bundle, standard);
    let (mut steps_left, mut allowed) = (STEPS_OF_A_FRONT_END, STEPS_OF_A_RUN);
    let mut limited = |page: &mut Page<'a>, run: &dyn Fn(&mut Page<'a>)| {
        let used = page.within_steps(allowed.min(steps_left), run);
        steps_left = steps_left.saturating_sub(used);
        if used > allowed {
            allowed = (allowed - allowed / 5).max(LEAST_STEPS_OF_A_RUN);
        }
    };
    for file in &bundle.files {
        limited(&mut page, &|page| page.declare_all(*file));
    }
    let mut next = 0;
    while let Some(function) = page.functions_from(next).next() {
        next += 1;
        let Some(closure) = page.function(&function) else { continue };
        let (code, file) = (closure.code, closure.file);
        if page.has_run(code)
            || bundle.files.binary_search(&file).is_err()
            || unused.contains(code, file)
        {
            continue;
        }
        page.host.root = Some(ptr::from_ref(code));
        let start = |page: &mut Page<'a>| {
            components::start(page, &function, Site { file, line: code.line });
        };
        // `impact` needs the requests of each page, so a page's own script repeats no other's calls.
        if bundle.is_among_components(file) {
            limited(&mut page, &start);
        } else {
            limited(&mut page, &|page| page.afresh(start));
        }
    }
    // A base URL may be worked out only now, so these have steps of their own.
    let mut requests = Vec::new();
    page.within_steps(STEPS_OF_A_FRONT_END, |page| requests = requests::finish(page));
    requests.extend(requests::in_unread_code(&page, &bundle.files));
    requests.sort();
    requests.dedup();
    page.within_steps(STEPS_OF_A_RUN, |page| proxies::read_configuration(page, &bundle.folder));
    (requests, page.host.proxies)
}

impl<'a> Host<'a> for Session {
    const SKIPS_REPEATED_CALLS: bool = true;

    fn call(page: &mut Page<'a>, call: &Invocation<'_>) -> Option<Value> {
        if std::mem::take(&mut page.host.passes_next_call) {
            return None;
        }
        let first = || call.arguments.positional.first().cloned().unwrap_or_default();
        match call.name {
            DOUBT => return Some(doubt(page, &first())),
            PROVIDE => {
                let (name, value) = (page.known_text(&first())?, call.arguments.positional.get(1)?);
                page.host.components.shared_members.insert(name, value.clone());
                return Some(value.clone());
            }
            OBSERVE => {
                components::observe(page, &first(), call.site);
                clients::observe(page, &first(), call.site);
                proxies::observe(page, &first(), call.site);
                return Some(first());
            }
            _ => {}
        }
        if let Some(closure) = page.function(&call.callee) {
            let code = ptr::from_ref(closure.code);
            page.host.called.insert(code);
            return clients::through_wrapper(page, call);
        }
        patterns::call(page, call)
            .or_else(|| files::call(page, call))
            .or_else(|| clients::call(page, call))
    }

    fn unknown_call(page: &mut Page<'a>, call: &Invocation<'_>) -> Option<Value> {
        if let Some(result) = components::call(page, call) {
            return Some(result);
        }
        // A callback runs at once, while the variables that it captured hold this call's values.
        if page.call_sites().count() < MAX_CALL_DEPTH {
            for argument in &call.arguments.positional {
                if matches!(argument, Value::Function(_)) {
                    page.call(argument, Arguments::partial([]), call.site);
                }
            }
        }
        None
    }

    fn repeated(page: &mut Page<'a>, effects: Range<usize>) {
        requests::note_effect(page, effects);
    }

    fn member(page: &mut Page<'a>, owner: &Value, name: &str) -> Option<Value> {
        let shared = page.host.components.shared_members.get(name)?.clone();
        page.find_member(owner, name).is_none().then_some(shared)
    }

    fn setting(&self, name: &str) -> Option<String> {
        self.environment.get(name).cloned()
    }
}

fn doubt(page: &mut Page<'_>, value: &Value) -> Value {
    match page.force(value) {
        list @ Value::List(_) if page.items(&list).is_some_and(|items| !items.is_empty()) => list,
        object @ Value::Object(_) => object,
        Value::Null => Value::Likely(false),
        Value::List(_) => Value::Unknown,
        other => page.truth(&other).into_setting(),
    }
}

/// The variables that a bundler writes into the scripts. Their prefixes mark them as public.
fn environment(bundle: &Bundle<'_>) -> BTreeMap<String, String> {
    const PUBLIC: [&str; 6] =
        ["VITE_", "VUE_APP_", "REACT_APP_", "NEXT_PUBLIC_", "NUXT_PUBLIC_", "PUBLIC_"];
    // The development values win, since they go with the development server's proxy rules.
    let mut variables = dotenv::read(
        &bundle.folder,
        &[".env.example", ".env.production", ".env", ".env.development"],
    );
    variables.retain(|name, _| PUBLIC.iter().any(|prefix| name.starts_with(prefix)));
    variables
}
