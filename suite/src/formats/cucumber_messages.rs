//! Cucumber Messages: a line of JSON for each event.

mod gherkin;

use std::collections::{BTreeMap, HashMap};

use model::{Selector, TestStatus, Time, TimeRange};
use serde::{Deserialize, Deserializer, de::Error};

use self::gherkin::Node;
use super::{cucumber_json, values::Values};
use crate::{
    Fault,
    name::{self, Name},
    report::{Attempt, Origin, Placed, Report},
    time::Clock,
};

pub(super) const MARKS: &[&[&str]] =
    &[&["meta.protocolVersion"], &["gherkinDocument"], &["pickle"], &["testRunStarted"]];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    gherkin_document: Option<Document>,
    pickle: Option<Pickle>,
    test_case: Option<Case>,
    test_case_started: Option<Started>,
    test_step_finished: Option<Progress>,
    test_case_finished: Option<Progress>,
    test_run_hook_started: Option<Moment>,
    test_run_hook_finished: Option<Moment>,
}

#[derive(Deserialize)]
struct Document {
    uri: String,
    feature: Option<Node>,
}

/// A scenario, or one row of an outline.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pickle {
    id: String,
    uri: String,
    /// With the row's values filled in.
    name: String,
    /// Its scenario, and then its row.
    #[serde(default)]
    ast_node_ids: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    id: String,
    pickle_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Started {
    id: String,
    test_case_id: String,
    timestamp: Timestamp,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    test_case_started_id: String,
    timestamp: Timestamp,
    test_step_result: Option<StepResult>,
}

#[derive(Deserialize)]
struct StepResult {
    status: String,
}

#[derive(Deserialize)]
struct Moment {
    timestamp: Timestamp,
}

/// Early versions wrote protobuf's JSON, which quotes the seconds and leaves out a zero.
#[derive(Clone, Copy, Deserialize)]
struct Timestamp {
    #[serde(deserialize_with = "number_or_text")]
    seconds: i64,
    #[serde(default)]
    nanos: i64,
}

fn number_or_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
    let written = serde_json::Value::deserialize(deserializer)?.to_string();
    written.trim_matches('"').parse().map_err(|_| D::Error::custom("seconds are not a number"))
}

impl From<Timestamp> for Time {
    fn from(Timestamp { seconds, nanos }: Timestamp) -> Self {
        Self::from_micros(seconds.saturating_mul(1_000_000).saturating_add(nanos / 1000))
    }
}

/// One attempt, as far as its events have come.
struct Try {
    pickle: String,
    window: TimeRange,
    steps: Vec<String>,
    finished: bool,
}

#[derive(Default)]
struct Log {
    features: HashMap<String, Node>,
    pickles: BTreeMap<String, Vec<Pickle>>,
    pickle_of_case: HashMap<String, String>,
    try_of_start: HashMap<String, usize>,
    tries: Vec<Try>,
    hook_start: Option<Time>,
    setups: Vec<TimeRange>,
}

pub(super) fn read(values: &Values<'_>, _: &mut Clock<'_>) -> Result<Report, Placed> {
    let mut log = Log::default();
    values.each(|envelope| log.record(envelope))?;
    let mut names = HashMap::new();
    for (uri, pickles) in &log.pickles {
        let feature = log.features.get(uri);
        let written = feature.map(Node::titles).unwrap_or_default();
        let titles = pickles.iter().map(|pickle| {
            let node = pickle.ast_node_ids.last().and_then(|id| written.get(id.as_str()));
            node.unwrap_or(&pickle.name).as_str()
        });
        for (pickle, title) in pickles.iter().zip(name::numbered(&titles.collect::<Vec<_>>())) {
            let name = Name::within(feature.map_or(uri, |feature| &feature.name), &title);
            // Cucumber's JSON has no more than this to know the test by.
            names.insert(&pickle.id, (Name { title: pickle.name.clone(), ..name }, uri));
        }
    }
    let attempt = |tried: &Try| {
        let (name, uri) = names.get(&tried.pickle).ok_or(Fault::Missing("pickle"))?;
        let status = cucumber_json::status(tried.steps.iter().map(String::as_str));
        let status = if tried.finished { status } else { TestStatus::Unknown };
        let (module, key) = (Some(values.file.module()), Some((*uri).clone()));
        let origin = Origin { module, key, ..Origin::default() };
        let selector = Some(Selector::scenario(&name.title, Some(uri)));
        Ok(Attempt { origin, selector, ..Attempt::new(name.clone(), status, Some(tried.window))? })
    };
    let attempts = log.tries.iter().map(attempt).collect::<Result<_, _>>().map_err(|f| (0, f))?;
    Ok(Report { attempts, setups: log.setups, ..Report::default() })
}

impl Log {
    fn record(&mut self, envelope: Envelope) -> Result<(), Fault> {
        if let Some(Document { uri, feature: Some(feature) }) = envelope.gherkin_document {
            self.features.insert(uri, feature);
        }
        if let Some(pickle) = envelope.pickle {
            self.pickles.entry(pickle.uri.clone()).or_default().push(pickle);
        }
        self.pickle_of_case.extend(envelope.test_case.map(|case| (case.id, case.pickle_id)));
        if let Some(Started { id, test_case_id, timestamp }) = envelope.test_case_started {
            let pickle =
                self.pickle_of_case.get(&test_case_id).ok_or(Fault::Missing("testCase"))?;
            let window = TimeRange { start: timestamp.into(), end: timestamp.into() };
            self.try_of_start.insert(id, self.tries.len());
            self.tries.push(Try { pickle: pickle.clone(), window, steps: vec![], finished: false });
        }
        let finished = envelope.test_case_finished.is_some();
        if let Some(progress) = envelope.test_case_finished.or(envelope.test_step_finished) {
            let position = self.try_of_start.get(&progress.test_case_started_id);
            let one = &mut self.tries[*position.ok_or(Fault::Missing("testCaseStarted"))?];
            (one.window.end, one.finished) = (progress.timestamp.into(), finished);
            one.steps.extend(progress.test_step_result.map(|result| result.status));
        }
        if let Some(hook) = envelope.test_run_hook_started {
            self.hook_start.get_or_insert(hook.timestamp.into());
        }
        if let Some(hook) = envelope.test_run_hook_finished
            && let Some(start) = self.hook_start.take()
        {
            self.setups.push(TimeRange { start, end: hook.timestamp.into() });
        }
        Ok(())
    }
}
