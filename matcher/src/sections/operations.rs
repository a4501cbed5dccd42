//! The matrix of what each service does to clusters, databases and queues.

use std::{cmp::Reverse, collections::BTreeMap};

use model::{
    Bias, Counting, Coverage, LoggedOperation, Operation, OperationCoverage, Slug, Traffic, Warning,
};

use crate::{
    count::{Counts, Measurement, TrafficCounts},
    resolve::{Ending, without_ids},
    system::System,
};

/// No service has this many tables or kinds of object, so past it their names must hold data.
const MOST_FOR_A_SERVICE: usize = 1000;

/// Lists what the spans and the logs show, and what the user expects.
pub(crate) fn assemble(measurement: Measurement<'_>, counts: &mut Counts, coverage: &mut Coverage) {
    let Measurement { system, recorded, scope, .. } = measurement;
    let mut cells = BTreeMap::<Operation, Traffic>::new();
    for ((node, id), traffic) in std::mem::take(&mut counts.operations) {
        let service = recorded.name(node, system).into();
        cells.insert(
            Operation { service, ..recorded.operations[id.index()].clone() },
            traffic.finish(),
        );
    }
    let logged = count_logged(measurement);
    let counted = logged.values().map(|traffic| traffic.hits).sum();
    match outside_tests(scope.logged, counted) {
        Some(finding) if counted == 0 => coverage.warnings.push(finding.with_bias(Bias::Low)),
        finding => coverage.notices.extend(finding),
    }
    for (operation, traffic) in logged {
        // A call may be both traced and logged, and nothing tells which ones are.
        let cell = cells.entry(operation).or_default();
        if traffic.hits > cell.hits {
            *cell = traffic.finish();
        }
    }
    let listed = cells.into_iter().map(|(operation, traffic)| OperationCoverage {
        operation,
        traffic,
        ..OperationCoverage::default()
    });
    coverage.operations = keep_busiest(listed.collect(), &mut coverage.warnings);
    for operation in scope.expected {
        cell(&mut coverage.operations, &in_system(operation, system)).expected = true;
    }
}

/// A log carries no test's id, so only its times can tell.
fn count_logged(measurement: Measurement<'_>) -> BTreeMap<Operation, TrafficCounts> {
    let Measurement { system, scope, attributor, .. } = measurement;
    let mut as_logged = BTreeMap::<&Operation, TrafficCounts>::new();
    let mut tests = Vec::new();
    for logged in scope.logged {
        if attributor.choose_by_time(logged.begins, &mut tests) {
            let ending = Ending { status: logged.status, ..Ending::default() };
            let covers = scope.count != Counting::Success || !ending.failed();
            let test = tests.first().filter(|_| covers && tests.len() == 1);
            as_logged.entry(&logged.operation).or_default().add(1, ending, test.copied());
        }
    }
    let mut cells = BTreeMap::<_, TrafficCounts>::new();
    for (operation, traffic) in as_logged {
        cells.entry(in_system(operation, system)).or_default().merge(traffic);
    }
    cells
}

/// With the names that its spans would give it.
fn in_system(operation: &Operation, system: &System) -> Operation {
    let service = system.service_named(&operation.service).unwrap_or(&operation.service).into();
    Operation { service, resource: without_ids(&operation.resource).into(), ..operation.clone() }
}

fn outside_tests(logged: &[LoggedOperation], counted: u64) -> Option<Warning> {
    let outside = Some(logged.len() as u64 - counted).filter(|&outside| outside > 0)?;
    let period = logged.iter().map(|logged| logged.begins).reduce(model::TimeRange::hull)?;
    let message = format!(
        "{outside} of {} logged operations are in no test; the logs cover {period}",
        logged.len()
    );
    let help = "only the times in test reports tie a log to a test; if more should be, check its zone (--operations-zone)";
    Some(Warning::new(Slug::LogOutsideTests, message, help))
}

fn keep_busiest(
    mut all: Vec<OperationCoverage>,
    warnings: &mut Vec<Warning>,
) -> Vec<OperationCoverage> {
    let mut kept = Vec::new();
    for own in all.chunk_by_mut(|a, b| a.operation.service == b.operation.service) {
        if own.len() > MOST_FOR_A_SERVICE {
            own.sort_by_key(|cell| Reverse(cell.traffic.hits));
            let (service, count) = (&own[0].operation.service, own.len());
            let message = format!(
                "{service} has {count} different operations, of which the busiest {MOST_FOR_A_SERVICE} are kept"
            );
            let help = "its resources' names seem to hold data; let the tracer or the pattern give only their kind";
            warnings
                .push(Warning::new(Slug::TooManyOperations, message, help).with_bias(Bias::Low));
        }
        kept.extend(own.iter_mut().take(MOST_FOR_A_SERVICE).map(std::mem::take));
    }
    kept.sort_by(|a, b| a.operation.cmp(&b.operation));
    kept
}

/// The cell of `operation` in a sorted list, which gets one if it has none.
fn cell<'c>(
    all: &'c mut Vec<OperationCoverage>,
    operation: &Operation,
) -> &'c mut OperationCoverage {
    let position =
        all.binary_search_by(|cell| cell.operation.cmp(operation)).unwrap_or_else(|at| {
            all.insert(
                at,
                OperationCoverage { operation: operation.clone(), ..Default::default() },
            );
            at
        });
    &mut all[position]
}

pub(crate) fn add_reference(coverage: &mut Coverage, run: &Coverage) {
    for theirs in run.operations.iter().filter(|cell| cell.covered) {
        cell(&mut coverage.operations, &theirs.operation).reference_hits +=
            run.count.counted(&theirs.traffic);
    }
}

pub(crate) fn derive(coverage: &mut Coverage) {
    coverage.operations.sort_by(|a, b| a.operation.cmp(&b.operation));
    for cell in &mut coverage.operations {
        cell.covered = coverage.count.covers(&cell.traffic);
    }
}
