//! Joins the attempts of all reports into tests.

mod twins;

use std::{collections::BTreeMap, path::Path, time::Duration};

use model::{MavenPlugin, Selector, TestOrigin, TestRun, TestStatus};

use crate::{
    formats::Format,
    name::Name,
    report::{Attempt, Origin, Timing},
};

/// A test, with what is needed to tell it from others.
pub(crate) struct Test {
    pub(crate) run: TestRun,
    /// `None` if it has no window.
    pub(crate) timing: Option<Timing>,
    /// Its name in each of `formats`.
    names: Vec<Name>,
    origin: Origin,
    /// The formats that describe it, first the one whose account holds.
    pub(crate) formats: Vec<Format>,
}

/// Each test once, sorted by id and origin.
pub(crate) fn tests(mut attempts: Vec<(Format, Attempt)>) -> Vec<Test> {
    number_rerun_rows(&mut attempts);
    let mut groups = BTreeMap::<_, Vec<Attempt>>::new();
    for (format, attempt) in attempts {
        let key = (format, attempt.name.id.clone(), attempt.origin.clone());
        groups.entry(key).or_default().push(attempt);
    }
    let tests = groups.into_iter().map(|((format, ..), attempts)| test_of(format, attempts));
    let mut tests = twins::merge(tests.collect());
    tests.sort_by_cached_key(|Test { run, origin, .. }| {
        (run.id.clone(), Origin { key: None, ..origin.clone() }, run.windows.first().copied())
    });
    for namesakes in tests.chunk_by_mut(|a, b| a.run.id == b.run.id) {
        let labels = labels(&namesakes.iter().map(|test| &test.origin).collect::<Vec<_>>());
        for (test, label) in namesakes.iter_mut().zip(labels) {
            test.run.module = label;
        }
    }
    tests
}

/// Cucumber's JSON numbers only the rows of an outline that ran, so a rerun gives them lower numbers.
fn number_rerun_rows(attempts: &mut [(Format, Attempt)]) {
    let rows = attempts.iter_mut().filter(|(format, _)| *format == Format::CucumberJson);
    let mut rows: Vec<_> = rows.map(|(_, attempt)| attempt).collect();
    rows.sort_by_cached_key(|row| (row.origin.clone(), row.name.id.len(), row.name.id.clone()));
    for runs in rows.chunk_by_mut(|a, b| a.origin == b.origin && a.name.group == b.name.group) {
        let name = runs[runs.len() - 1].name.clone();
        for run in runs {
            run.name.clone_from(&name);
        }
    }
}

fn test_of(format: Format, mut attempts: Vec<Attempt>) -> Test {
    attempts.sort_by_key(|attempt| attempt.window);
    let statuses = || attempts.iter().rev().map(|attempt| attempt.status);
    let status = if statuses().all(|status| status == TestStatus::Skipped) {
        TestStatus::Skipped
    } else {
        let verdict = |status: &_| matches!(status, TestStatus::Passed | TestStatus::Failed);
        statuses().find(verdict).unwrap_or_default()
    };
    let mut traces: Vec<_> =
        attempts.iter().flat_map(|attempt| attempt.traces.iter().copied()).collect();
    traces.sort();
    traces.dedup();
    attempts
        .dedup_by(|a, b| a.window.is_some() && (a.window, a.duration) == (b.window, b.duration));
    let mut windows: Vec<_> = attempts.iter().filter_map(|attempt| attempt.window).collect();
    windows.dedup();
    let timing = attempts.iter().filter_map(|attempt| attempt.window.map(|_| attempt.timing)).max();
    let ran = attempts.iter().filter(|attempt| attempt.has_run());
    let duration = ran.filter_map(|attempt| attempt.duration).reduce(Duration::saturating_add);
    let selector = one_selector(&attempts);
    let Attempt { name, origin, .. } = attempts.swap_remove(0);
    let inferred = timing > Some(Timing::Recorded);
    let run = TestRun {
        id: name.id.clone(),
        module: None,
        origin: TestOrigin { module: origin.module.clone(), variant: origin.variant.clone() },
        status,
        windows,
        inferred,
        duration,
        traces,
        selector,
    };
    Test { run, timing, names: vec![name], origin, formats: vec![format] }
}

/// The selector of a test's attempts. Where both of Maven's plugins ran the test, it names neither.
fn one_selector(attempts: &[Attempt]) -> Option<Selector> {
    let selectors = || attempts.iter().filter_map(|attempt| attempt.selector.as_ref());
    let mut selector = selectors().next()?.clone();
    if let Selector::Jvm { plugin, .. } | Selector::Cucumber { plugin, .. } = &mut selector
        && selectors().filter_map(Selector::class).any(|(_, other)| other != *plugin)
    {
        *plugin = MavenPlugin::Unknown;
    }
    Some(selector)
}

/// Names each origin by what sets it apart, so that no label depends on where the files lie.
fn labels(origins: &[&Origin]) -> Vec<Option<String>> {
    let modules: Vec<&Path> = origins.iter().filter_map(|o| o.module.as_deref()).collect();
    let modules_differ = origins.iter().any(|origin| origin.module != origins[0].module);
    let variants_differ = origins.iter().any(|origin| origin.variant != origins[0].variant);
    let shared = modules.first().and_then(|first| {
        first.ancestors().find(|above| modules.iter().all(|m| m != above && m.starts_with(above)))
    });
    let mut labels = Vec::new();
    for alike in origins.chunk_by(|a, b| (&a.module, &a.variant) == (&b.module, &b.variant)) {
        let module = alike[0].module.as_deref().filter(|_| modules_differ).map(|module| {
            let own = shared.and_then(|above| module.strip_prefix(above).ok()).unwrap_or(module);
            own.to_string_lossy().replace('\\', "/")
        });
        let variant = alike[0].variant.clone().filter(|_| variants_differ);
        labels.extend((1..=alike.len()).map(|position| {
            let number = (alike.len() > 1).then(|| format!("#{position}"));
            let parts: Vec<_> = module.iter().chain(&variant).cloned().chain(number).collect();
            (!parts.is_empty()).then(|| parts.join(" "))
        }));
    }
    labels
}
