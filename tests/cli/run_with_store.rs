//! `spancov run --traces URL`, with a stand-in for Zipkin's API that gets a run's spans late.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// The test command. The time of its mark, which the file system rounds, is that of its request.
const SUITE: &str = "sleep 0.1; touch ran; sleep 0.1";

/// Serves `answer` for each path and query, and gives the address.
fn store(mut answer: impl FnMut(&url::Url) -> (u16, Value) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = format!("http://{}", listener.local_addr().unwrap());
    let address = base.clone();
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let target = head[0].split(' ').nth(1).unwrap();
            let (status, body) = answer(&format!("{base}{target}").parse().unwrap());
            let _ = write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\n\r\n{body}");
        }
    });
    address
}

/// Zipkin's answer to a search among `requests`, each of which is tagged with its service.
fn found(search: &url::Url, requests: &[(&str, Timestamp)]) -> Value {
    let number = |name: &str| {
        search.query_pairs().find(|(key, _)| key == name).unwrap().1.parse::<i64>().unwrap()
    };
    let range = number("endTs") - number("lookback")..=number("endTs");
    let inside = requests.iter().filter(|(_, start)| range.contains(&start.as_millisecond()));
    let trace = |(service, start): &(&str, Timestamp)| {
        json!([{
            "traceId": format!("{:x}", start.as_microsecond()), "id": "1", "kind": "SERVER",
            "name": format!("get /{service}/7"), "timestamp": start.as_microsecond(),
            "localEndpoint": {"serviceName": service}, "tags": {"test.id": service},
        }])
    };
    inside.map(trace).collect()
}

#[test]
fn the_store_is_asked_until_the_run_has_arrived_and_earlier_spans_do_not_count() {
    let sandbox = Sandbox::example();
    sandbox.write("spancov.toml", "sources.paths = 'services'").write("suite.sh", SUITE);
    let (mark, mut readings) = (sandbox.path("ran"), 0);
    let mut requests = vec![("members", Timestamp::now() - SignedDuration::from_secs(1))];
    let url = store(move |request| match request.path() {
        "/api/v2/services" => {
            // The first two readings after the command find nothing of the run.
            if let Ok(mark) = fs::metadata(&mark) {
                readings += 1;
                if readings == 3 {
                    requests.push(("loans", mark.modified().unwrap().try_into().unwrap()));
                }
            }
            (200, json!(["loans", "members"]))
        }
        "/api/v2/traces" => (200, found(request, &requests)),
        _ => (404, Value::Null),
    });
    let ran = sandbox.run(&format!("run --traces {url} --settle 50ms -o json -- sh suite.sh"));
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert!(!ran.stderr.contains("Listening") && !ran.stderr.contains("warning"), "{}", ran.stderr);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(report["suite"], json!({"covered": 1, "total": 6}));
    assert_eq!((&report["tests"][0]["id"], &report["tests"][1]), (&json!("loans"), &Value::Null));
}

/// A store that has one more request of the last minute each time that it is read, up to `most`.
fn growing_store(sandbox: &Sandbox, most: usize) -> String {
    let now = Timestamp::now();
    sandbox.write(
        "fresh.csv",
        format!("test,start,end\nloans,{},{now}", now - SignedDuration::from_secs(60)),
    );
    let mut requests = Vec::new();
    store(move |request| match request.path() {
        "/api/v2/services" => {
            if requests.len() < most {
                let age = SignedDuration::from_millis(500 - i64::try_from(requests.len()).unwrap());
                requests.push(("loans", now - age));
            }
            (200, json!(["loans"]))
        }
        "/api/v2/traces" => (200, found(request, &requests)),
        _ => (404, Value::Null),
    })
}

#[test]
fn report_waits_for_the_spans_of_tests_that_have_just_ended() {
    let sandbox = Sandbox::example();
    let url = growing_store(&sandbox, 4);
    let report = sandbox.json(&format!("report --traces {url} --tests fresh.csv --settle 2s"));
    assert_eq!(report["spans"]["hits"], 4);
}

#[test]
fn a_store_that_has_not_caught_up_by_the_limit_is_an_error() {
    let sandbox = Sandbox::example();
    let url = growing_store(&sandbox, 400);
    for command in ["report", "doctor"] {
        let ran = sandbox.run(&format!(
            "{command} --traces {url} --tests fresh.csv --settle 1m --settle-limit 1s"
        ));
        let said = ran.stdout + &ran.stderr;
        assert!(ran.status == 2 && said.contains("error[store-not-settled]"), "{said}");
    }
}

#[test]
fn a_store_that_denies_us_is_found_before_the_command_starts() {
    let sandbox = Sandbox::example();
    let url = store(|_| (401, Value::Null));
    let ran = sandbox.write("suite.sh", SUITE).run(&format!("run --traces {url} -- sh suite.sh"));
    assert!(ran.status == 2 && ran.stderr.contains("error[store-denied]"), "{}", ran.stderr);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_signal_reaches_the_command_after_the_store_has_been_read() {
    let sandbox = Sandbox::example();
    let url = store(|request| match request.path() {
        "/api/v2/services" | "/api/v2/traces" => (200, json!([])),
        _ => (404, Value::Null),
    });
    sandbox.write("suite.sh", "kill -TERM $PPID; exec sleep 60");
    let ran = sandbox.run(&format!("run --traces {url} --settle 0 -- sh suite.sh"));
    assert!(ran.status == 3 && ran.stderr.contains("`sh` was interrupted"), "{}", ran.stderr);
}
