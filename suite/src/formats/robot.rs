//! Robot Framework's `output.xml`.

use input::xml::Node;
use model::TimeRange;

use super::xml::{at, attribute, children, seconds};
use crate::{
    Fault,
    files::File,
    name::Name,
    report::{Attempt, Origin, Placed, Report, status_of},
    time::Clock,
};

pub(super) fn read(
    root: Node<'_, '_>,
    file: &File,
    clock: &mut Clock<'_>,
) -> Result<Report, Placed> {
    let mut report = Report::default();
    let mut suite_times = Vec::new();
    // Each suite with its full name, which is those of the suites around it and its own.
    let mut pending: Vec<_> = children(root, "suite").map(|suite| (suite, String::new())).collect();
    while let Some((suite, outer)) = pending.pop() {
        let full = Name::within(&outer, attribute(suite, "name").unwrap_or_default()).id;
        for test in children(suite, "test") {
            let attempt = attempt(test, &full, clock).map_err(at(test))?;
            let origin = Origin { module: Some(file.module()), ..Origin::default() };
            report.attempts.push(Attempt { origin, ..attempt });
        }
        suite_times.extend(window(suite, clock).map_err(at(suite))?);
        pending.extend(children(suite, "suite").map(|inner| (inner, full.clone())));
    }
    report.add_setups_around_tests(suite_times);
    Ok(report)
}

fn attempt(test: Node<'_, '_>, suite: &str, clock: &mut Clock<'_>) -> Result<Attempt, Fault> {
    let name = Name::within(suite, attribute(test, "name").ok_or(Fault::Missing("name"))?);
    let status = children(test, "status").next().and_then(|status| attribute(status, "status"));
    Attempt::new(name, status.map(status_of).unwrap_or_default(), window(test, clock)?)
}

/// The time of a test or a suite. A suite that `rebot` made by merging runs has none.
fn window(node: Node<'_, '_>, clock: &mut Clock<'_>) -> Result<Option<TimeRange>, Fault> {
    let Some(status) = children(node, "status").next() else { return Ok(None) };
    if let Some(start) = attribute(status, "start") {
        let start = clock.read("start", start)?;
        let end = start.plus(seconds(status, "elapsed").unwrap_or_default());
        return Ok(Some(TimeRange { start, end }));
    }
    // Versions before 7 write `20260302 10:00:00.123`, or `N/A`.
    let mut time = |name| {
        let text = attribute(status, name)?;
        let (year, month, rest) = (text.get(..4)?, text.get(4..6)?, text.get(6..)?);
        Some(clock.read(name, &format!("{year}-{month}-{rest}")))
    };
    let (start, end) = (time("starttime").transpose()?, time("endtime").transpose()?);
    Ok(start.zip(end).map(|(start, end)| TimeRange { start, end }))
}
