//! Joins the attempts of all reports into tests.

use std::{collections::BTreeMap, path::Path};

use model::{TestRun, TestStatus};

use crate::report::{Attempt, Origin};

/// One test for each id and origin, sorted by both.
pub(crate) fn tests(attempts: Vec<Attempt>) -> Vec<TestRun> {
    let mut ids = BTreeMap::<String, BTreeMap<Origin, Vec<Attempt>>>::new();
    for attempt in attempts {
        let origins = ids.entry(attempt.id.clone()).or_default();
        origins.entry(attempt.origin.clone()).or_default().push(attempt);
    }
    let mut tests = Vec::new();
    for (id, mut origins) in ids {
        // A list of windows names no module, and supplies the times of the one report's test.
        if origins.len() == 2
            && let Some(windows) = origins.remove(&Origin::default())
            && let Some(own) = origins.values_mut().next()
        {
            own.extend(windows);
        }
        let labels = labels(&origins.keys().collect::<Vec<_>>());
        for (attempts, module) in origins.into_values().zip(labels) {
            tests.push(TestRun { id: id.clone(), module, ..test_of(attempts) });
        }
    }
    tests
}

fn test_of(mut attempts: Vec<Attempt>) -> TestRun {
    attempts.sort_by_key(|attempt| attempt.window);
    let statuses = || attempts.iter().rev().map(|attempt| attempt.status);
    let status = if statuses().all(|status| status == TestStatus::Skipped) {
        TestStatus::Skipped
    } else {
        let verdict = |status: &_| matches!(status, TestStatus::Passed | TestStatus::Failed);
        statuses().find(verdict).unwrap_or_default()
    };
    let mut windows: Vec<_> = attempts.iter().filter_map(|attempt| attempt.window).collect();
    windows.dedup();
    let durations: Vec<_> = if windows.is_empty() {
        attempts.iter().filter_map(|attempt| attempt.duration).collect()
    } else {
        windows.iter().map(|window| window.duration()).collect()
    };
    let duration = durations.into_iter().reduce(std::time::Duration::saturating_add);
    let mut traces: Vec<_> = attempts.into_iter().flat_map(|attempt| attempt.traces).collect();
    traces.sort();
    traces.dedup();
    TestRun { status, windows, duration, traces, ..TestRun::default() }
}

/// Names each origin by what sets it apart, so that no label depends on where the files lie.
fn labels(origins: &[&Origin]) -> Vec<Option<String>> {
    let modules: Vec<&Path> = origins.iter().filter_map(|o| o.module.as_deref()).collect();
    let differ = modules.len() < origins.len() || modules.iter().any(|m| *m != modules[0]);
    let shared = modules.first().and_then(|first| {
        first.ancestors().find(|above| modules.iter().all(|m| m != above && m.starts_with(above)))
    });
    let numbered = origins.iter().any(|origin| origin.namesakes > 0);
    let label = |origin: &&Origin| {
        let module = origin.module.as_deref().filter(|_| differ).map(|module| {
            let own = shared.and_then(|above| module.strip_prefix(above).ok()).unwrap_or(module);
            own.to_string_lossy().replace('\\', "/")
        });
        let number = numbered.then(|| format!("#{}", origin.namesakes + 1));
        let parts: Vec<_> = module.into_iter().chain(number).collect();
        (origins.len() > 1 && !parts.is_empty()).then(|| parts.join(" "))
    };
    origins.iter().map(label).collect()
}
