//! Runs all the code of one front end.

use std::{collections::BTreeMap, ptr};

use foldhash::HashSet;
use model::{GatewayRoute, UiRequest};

use super::{
    bundle::Bundle,
    clients,
    components::{self, Components},
    proxies,
    requests::{self, Requests},
    unused::Unused,
};
use crate::{
    code::{FileId, Function, Site},
    eval::{Arguments, Eval, Host, Invocation, Standard, Value},
    node::{
        files,
        lower::{DOUBT, OBSERVE},
        patterns,
    },
    workspace::read_text,
};

/// How many steps one top level or one click may take, and how many all of them together.
const STEPS_OF_A_RUN: u64 = 300_000;
const STEPS_OF_A_FRONT_END: u64 = 40_000_000;
/// How deep callbacks are followed at once. Deeper ones run later, as clicks of their own.
const MAX_CALL_DEPTH: usize = 24;

pub(super) type Page<'a> = Eval<'a, Session>;

/// What the evaluation of a front end has found so far.
#[derive(Default)]
pub(super) struct Session {
    pub(super) requests: Requests,
    pub(super) components: Components,
    pub(super) proxies: Vec<GatewayRoute>,
    /// The function that was called with unknown arguments to start the running code.
    pub(super) root: Option<*const Function>,
    /// The functions that other code has called.
    pub(super) called: HashSet<*const Function>,
    /// Whether the next call is made by the session itself, which has looked at it already.
    pub(super) passes_next_call: bool,
    environment: BTreeMap<String, String>,
}

/// The requests of a front end, and the proxy rules of its development server.
pub(super) fn run<'a>(
    bundle: &'a Bundle<'a>,
    standard: &'a Standard,
) -> (Vec<UiRequest>, Vec<GatewayRoute>) {
    let session = Session { environment: environment(bundle), ..Session::default() };
    let mut page = Eval::new(session, bundle, standard);
    let mut steps_left = STEPS_OF_A_FRONT_END;
    let mut limited = |page: &mut Page<'a>, run: &dyn Fn(&mut Page<'a>)| {
        steps_left =
            steps_left.saturating_sub(page.within_steps(STEPS_OF_A_RUN.min(steps_left), run));
    };
    for file in &bundle.files {
        limited(&mut page, &|page| page.declare_all(*file));
    }
    let (unused, mut next) = (Unused::new(bundle), 0);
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
        limited(&mut page, &|page| {
            components::start(page, &function, Site { file, line: code.line })
        });
    }
    let requests = requests::finish(&mut page);
    limited(&mut page, &|page| proxies::read_configuration(page, &bundle.folder));
    (requests, page.host.proxies)
}

impl<'a> Host<'a> for Session {
    fn call(page: &mut Page<'a>, call: &Invocation<'_>) -> Option<Value> {
        if std::mem::take(&mut page.host.passes_next_call) {
            return None;
        }
        let first = || call.arguments.positional.first().cloned().unwrap_or_default();
        match call.name {
            DOUBT => return Some(doubt(page, &first())),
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

    fn member(_: &mut Page<'a>, _: &Value, _: &str) -> Option<Value> {
        None
    }

    fn typed(_: &mut Page<'a>, _: &Value, _: &Value, _: Site) -> Option<Value> {
        None
    }

    fn has_method(&self, _: usize, _: &str) -> bool {
        false
    }

    fn is_alias(&self, _: usize, _: &str) -> bool {
        false
    }

    fn runs_on_import(&self, _: FileId) -> bool {
        false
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
    let mut variables = BTreeMap::new();
    // The development values win, since they go with the development server's proxy rules.
    for name in [".env.example", ".env.production", ".env", ".env.development"] {
        for line in read_text(&bundle.folder.join(name)).unwrap_or_default().lines() {
            if let Some((name, value)) = line.split_once('=')
                && PUBLIC.iter().any(|prefix| name.starts_with(prefix))
                && !value.contains('$')
            {
                let value =
                    value.split(" #").next().unwrap_or(value).trim().trim_matches(['"', '\'']);
                variables.insert(name.trim().to_owned(), value.to_owned());
            }
        }
    }
    variables
}
