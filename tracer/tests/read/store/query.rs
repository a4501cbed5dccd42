//! One suite for every query API, and then the ways in which each says that it fell short.

use model::{Time, TimeRange};

use super::{
    backends::{BACKENDS, Backend, EPOCH_MS, Oap, World, skywalking, tempo},
    *,
};

const HOUR_MS: i64 = 3_600_000;

fn world(starts: impl IntoIterator<Item = i64>, cap: usize) -> World {
    World { starts: starts.into_iter().collect(), cap }
}

fn serve(world: &World, backend: Backend) -> Server {
    let world = world.clone();
    Server::start(move |request| backend(&world, request).unwrap_or_else(|| respond(404, "")))
}

fn first_hour() -> ReadOptions {
    let [start, end] = [EPOCH_MS, EPOCH_MS + HOUR_MS].map(Time::from_millis);
    ReadOptions { range: Some(TimeRange { start, end }), ..ReadOptions::default() }
}

fn read_hour(world: &World, backend: Backend) -> Vec<String> {
    outcome(Source::Url(serve(world, backend).url()), &first_hour())
}

/// The numbers of the traces among `lines`, each as often as it came.
fn numbers(lines: &[String]) -> Vec<usize> {
    let number = |line: &String| line.strip_prefix("Server orders GET /")?.parse().ok();
    let mut numbers: Vec<_> = lines.iter().filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}

#[track_caller]
fn all_give(world: &World, expected: std::ops::Range<usize>) {
    for (name, backend) in BACKENDS {
        let lines = read_hour(world, backend);
        assert_eq!(
            numbers(&lines),
            expected.clone().collect::<Vec<_>>(),
            "{name}: {:?}",
            lines.first()
        );
    }
}

#[test]
fn more_traces_than_our_limit_come_once_each() {
    all_give(&world((0..510).map(|n| n * 7000), usize::MAX), 0..510);
}

#[test]
fn a_lower_cap_of_the_servers_own_loses_nothing() {
    // All lie in a corner of the range, so that many a half is empty and the other cut off.
    all_give(&world((0..40).map(|n| n * 700), 5), 0..40);
}

#[test]
fn traces_at_the_ends_of_the_range_and_of_its_halves_are_read() {
    let starts = [-5000, 0, HOUR_MS / 2 - 1, HOUR_MS / 2, HOUR_MS - 1, HOUR_MS + 5000];
    all_give(&world(starts, 3), 1..5);
}

#[test]
fn a_few_traces_in_one_instant_are_no_error() {
    all_give(&world([1500; 4], usize::MAX), 0..4);
}

#[test]
fn a_burst_of_more_traces_than_our_limit_is_read_whole() {
    let [start, end] = [EPOCH_MS + 1500, EPOCH_MS + 1502].map(Time::from_millis);
    let options = ReadOptions { range: Some(TimeRange { start, end }), ..ReadOptions::default() };
    // One that gives whole traces, and one that lists them.
    for (name, backend) in [BACKENDS[2], BACKENDS[4]] {
        let server = serve(&world([1500; 501], usize::MAX), backend);
        let lines = outcome(Source::Url(server.url()), &options);
        assert_eq!(numbers(&lines).len(), 501, "{name}: {:?}", lines.first());
    }
}

#[test]
fn a_store_that_turns_blank_at_any_point_never_gives_fewer_traces() {
    let world = world((0..12).map(|n| n * 200_000), 5);
    for (name, backend) in BACKENDS {
        let sound = serve(&world, backend);
        outcome(Source::Url(sound.url()), &first_hour());
        let is_search = |request: &Request| {
            request.path.ends_with("/traces")
                || request.path.ends_with("/search")
                || !request.body["variables"]["condition"].is_null()
        };
        let searches = sound.requests().iter().filter(|request| is_search(request)).count();
        for sound_searches in (1..searches).step_by(3) {
            let (world, mut answered) = (world.clone(), 0);
            let server = Server::start(move |request| {
                answered += usize::from(is_search(request));
                let is_blank = is_search(request) && answered > sound_searches;
                let blank = World { cap: 0, ..world.clone() };
                backend(if is_blank { &blank } else { &world }, request)
                    .unwrap_or_else(|| respond(404, ""))
            });
            let lines = outcome(Source::Url(server.url()), &first_hour());
            assert!(
                numbers(&lines).len() == 12 || lines[0].starts_with("partial-answer"),
                "{name}, blank after {sound_searches} searches: {lines:?}"
            );
        }
    }
}

#[test]
fn tempo_is_never_searched_past_its_cutoff() {
    let now = jiff::Timestamp::now().as_millisecond();
    let server = serve(&world([now - EPOCH_MS - 50_000], 9), tempo);
    let [start, end] = [now - 60_000, now + 120_000].map(Time::from_millis);
    let options = ReadOptions { range: Some(TimeRange { start, end }), ..ReadOptions::default() };
    assert_eq!(numbers(&outcome(Source::Url(server.url()), &options)), [0]);
    let cutoff = jiff::Timestamp::now().as_second() - 30;
    for search in server.requests().iter().filter(|request| request.path == "/api/search") {
        assert!(search.query["end"].parse::<i64>().unwrap() <= cutoff, "{search:?}");
    }
}

#[test]
fn a_trace_that_jaeger_has_cut_is_an_error_and_other_warnings_are_not() {
    let in_v1 = |warning| format!(r#""warnings":["{warning}"],"tags":["#);
    let in_v3 = |warning| {
        let value = json!({ "arrayValue": { "values": [{ "stringValue": warning }] } });
        format!(r#""attributes":[{},"#, json!({ "key": "@jaeger@warnings", "value": value }))
    };
    for (warning, expected) in [
        ("trace has more than 1 spans, showing first 1 spans only", "partial-answer"),
        ("clock skew adjustment disabled", "Server orders"),
    ] {
        for (backend, list, marked) in [
            (BACKENDS[0].1, r#""tags":["#, in_v1(warning)),
            (BACKENDS[1].1, r#""attributes":["#, in_v3(warning)),
        ] {
            let server = Server::start(move |request| {
                let reply = backend(&world([1000], 9), request).unwrap_or_else(|| respond(404, ""));
                reply.replace(list, &marked).replace("content-length", "x")
            });
            let lines = outcome(Source::Url(server.url()), &first_hour());
            assert!(lines[0].starts_with(expected), "{lines:?}");
        }
    }
}

#[test]
fn skywalkings_own_counts_prove_sampling_through_either_query() {
    for (counted, is_sampled) in [(2, false), (3, true)] {
        let text = json!([{ "value": counted.to_string() }, { "value": null }]);
        for (field, answer) in [
            ("execExpression", json!({ "results": [{ "values": text }] })),
            ("readMetricsValues", json!({ "values": { "values": [{ "value": counted }] } })),
        ] {
            let server = Server::start(move |request| {
                if request.body["query"].as_str().is_some_and(|query| query.contains(field)) {
                    assert_eq!(request.body["variables"]["duration"]["start"], "2026-03-02 1530");
                    return respond(200, json!({ "data": { field: answer } }));
                }
                skywalking(&world([1000, 2000], 9), request, Oap::Elasticsearch)
                    .unwrap_or_else(|| respond(404, ""))
            });
            let lines = outcome(Source::Url(server.url()), &first_hour());
            assert_eq!(numbers(&lines), [0, 1]);
            assert_eq!(lines.last().unwrap() == "sampled-traces", is_sampled, "{lines:?}");
        }
    }
}

#[test]
fn an_instant_with_more_traces_than_a_search_gives_is_an_error() {
    let crowded = world([1500; 9].into_iter().chain([HOUR_MS - 1; 2]), 5);
    for (name, backend) in BACKENDS {
        let lines = read_hour(&crowded, backend);
        assert!(lines[0].contains("cannot return all traces"), "{name}: {lines:?}");
    }
}

#[test]
fn a_store_with_nothing_in_the_range_says_what_it_holds_nearby() {
    for (name, backend) in BACKENDS {
        let source = Source::Url(serve(&world([3 * HOUR_MS], 9), backend).url());
        let reading = tracer::read(&[source], &first_hour(), &mut [Lines::default()], &|_| {});
        let begins = reading.unwrap().available.map(|held| held.start.millis());
        assert_eq!(begins, Some(EPOCH_MS + 3 * HOUR_MS), "{name}");
    }
}

#[test]
fn without_a_range_the_last_week_is_read_with_a_notice() {
    let now = jiff::Timestamp::now().as_millisecond() - EPOCH_MS;
    let world = world([now - 8 * 24 * HOUR_MS, now - 6 * 24 * HOUR_MS, now], 9);
    let lines = read_url(&serve(&world, BACKENDS[2].1).url());
    assert_eq!(numbers(&lines), [1, 2]);
    assert_eq!(lines[2], "store-range-assumed");
}

#[test]
fn tempos_own_limits_and_its_older_api_are_adapted_to() {
    let lines = read_hour(&world((0..30).map(|n| n * 9000), usize::MAX), |world, request| {
        let number = |key| request.query.get(key).map_or(0, |value| value.parse::<i64>().unwrap());
        if number("limit") > 20 {
            Some(respond(400, "limit 500 exceeds max limit 20"))
        } else if request.path == "/api/search" && number("end") - number("start") > 900 {
            Some(respond(400, "range specified by start and end exceeds 15m0s"))
        } else if request.path.starts_with("/api/v2/") {
            None
        } else {
            let path = request.path.replace("/api/traces/", "/api/v2/traces/");
            let reply = tempo(world, &Request { path, ..request.clone() })?;
            let body: Value =
                serde_json::from_str(reply.split_once("\r\n\r\n")?.1).unwrap_or_default();
            let batches = body["trace"].get("resourceSpans");
            Some(batches.map_or(reply, |batches| respond(200, json!({ "batches": batches }))))
        }
    });
    assert_eq!(numbers(&lines), (0..30).collect::<Vec<_>>(), "{lines:?}");
}

#[test]
fn what_a_backend_calls_incomplete_is_an_error() {
    let cases: [(Backend, &str); 6] = [
        (
            |_, request| match &*request.path {
                "/api/services" => Some(respond(200, json!({ "data": ["orders"] }))),
                _ => Some(respond(200, json!({ "data": [], "errors": [{ "msg": "shard down" }] }))),
            },
            "Jaeger reported an error, \"shard down\"",
        ),
        (
            |world, request| {
                Some(
                    tempo(world, request)?
                        .replace("{\"trace\":{", "{\"status\":1,\"trace\":{")
                        .replace("content-length", "x"),
                )
            },
            "is incomplete",
        ),
        (
            |world, request| tempo(world, request).filter(|_| !request.path.contains("/traces/")),
            "was listed and then not found",
        ),
        (
            |world, request| match &*request.path {
                "/api/search" => Some(respond(200, json!({ "metrics": { "totalJobs": 2 } }))),
                _ => tempo(world, request),
            },
            "cannot return all traces",
        ),
        (
            |world, request| match request.body["variables"].get("traceId") {
                Some(_) => Some(respond(200, json!({ "data": { "queryTrace": { "spans": [] } } }))),
                None => skywalking(world, request, Oap::Elasticsearch),
            },
            "lacks 1 of its segments",
        ),
        (
            |world, request| match request.body["variables"] {
                Value::Null => skywalking(world, request, Oap::BanyanDb),
                _ => skywalking(world, request, Oap::Elasticsearch),
            },
            "its queryTraces failed, \"no such field\"",
        ),
    ];
    for (backend, words) in cases {
        assert_error(&read_hour(&world([1000], 9), backend), "partial-answer", words);
    }
}

#[test]
fn what_an_api_may_be_hiding_is_named() {
    // The tests' hour lies more than three days back, after which Jaeger forgets a service's name.
    assert!(
        read_hour(&world([1000], 9), BACKENDS[0].1).contains(&"jaeger-services-lookback".into())
    );
    let (_, skywalking) =
        BACKENDS.iter().find(|(name, _)| name.to_lowercase().contains("skywalking")).unwrap();
    assert!(read_hour(&world([], 9), *skywalking).contains(&"no-segments".into()));
}
