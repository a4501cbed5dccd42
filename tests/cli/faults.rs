//! `spancov faults`. The command exits as the test tells it to, while the test plays the caller.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    thread,
};

use serde_json::{Value, json};

use crate::{listening::Listening, sandbox::Sandbox};

const BOOK: &str = r#"{"isbn":"7","borrower":1}"#;

/// `loans` calls two endpoints of `catalog`, and has seen one of them fail.
fn example() -> Sandbox {
    let test = |id, status, millis| json!({"id": id, "covered": 0, "total": 0, "status": status, "duration_ms": millis});
    let endpoint = |path, errors| {
        let callers = json!({"loans": {"hits": 3, "errors": errors, "tests": [0, 1, 2]}});
        json!({"service": "catalog", "method": "GET", "path": path, "hits": 3, "tests": [0, 1, 2], "callers": callers})
    };
    let service = |name, base| json!({"name": name, "base_path": base, "covered": 0, "total": 0});
    let coverage = json!({
        "schema": 1, "suite": {"covered": 2, "total": 2},
        "services": [service("catalog", "/catalog"), service("loans", "")],
        "tests": [test("broken", "failed", 10), test("quick; $(one)", "passed", 1500), test("slow", "passed", 9000)],
        "endpoints": [endpoint("/books/{isbn}", 0), endpoint("/books/new", 1)],
    });
    let sandbox = Sandbox::example();
    sandbox.write("coverage.json", coverage.to_string()).write("spancov.toml", "run.settle = 0");
    sandbox.write("one.sh", r#"echo "started $1"; read -r status; exit "$status""#);
    sandbox
}

/// A catalog that answers every request with a book, and repeats its first line in a header.
fn upstream() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let headers = format!(
                "X-Asked: {}\r\nContent-Type: application/json\r\nContent-Length: {}",
                head[0],
                BOOK.len()
            );
            write!(stream, "HTTP/1.1 200 OK\r\n{headers}\r\n\r\n{BOOK}").unwrap();
        }
    });
    url
}

struct Run {
    spancov: Listening,
    proxy: String,
}

impl Run {
    fn start(sandbox: &Sandbox, options: &str) -> Self {
        Self::through(sandbox, "loans:catalog", &upstream(), options)
    }

    fn through(sandbox: &Sandbox, pair: &str, url: &str, options: &str) -> Self {
        let upstream = format!("--upstream {pair}=0={url}");
        let line = format!(
            "faults run coverage.json {upstream} {options} --listen 127.0.0.1:0 -o json -- sh one.sh {{test}}"
        );
        let mut spancov = Listening::start(&mut sandbox.command(&line));
        let proxy =
            spancov.wait_for(&format!("Proxy for {pair} on ")).split(',').next().unwrap().into();
        Self { spancov, proxy }
    }

    /// Plays one run of the test: asks for `path`, ends with `status`, and gives the whole answer.
    fn play(&mut self, path: &str, status: u8) -> String {
        assert_eq!(self.spancov.wait_for("started "), "quick; $(one)");
        let answer = self.get(path);
        self.spancov.type_line(&status.to_string());
        answer
    }

    fn get(&self, path: &str) -> String {
        let mut stream = TcpStream::connect(&self.proxy).unwrap();
        write!(stream, "GET /catalog{path} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n")
            .unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    /// Each trial's outcome and how often it fired. The output must hold the messages `slugs`.
    fn finish(self, status: i32, slugs: &[&str]) -> Value {
        let ran = self.spancov.finish();
        assert_eq!(ran.status, status, "{}", ran.stderr);
        for slug in slugs {
            assert!(ran.stderr.contains(slug) || ran.stdout.contains(slug), "{}", ran.stderr);
        }
        assert!(self.proxy.starts_with("127.0.0.1:"));
        let faults: Value = serde_json::from_str(&ran.stdout).unwrap();
        let trials = faults["calls"][0]["trials"].as_array().into_iter().flatten();
        trials.map(|trial| json!([trial["outcome"], trial["fired"]])).collect()
    }
}

#[test]
fn the_list_names_the_quickest_test_that_passes() {
    let sandbox = example();
    let faults = sandbox.json("faults coverage.json");
    assert_eq!(faults["seen_failing"], json!({"covered": 1, "total": 2}));
    let call = json!({"from": "loans", "to": "catalog", "kind": "http", "method": "GET", "path": "/books/{isbn}", "hits": 3, "test": "quick; $(one)", "duration_ms": 1500});
    assert_eq!(faults["calls"], json!([call]));
    let text = sandbox.run("faults coverage.json").stdout;
    assert!(
        text.contains("loans → catalog GET /books/{isbn}     3  quick; $(one)  1.5 s"),
        "{text}"
    );
}

#[test]
fn each_fault_strikes_its_one_call_between_clean_runs() {
    let sandbox = example();
    let faults = "--fault down --fault status=500 --fault field=borrower --fault field=absent --fault slow=10ms";
    let mut run = Run::start(&sandbox, &format!("{faults} --fail-on-unnoticed"));
    let mut under_fault = |status| {
        let clean = run.play("/books/7?a=%20", 0);
        assert!(
            clean.contains("GET /catalog/books/7?a=%20 HTTP") && clean.ends_with(BOOK),
            "{clean}"
        );
        run.spancov.wait_for("started ");
        assert!(run.get("/books/new").ends_with(BOOK));
        let answer = run.get("/books/7");
        run.spancov.type_line(status);
        answer
    };
    assert_eq!(under_fault("1"), "");
    assert!(under_fault("1").starts_with("HTTP/1.1 500"));
    assert!(under_fault("0").ends_with(r#"{"borrower":null,"isbn":"7"}"#));
    assert!(under_fault("1").ends_with(BOOK));
    assert!(under_fault("0").ends_with(BOOK));
    let outcomes = json!([
        ["noticed", 1],
        ["noticed", 1],
        ["unnoticed", 1],
        ["never-fired", 0],
        ["unnoticed", 1]
    ]);
    assert_eq!(run.finish(1, &["unnoticed-faults", "statuses-unknown"]), outcomes);
}

#[test]
fn a_test_that_fails_anyway_or_avoids_the_proxy_notices_nothing() {
    for (path, status, outcome) in [("/books/7", 1, "fails-anyway"), ("/other", 0, "never-fired")] {
        let sandbox = example();
        let mut run = Run::start(&sandbox, "--fault down");
        run.play(path, status);
        assert_eq!(run.finish(2, &["no-fault-fired"]), json!([[outcome, 0]]));
    }
}

#[test]
fn a_second_caller_and_an_upstream_that_fails_by_itself_are_named() {
    let sandbox = example();
    let second_caller = r#""callers":{"members":{"hits":1,"errors":1,"tests":[]},"#;
    sandbox.edit("coverage.json", |text| text.replace(r#""callers":{"#, second_caller));
    let hangs_up = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", hangs_up.local_addr().unwrap());
    thread::spawn(move || hangs_up.incoming().for_each(drop));
    let mut run = Run::through(&sandbox, "catalog", &url, "--fault down");
    run.play("/books/7", 0);
    run.play("/books/7", 1);
    assert_eq!(run.finish(0, &["shared-proxy", "upstream-down"]), json!([["noticed", 1]]));
}

#[test]
fn an_interrupted_trial_is_not_taken_for_noticing() {
    let sandbox = example();
    let mut run = Run::start(&sandbox, "--fault down");
    run.play("/books/7", 0);
    run.spancov.wait_for("started ");
    assert_eq!(run.get("/books/7"), "");
    run.spancov.signal("TERM");
    assert_eq!(run.finish(3, &["interrupted"]), json!([]));
}

#[test]
fn a_slip_is_refused_before_any_test_runs() {
    let sandbox = example();
    for (options, cause) in [
        ("", "error[no-upstreams]"),
        ("--upstream catalogue=0=http://127.0.0.1:1", "did you mean `catalog`?"),
        ("--upstream catalog=0=http://127.0.0.1:1/books", "and no more"),
        ("--upstream catalog=http://127.0.0.1:1", "a port and a URL"),
        ("--fault status=200", "400 to 599"),
    ] {
        let ran = sandbox
            .run(&format!("faults run coverage.json --listen 127.0.0.1:0 {options} -- true"));
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{options}: {}", ran.stderr);
    }
}
