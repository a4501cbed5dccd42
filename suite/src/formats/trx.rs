//! Visual Studio's TRX, which `dotnet test --logger trx` writes for `MSTest`, `NUnit` and xUnit.

use std::{collections::HashMap, time::Duration};

use input::xml::Node;
use model::{TestStatus, TimeRange};

use super::xml::{at, attribute, children};
use crate::{
    Fault,
    files::File,
    name::Name,
    report::{Attempt, Origin, Placed, Report, Timing, status_of},
    time::Clock,
};

/// How long after a test's end its result may reach the logger, which stamps it then.
const LOGGER_LAG: Duration = Duration::from_millis(100);

pub(super) fn read(
    root: Node<'_, '_>,
    file: &File,
    clock: &mut Clock<'_>,
) -> Result<Report, Placed> {
    let definitions = children(root, "TestDefinitions").flat_map(|list| list.children());
    let classes: HashMap<_, _> = definitions.filter_map(class_by_id).collect();
    // A data-driven test is a summary of the rows inside it.
    let is_test = |node: &Node<'_, '_>| {
        node.has_tag_name("UnitTestResult")
            && !children(*node, "InnerResults").any(|rows| rows.first_element_child().is_some())
    };
    let mut report = Report::default();
    for result in root.descendants().filter(is_test) {
        let id = attribute(result, "testId");
        let class = result.ancestors().find_map(|above| classes.get(above.attribute("testId")?));
        let attempt = attempt(result, class.unwrap_or(&""), clock).map_err(at(result))?;
        let key = id.map(str::to_owned);
        let origin = Origin { module: Some(file.module()), key, ..Origin::default() };
        report.attempts.push(Attempt { origin, ..attempt });
    }
    if let Some(times) = children(root, "Times").next() {
        let run = clock.between(times, ["start", "finish"]).map_err(at(times))?;
        report.add_setups_around_tests(run);
    }
    Ok(report)
}

fn class_by_id<'a>(definition: Node<'a, '_>) -> Option<(&'a str, &'a str)> {
    let class = attribute(children(definition, "TestMethod").next()?, "className")?;
    // Old versions add the assembly after a comma and a space.
    let class = if class.contains('(') { class } else { class.split(", ").next()? };
    Some((attribute(definition, "id")?, class))
}

fn attempt(result: Node<'_, '_>, class: &str, clock: &mut Clock<'_>) -> Result<Attempt, Fault> {
    let written = attribute(result, "testName").ok_or(Fault::Missing("testName"))?;
    let title = written.strip_prefix(&format!("{class}.")).unwrap_or(written);
    let status = match attribute(result, "outcome").unwrap_or_default() {
        "NotExecuted" | "NotRunnable" | "Inconclusive" => TestStatus::Skipped,
        "Aborted" => TestStatus::Failed,
        outcome => status_of(outcome),
    };
    let duration = attribute(result, "duration")
        .map(|text| time_span(text).ok_or_else(|| Fault::Duration(text.to_owned())))
        .transpose()?;
    let stamps = Attempt::excusing(status, clock.between(result, ["startTime", "endTime"]))?;
    let mut attempt = Attempt::new(Name::within(class, title), status, stamps)?.lasting(duration);
    // xUnit's adapter before version 3 reports no times, and the logger then stamps both at the end.
    if let Some((stamps, duration)) = stamps.zip(duration)
        && stamps.duration() < duration / 2
    {
        let start = stamps.end.minus(duration).minus(LOGGER_LAG);
        attempt.estimate(TimeRange { start, ..stamps }, Timing::Inferred);
    }
    Ok(attempt)
}

/// A .NET `TimeSpan`: `[days.]hours:minutes:seconds[.fraction]`.
fn time_span(text: &str) -> Option<Duration> {
    let (hours, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':')?;
    let (days, hours) = hours.split_once('.').unwrap_or(("0", hours));
    let [days, hours, minutes, seconds] =
        [days, hours, minutes, seconds].map(|part| part.parse::<f64>().ok());
    Duration::try_from_secs_f64(((days? * 24.0 + hours?) * 60.0 + minutes?) * 60.0 + seconds?).ok()
}
