//! The JSON forms of the answers of `diff`, `render` on several files, `minimize`, `impact` and
//! `faults`.

use std::collections::BTreeMap;

use super::declare::is_default;
#[allow(clippy::wildcard_imports, reason = "nearly every type is named here")]
use crate::*;

objects! {
    Diff {
        required "schema" = schema: u32,
        required "old" = old: Option<Ratio>,
        required "new" = new: Option<Ratio>,
        required "old_summary" = old_summary: SideSummary,
        required "new_summary" = new_summary: SideSummary,
        required "services" = services: Vec<ServiceChange>,
        required "newly_covered" = newly_covered: Vec<ListedEndpoint>,
        required "newly_uncovered" = newly_uncovered: Vec<ListedEndpoint>,
        required "added" = added: Vec<ListedEndpoint>,
        required "removed" = removed: Vec<ListedEndpoint>,
        required "newly_excluded" = newly_excluded: Vec<ListedEndpoint>,
        required "warnings" = warnings: Vec<Warning>,
        optional "notices" = notices: Vec<Warning>,
    }
    SideSummary {
        optional "count" = count: Option<Counting>,
        required "tests" = tests: u64,
        required "failed_tests" = failed_tests: u64,
        flattened doubt: Doubt,
    }
    ServiceChange {
        required "name" = name: String,
        required "old" = old: Ratio,
        required "new" = new: Ratio,
    }
    ListedEndpoint {
        required "service" = service: String,
        flattened address: Address,
        optional "file" = file: Option<String>,
        optional "line" = line: Option<u32>,
        optional "covered" = covered: Option<bool>,
        optional "flag" = flag: Option<Flag>,
        optional "former_tests" = former_tests: Vec<FormerTest>,
    }
    FormerTest {
        required "name" = name: String,
        required "status_now" = status_now: Option<TestStatus>,
    }
    Doubt {
        required "unresolved" = unresolved: u64,
        optional "bias" = bias: Option<Bias>,
    }
    Trend {
        required "schema" = schema: u32,
        required "runs" = runs: Vec<TrendPoint>,
        required "flickering_endpoints" = flickering_endpoints: Vec<FlickeringEndpoint>,
        required "flickering_tests" = flickering_tests: Vec<FlickeringTest>,
        required "warnings" = warnings: Vec<Warning>,
    }
    TrendPoint {
        required "name" = name: String,
        required "time" = time: Option<Time>,
        required "revision" = revision: Option<String>,
        flattened ratio: Ratio,
    }
    FlickeringEndpoint {
        flattened endpoint: ListedEndpoint,
        required "runs" = runs: Ratio,
    }
    FlickeringTest {
        required "test" = test: String,
        required "endpoints" = endpoints: Vec<String>,
    }
    Selection {
        required "schema" = schema: u32,
        required "by" = by: Cost,
        required "tests" = tests: Vec<SelectedTest>,
        required "out_of" = out_of: u64,
        required "cost" = cost: u64,
        required "suite_cost" = suite_cost: u64,
        required "lower_bound" = lower_bound: Option<u64>,
        required "covered" = covered: u64,
        required "unsound" = unsound: u64,
        required "warnings" = warnings: Vec<Warning>,
        unstored filter: TestFilter,
    }
    SelectedTest {
        required "id" = id: String,
        optional "suite" = suite: Option<String>,
        optional "module" = module: Option<String>,
        optional "selector" = selector: Option<Selector>,
        unstored position: usize,
        optional "duration_ms" = duration_ms: Option<u64>,
        required "adds" = adds: u64,
    }
    Impact {
        required "schema" = schema: u32,
        required "base" = base: String,
        required "everything" = everything: bool,
        required "tests" = tests: Vec<ChosenTest>,
        required "total_tests" = total_tests: usize,
        required "test_files" = test_files: Vec<String>,
        required "changes" = changes: Vec<Change>,
        required "endpoints" = endpoints: Vec<AffectedEndpoint>,
        required "gap" = gap: Vec<Signature>,
        required "warnings" = warnings: Vec<Warning>,
        required "notices" = notices: Vec<Warning>,
        unstored filter: TestFilter,
    }
    ChosenTest {
        required "id" = id: String,
        optional "suite" = suite: Option<String>,
        optional "selector" = selector: Option<Selector>,
        unstored position: usize,
        required "reason" = reason: String,
    }
    Change {
        required "file" = file: String,
        optional "earlier" = earlier: bool,
        optional "endpoints" = endpoints: Vec<Signature>,
        optional "services" = services: Vec<String>,
        optional "everything" = everything: bool,
        required "reason" = reason: String,
    }
    AffectedEndpoint {
        flattened endpoint: Signature,
        required "reason" = reason: String,
    }
    Faults {
        required "schema" = schema: u32,
        required "seen_failing" = seen_failing: Ratio,
        required "calls" = calls: Vec<UnfailedCall>,
        optional "lines" = lines: Vec<LineGain>,
        defaulted "warnings" = warnings: Vec<Warning>,
        defaulted "notices" = notices: Vec<Warning>,
    }
    UnfailedCall {
        required "from" = from: String,
        required "to" = to: String,
        flattened address: Address,
        required "hits" = hits: u64,
        optional "test" = test: Option<String>,
        optional "duration_ms" = duration_ms: Option<u64>,
        optional "trials" = trials: Vec<Trial>,
    }
    Trial {
        required "fault" = fault: String,
        required "outcome" = outcome: TrialOutcome,
        required "fired" = fired: u64,
        optional "new_statuses" = new_statuses: Option<Vec<Answer>>,
        optional "new_lines" = new_lines: BTreeMap<String, LineSet>,
    }
    Answer {
        flattened endpoint: Signature,
        required "status" = status: String,
    }
    LineGain {
        required "service" = service: String,
        required "extent" = extent: Extent,
        required "before" = before: Ratio,
        required "after" = after: Ratio,
    }
}

words! {
    Cost { "count" = Count, "time" = Time }
    TrialOutcome {
        "noticed" = Noticed,
        "unnoticed" = Unnoticed,
        "never-fired" = NeverFired,
        "fails-anyway" = FailsAnyway,
    }
}
