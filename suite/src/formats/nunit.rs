//! `NUnit` 3's `TestResult.xml`. Early versions cut its times to whole seconds.

use input::xml::Node;
use model::{TestStatus, TimeRange};

use super::xml::{at, attribute, seconds};
use crate::{
    Fault,
    files::File,
    infer,
    name::Name,
    report::{Attempt, Origin, Placed, Report, Timing, status_of},
    time::Clock,
};

pub(super) fn read(
    root: Node<'_, '_>,
    file: &File,
    clock: &mut Clock<'_>,
) -> Result<Report, Placed> {
    let mut report = Report::default();
    let mut assemblies = Vec::new();
    for node in root.descendants() {
        if node.has_tag_name("test-case") {
            let attempt = attempt(node, clock).map_err(at(node))?;
            let assembly = node.ancestors().find(|above| is_assembly(*above));
            let variant = assembly.and_then(|assembly| attribute(assembly, "name"));
            let (module, variant) = (Some(file.module()), variant.map(str::to_owned));
            let origin = Origin { module, variant, ..Origin::default() };
            report.attempts.push(Attempt { origin, ..attempt });
        } else if is_assembly(node) {
            // Its time holds every `OneTimeSetUp`.
            assemblies.extend(window(node, clock).map_err(at(node))?.map(|(window, _)| window));
        }
    }
    report.add_setups_around_tests(assemblies);
    Ok(report)
}

fn is_assembly(node: Node<'_, '_>) -> bool {
    node.has_tag_name("test-suite") && node.attribute("type") == Some("Assembly")
}

fn attempt(case: Node<'_, '_>, clock: &mut Clock<'_>) -> Result<Attempt, Fault> {
    let full = attribute(case, "fullname").or_else(|| attribute(case, "name"));
    let name = Name::whole(full.ok_or(Fault::Missing("fullname"))?);
    let status = match attribute(case, "result").unwrap_or_default() {
        "Inconclusive" => TestStatus::Skipped,
        "Warning" => TestStatus::Passed,
        result => status_of(result),
    };
    let timed = Attempt::excusing(status, window(case, clock))?;
    let attempt = Attempt::new(name, status, timed.map(|(window, _)| window))?;
    let timing = timed.map_or(attempt.timing, |(_, timing)| timing);
    Ok(Attempt { timing, ..attempt }.lasting(seconds(case, "duration")))
}

fn window(node: Node<'_, '_>, clock: &mut Clock<'_>) -> Result<Option<(TimeRange, Timing)>, Fault> {
    let start = attribute(node, "start-time").unwrap_or_default();
    // The tests of a fixture whose set-up failed never start, and have the year 1.
    if start.starts_with("0001-") {
        return Ok(None);
    }
    Ok(clock.between(node, ["start-time", "end-time"])?.map(|stamps| {
        if start.contains('.') {
            (stamps, Timing::Recorded)
        } else {
            (infer::from_whole_seconds(stamps, seconds(node, "duration")), Timing::Inferred)
        }
    }))
}
