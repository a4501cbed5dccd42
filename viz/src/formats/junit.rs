//! JUnit XML: a suite for each service, and a case for each endpoint that fails if it is not covered.
//!
//! CI servers show cases and little else, so whatever qualifies the figure is a skipped case in a
//! suite of its own.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use model::{Coverage, Endpoint, EndpointCoverage, Flag, Unresolved};

use crate::{
    tables::Field,
    wording::{caveats, direction, notes::in_one_line, xml},
};

const CAVEATS_SUITE: &str = "(caveats)";

struct Case {
    name: String,
    verdict: Verdict,
}

enum Verdict {
    Passed { notes: String },
    Failed { kind: &'static str, message: String, place: Field },
    Skipped { reason: String },
}

pub(crate) fn write(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let mut suites = BTreeMap::<&str, Vec<Case>>::new();
    let name = |endpoint: &Endpoint| endpoint.address.to_string();
    for result in &coverage.endpoints {
        let case = Case { name: name(&result.endpoint), verdict: verdict(coverage, result) };
        suites.entry(&result.endpoint.service).or_default().push(case);
    }
    for excluded in &coverage.excluded {
        let case = skipped(name(&excluded.endpoint), &excluded.reason);
        suites.entry(&excluded.endpoint.service).or_default().push(case);
    }
    for case in caveat_cases(coverage) {
        suites.entry(CAVEATS_SUITE).or_default().push(case);
    }

    let title = xml(&caveats::with_doubt("endpoint coverage".into(), coverage));
    let tests: usize = suites.values().map(Vec::len).sum();
    let failures = coverage.suite.total - coverage.suite.covered;
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuites name="{title}" tests="{tests}" failures="{failures}" errors="0">"#
    )?;
    suites.iter().try_for_each(|(name, cases)| write_suite(&xml(name), cases, out))?;
    writeln!(out, "</testsuites>")
}

fn verdict(coverage: &Coverage, result: &EndpointCoverage) -> Verdict {
    let notes = in_one_line(coverage, result);
    if result.covered {
        return Verdict::Passed { notes };
    }
    let separator = if notes.is_empty() { "" } else { ": " };
    Verdict::Failed {
        kind: if result.flag == Some(Flag::TurnedAway) { "turned-away" } else { "not-covered" },
        message: format!("No test covers this endpoint{separator}{notes}"),
        place: Field::place(result.endpoint.file.as_deref(), result.endpoint.line),
    }
}

fn skipped(name: String, reason: &str) -> Case {
    Case { name, verdict: Verdict::Skipped { reason: reason.to_owned() } }
}

fn caveat_cases(coverage: &Coverage) -> impl Iterator<Item = Case> {
    let place = |item: &Unresolved| format!("{}:{}", item.file, item.line);
    let warnings = coverage.warnings.iter().map(|warning| {
        let name = format!("{}: the figure {}", warning.code, direction(warning.direction()));
        skipped(name, &warning.message)
    });
    let unresolved = (coverage.unresolved.iter())
        .map(move |item| skipped(format!("unresolved: {}", place(item)), &item.reason));
    let accepted = coverage.excluded_unresolved.iter().map(move |excluded| {
        let reason = format!("{} ({})", excluded.reason, excluded.rule);
        skipped(format!("unresolved and excluded: {}", place(&excluded.item)), &reason)
    });
    let counting = caveats::counting(coverage).join(" ");
    let counting = (!counting.is_empty()).then(|| skipped("counting mode".into(), &counting));
    warnings.chain(unresolved).chain(accepted).chain(counting)
}

fn write_suite(suite: &str, cases: &[Case], out: &mut dyn Write) -> io::Result<()> {
    let count = |is_counted: fn(&Verdict) -> bool| {
        cases.iter().filter(|case| is_counted(&case.verdict)).count()
    };
    let tests = cases.len();
    let failures = count(|verdict| matches!(verdict, Verdict::Failed { .. }));
    let skipped = count(|verdict| matches!(verdict, Verdict::Skipped { .. }));
    writeln!(
        out,
        r#"  <testsuite name="{suite}" tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}" time="0">"#
    )?;
    for Case { name, verdict } in cases {
        write!(out, r#"    <testcase classname="{suite}" name="{}" time="0""#, xml(name))?;
        match verdict {
            Verdict::Passed { notes } if notes.is_empty() => writeln!(out, "/>")?,
            Verdict::Passed { notes } => {
                writeln!(out, "><system-out>{}</system-out></testcase>", xml(notes))?;
            }
            Verdict::Failed { kind, message, place } => writeln!(
                out,
                r#"><failure type="{kind}" message="{}">{}</failure></testcase>"#,
                xml(message),
                xml(place.text())
            )?,
            Verdict::Skipped { reason } => {
                writeln!(out, r#"><skipped message="{}"/></testcase>"#, xml(reason))?;
            }
        }
    }
    writeln!(out, "  </testsuite>")
}
