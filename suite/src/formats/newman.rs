//! Newman's JSON report. Each request of the collection is a test, and its assertions are not.

use std::collections::HashMap;

use model::{TestStatus, TimeRange};
use serde::{Deserialize, de::IgnoredAny};

use super::values::{Instant, Values, millis};
use crate::{
    infer,
    name::Name,
    report::{Attempt, Origin, Placed, Report},
    time::Clock,
};

pub(super) const MARKS: &[&[&str]] = &[&["collection", "run"]];

#[derive(Deserialize)]
struct Summary {
    collection: Item,
    run: Run,
}

/// The collection, a folder or a request.
#[derive(Deserialize)]
struct Item {
    id: Option<String>,
    #[serde(default)]
    name: String,
    #[serde(default, rename = "item")]
    children: Vec<Item>,
}

#[derive(Deserialize)]
struct Run {
    timings: Timings,
    executions: Vec<Execution>,
}

#[derive(Deserialize)]
struct Timings {
    started: Instant,
    completed: Instant,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Execution {
    item: Item,
    cursor: Option<Cursor>,
    response: Option<Response>,
    request_error: Option<IgnoredAny>,
    #[serde(default)]
    assertions: Vec<Assertion>,
}

#[derive(Deserialize)]
struct Cursor {
    #[serde(rename = "ref")]
    step: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    response_time: Option<f64>,
}

#[derive(Deserialize)]
struct Assertion {
    error: Option<IgnoredAny>,
}

pub(super) fn read(values: &Values<'_>, clock: &mut Clock<'_>) -> Result<Report, Placed> {
    let mut report = Report::default();
    values.each(|Summary { collection, mut run }| {
        let mut paths = HashMap::new();
        list_paths(&collection.children, "", &mut paths);
        // A request whose script sends others is listed once for each of them.
        let step = |execution: &Execution| execution.cursor.as_ref()?.step.clone();
        run.executions.dedup_by(|a, b| step(a).is_some() && step(a) == step(b));
        let mut attempts = Vec::new();
        for Execution { item, response, request_error, assertions, .. } in run.executions {
            let path = item.id.as_ref().and_then(|id| paths.get(id)).unwrap_or(&item.name);
            let failed = request_error.is_some() || assertions.iter().any(|a| a.error.is_some());
            let status = if failed { TestStatus::Failed } else { TestStatus::Passed };
            let attempt = Attempt::new(Name::within("", path), status, None)?;
            let duration = response.and_then(|response| response.response_time).map(millis);
            let module = Some(values.file.module());
            let origin = Origin { module, key: item.id, ..Origin::default() };
            attempts.push(Attempt { origin, duration, ..attempt });
        }
        let start = run.timings.started.read("started", clock)?;
        let end = run.timings.completed.read("completed", clock)?;
        infer::in_sequence(&mut attempts, TimeRange { start, end });
        report.attempts.extend(attempts);
        Ok(())
    })?;
    Ok(report)
}

/// `Folder / Request` for each id, as Newman's JUnit XML names it.
fn list_paths(items: &[Item], above: &str, paths: &mut HashMap<String, String>) {
    for item in items {
        let path = format!("{above}{}", item.name);
        list_paths(&item.children, &format!("{path} / "), paths);
        paths.extend(item.id.clone().map(|id| (id, path)));
    }
}
