//! The JSON form of a coverage, as `spancov report -o json` writes it.

use std::collections::BTreeMap;

use super::declare::is_default;
#[allow(clippy::wildcard_imports, reason = "nearly every type is named here")]
use crate::*;

objects! {
    Coverage {
        required "schema" = schema: u32,
        required "suite" = suite: Ratio,
        optional "tagged" = tagged: Option<Ratio>,
        optional "suites" = suites: Vec<SuiteCoverage>,
        defaulted "depth" = depth: Depth,
        optional "reference" = reference: Option<Reference>,
        defaulted "statistics" = statistics: Statistics,
        defaulted "count" = count: Counting,
        optional "tagged_only" = tagged_only: bool,
        optional "count_untagged" = count_untagged: bool,
        optional "kinds" = kinds: Vec<Kind>,
        optional "languages" = languages: Vec<Language>,
        optional "ignored_statuses" = ignored_statuses: Vec<u16>,
        defaulted "coarse" = coarse: bool,
        optional "revision" = revision: Option<String>,
        defaulted "runs" = runs: Vec<Run>,
        required "services" = services: Vec<ServiceCoverage>,
        required "tests" = tests: Vec<TestCoverage>,
        required "endpoints" = endpoints: Vec<EndpointCoverage>,
        defaulted "excluded" = excluded: Vec<Excluded>,
        defaulted "edges" = edges: Vec<Edge>,
        optional "operations" = operations: Vec<OperationCoverage>,
        defaulted "calls" = calls: Vec<Call>,
        optional "broken_calls" = broken_calls: Vec<OpenCall>,
        optional "unknown_calls" = unknown_calls: Vec<OpenCall>,
        optional "ui_calls" = ui_calls: Vec<Call>,
        defaulted "dependencies" = dependencies: Dependencies,
        optional "removal_candidates" = removal_candidates: Vec<Signature>,
        optional "test_next" = test_next: Vec<Suggestion>,
        optional "test_next_left_out" = test_next_left_out: u64,
        optional "cheap_gains" = cheap_gains: Vec<CheapGain>,
        defaulted "unmatched" = unmatched: Vec<Unmatched>,
        optional "unmatched_truncated" = unmatched_truncated: Vec<String>,
        defaulted "unresolved" = unresolved: Vec<Unresolved>,
        optional "excluded_unresolved" = excluded_unresolved: Vec<ExcludedUnresolved>,
        optional "lines" = lines: Option<Lines>,
        optional "failed_gates" = failed_gates: Vec<Warning>,
        defaulted "warnings" = warnings: Vec<Warning>,
        defaulted "notices" = notices: Vec<Warning>,
        defaulted "spans" = spans: SpanAccount,
    }
    Run {
        required "digest" = digest: String,
        optional "suite" = suite: Option<String>,
        optional "period" = period: Option<TimeRange>,
        optional "revision" = revision: Option<String>,
        optional "sample" = sample: Vec<u64>,
    }
    SuiteCoverage {
        required "label" = label: String,
        flattened ratio: Ratio,
        required "only" = only: u64,
    }
    Statistics {
        required "services" = services: Option<Spread>,
        required "tests" = tests: Option<Spread>,
    }
    Spread {
        required "min" = min: Percent,
        required "mean" = mean: Percent,
        required "median" = median: Percent,
        required "max" = max: Percent,
        required "mode" = mode: Percent,
    }
    Ratio {
        required "covered" = covered: u64,
        required "total" = total: u64,
    }
    TimeRange {
        required "start" = start: Time,
        required "end" = end: Time,
    }
    ServiceCoverage {
        flattened service: Service,
        flattened ratio: Ratio,
        defaulted "spans" = spans: u64,
        defaulted "tracing" = tracing: Tracing,
        optional "traced_as" = traced_as: Vec<String>,
        optional "versions" = versions: Vec<VersionCoverage>,
    }
    Edge {
        required "from" = from: String,
        required "to" = to: String,
        optional "declared" = declared: bool,
        defaulted "failure_seen" = failure_seen: Seen,
        optional "failed_in" = failed_in: Vec<TestIndex>,
        optional "kinds" = kinds: Vec<Kind>,
        optional "versions" = versions: Vec<VersionPair>,
        flattened traffic: Traffic,
    }
    TestCoverage {
        required "id" = id: String,
        optional "suite" = suite: Option<String>,
        optional "module" = module: Option<String>,
        optional "origin" = origin: Option<String>,
        optional "selector" = selector: Option<Selector>,
        flattened ratio: Ratio,
        optional "ambiguous" = ambiguous: u64,
        defaulted "status" = status: TestStatus,
        optional "duration_ms" = duration_ms: Option<u64>,
        defaulted "spans" = spans: u64,
        defaulted "attribution" = attribution: Attribution,
        optional "trace" = trace: Option<String>,
        optional "trace_spans" = trace_spans: u64,
    }
    EndpointCoverage {
        flattened endpoint: Endpoint,
        defaulted "covered" = covered: bool,
        optional "tagged" = tagged: bool,
        optional "suites" = suites: Vec<String>,
        optional "flag" = flag: Option<Flag>,
        flattened traffic: Traffic,
        optional "turned_away" = turned_away: Option<TurnedAway>,
        optional "untraceable" = untraceable: bool,
        optional "handlers_ran" = handlers_ran: Vec<Seen>,
        optional "ambiguous_tests" = ambiguous_tests: TestSet,
        optional "ambiguous_hits" = ambiguous_hits: u64,
        optional "shared_hits" = shared_hits: u64,
        optional "inferred_hits" = inferred_hits: u64,
        optional "outside_tests" = outside_tests: u64,
        optional "set_aside" = set_aside: BTreeMap<String, u64>,
        optional "statuses" = statuses: BTreeMap<String, u64>,
        optional "status_classes" = status_classes: Vec<String>,
        optional "declared_statuses" = declared_statuses: BTreeMap<String, Seen>,
        optional "query_parameters" = query_parameters: BTreeMap<String, Seen>,
        optional "hits_without_query" = hits_without_query: u64,
        optional "versions" = versions: Vec<String>,
        optional "reference_hits" = reference_hits: u64,
        optional "callers" = callers: BTreeMap<String, Traffic>,
        optional "traces" = traces: Vec<String>,
    }
    TurnedAway {
        defaulted "requests" = requests: u64,
        defaulted "statuses" = statuses: BTreeMap<String, u64>,
        defaulted "tests" = tests: TestSet,
    }
    Suggestion {
        required "endpoint" = endpoint: usize,
        required "reaches" = reaches: Vec<usize>,
    }
    CheapGain {
        required "endpoint" = endpoint: usize,
        required "behind" = behind: usize,
        optional "test" = test: Option<TestIndex>,
    }
    Excluded {
        flattened endpoint: Endpoint,
        required "reason" = reason: String,
        defaulted "rule" = rule: String,
    }
    ExcludedUnresolved {
        required "item" = item: Unresolved,
        required "reason" = reason: String,
        required "rule" = rule: String,
    }
    Traffic {
        required "hits" = hits: u64,
        optional "errors" = errors: u64,
        optional "without_status" = without_status: u64,
        defaulted "tests" = tests: Vec<TestIndex>,
    }
    Unmatched {
        required "service" = service: String,
        required "method" = method: String,
        required "path" = path: String,
        required "reason" = reason: String,
        required "hits" = hits: u64,
    }
    SpanAccount {
        required "read" = read: u64,
        required "hits" = hits: u64,
        required "set_aside" = set_aside: BTreeMap<String, u64>,
    }
    Dependencies {
        flattened ratio: Ratio,
        defaulted "pairs" = pairs: Vec<Dependency>,
    }
    Dependency {
        required "from" = from: String,
        required "to" = to: String,
        flattened address: Address,
        optional "covered" = covered: bool,
        flattened traffic: Traffic,
    }
    Depth {
        defaulted "services" = services: Ratio,
        defaulted "handlers" = handlers: Ratio,
        defaulted "statuses" = statuses: Tally,
        defaulted "parameters" = parameters: Tally,
        defaulted "failures" = failures: Tally,
        defaulted "version_pairs" = version_pairs: Ratio,
        defaulted "upgrade" = upgrade: Option<Ratio>,
        defaulted "unchecked_after_upgrade" = unchecked_after_upgrade: Vec<Signature>,
    }
    Tally {
        defaulted "known" = known: Option<Ratio>,
        defaulted "unknown" = unknown: u64,
    }
    VersionCoverage {
        required "version" = version: String,
        flattened ratio: Ratio,
    }
    VersionPair {
        required "from" = from: String,
        required "to" = to: String,
        required "hits" = hits: u64,
    }
    Reference {
        defaulted "bound" = bound: Ratio,
        defaulted "reached" = reached: Ratio,
        defaulted "traffic" = traffic: Ratio,
        defaulted "gaps" = gaps: Vec<ReferenceGap>,
        defaulted "runs" = runs: Vec<ReferenceRun>,
    }
    ReferenceGap {
        flattened endpoint: Signature,
        required "hits" = hits: u64,
    }
    ReferenceRun {
        defaulted "name" = name: String,
        defaulted "reached" = reached: u64,
        defaulted "so_far" = so_far: u64,
        optional "hits" = hits: u64,
    }
    OperationCoverage {
        flattened operation: Operation,
        defaulted "covered" = covered: bool,
        optional "expected" = expected: bool,
        optional "reference_hits" = reference_hits: u64,
        flattened traffic: Traffic,
    }
    Operation {
        required "service" = service: String,
        required "system" = system: String,
        required "resource" = resource: String,
        required "verb" = verb: String,
    }
    Lines {
        flattened ratio: Ratio,
        required "services" = services: Vec<ServiceLines>,
        optional "tests" = tests: Vec<TestLines>,
        optional "reset" = reset: bool,
    }
    ServiceLines {
        required "name" = name: String,
        flattened ratio: Ratio,
        defaulted "extent" = extent: Extent,
        optional "before" = before: Option<u64>,
        optional "gained" = gained: Option<u64>,
        defaulted "dependencies" = dependencies: u64,
        defaulted "code" = code: LineSet,
        defaulted "ran" = ran: LineSet,
        optional "added" = added: Option<LineSet>,
        optional "endpoints" = endpoints: Vec<EndpointLines>,
    }
    EndpointLines {
        flattened address: Address,
        required "handler" = handler: Stretch,
        optional "callees" = callees: Option<Stretch>,
    }
    Stretch {
        flattened ratio: Ratio,
        defaulted "code" = code: LineSet,
    }
    TestLines {
        required "id" = id: String,
        required "lines" = lines: BTreeMap<String, u64>,
    }
}

words! {
    Counting { "any" = Any, "handled" = Handled, "success" = Success }
    Tracing {
        "no-traces-seen" = NoTracesSeen,
        "not-called" = NotCalled,
        "inferred" = Inferred,
        "not-deployed" = NotDeployed,
        #[serde(other)] "traced" = Traced,
    }
    Attribution {
        "none" = None,
        "inferred-window" = InferredWindow,
        "window" = Window,
        "tag" = Tag,
    }
    TestStatus {
        "passed" = Passed,
        "failed" = Failed,
        "skipped" = Skipped,
        #[serde(other)] "unknown" = Unknown,
    }
    MavenPlugin {
        "surefire" = Surefire,
        "failsafe" = Failsafe,
        #[serde(other)] "unknown" = Unknown,
    }
    Flag { "turned-away" = TurnedAway, "denied-only" = DeniedOnly, "error-only" = ErrorOnly }
    Seen { "yes" = Yes, "no" = No, #[serde(other)] "unknown" = Unknown }
    Extent { "whole" = Whole, "partial" = Partial, #[serde(other)] "unknown" = Unknown }
}

mirror! {
    Selector,
    #[serde(tag = "kind", rename_all = "kebab-case")]
    enum Stored {
        Jvm {
            class: String,
            #[serde(default, skip_serializing_if = "is_default")]
            method: Option<String>,
            #[serde(default, skip_serializing_if = "is_default")]
            rows: bool,
            #[serde(default, skip_serializing_if = "is_default")]
            plugin: MavenPlugin,
        },
        Cucumber {
            name: String,
            #[serde(default, skip_serializing_if = "is_default")]
            feature: Option<String>,
            #[serde(default, skip_serializing_if = "is_default")]
            class: Option<String>,
            #[serde(default, skip_serializing_if = "is_default")]
            plugin: MavenPlugin,
        },
        Pytest { node: String },
        Playwright { file: String, titles: Vec<String> },
        #[serde(other)]
        Unknown,
    }
}
