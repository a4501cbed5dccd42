//! The requests of one run, written as each server logs them, must hit what the run's spans hit.
//!
//! A log holds no calls and no ids, so it has cases of its own in place of those of `main`.

use std::{collections::BTreeMap, fs, sync::LazyLock};

use jiff::Timestamp;
use model::SpanKind;
use serde_json::{Value, json};

use crate::{gzip, report_on_shop, run};

/// A request that a service served.
struct Request {
    start: Timestamp,
    method: String,
    target: String,
    status: String,
    user_agent: String,
}

type Writer = fn(&Request) -> String;

macro_rules! conformance {
    ($($format:ident),* $(,)?) => {$(
        mod $format {
            #[test]
            fn gives_the_hits_of_the_shop_when_rotated_and_packed() {
                super::gives_the_hits_of_the_shop_when_rotated_and_packed(super::$format);
            }

            #[test]
            fn is_never_silently_cut_short() {
                super::is_never_silently_cut_short(super::$format);
            }
        }
    )*};
}

conformance!(tomcat_common, tomcat_json, nginx_combined, nginx_json, envoy, envoy_json);

impl Request {
    fn line(&self) -> String {
        format!("{} {} HTTP/1.1", self.method, self.target)
    }

    fn local_time(&self) -> String {
        self.start.strftime("%d/%b/%Y:%T +0000").to_string()
    }
}

fn tomcat_common(request: &Request) -> String {
    format!("::1 - - [{}] \"{}\" {} -", request.local_time(), request.line(), request.status)
}

fn tomcat_json(request: &Request) -> String {
    let time = format!("[{}]", request.local_time());
    json!({ "time": time, "request": request.line(), "statusCode": request.status }).to_string()
}

fn nginx_combined(request: &Request) -> String {
    format!("{} \"-\" \"{}\"", tomcat_common(request), request.user_agent)
}

fn nginx_json(request: &Request) -> String {
    let fields = json!({
        "time_iso8601": format!("{:.0}", request.start), "request_method": request.method,
        "request_uri": request.target, "status": request.status,
        "http_user_agent": request.user_agent,
    });
    fields.to_string()
}

fn envoy(request: &Request) -> String {
    let Request { start, status, user_agent, .. } = request;
    let line = request.line();
    format!(
        r#"[{start:.3}] "{line}" {status} - 0 9 3 2 "-" "{user_agent}" "1f" "shop" "10.0.0.2:80""#
    )
}

fn envoy_json(request: &Request) -> String {
    let fields = json!({
        "start_time": format!("{:.3}", request.start), "method": request.method,
        "path": request.target, "response_code": request.status.parse::<u16>().unwrap(),
        "user_agent": request.user_agent, "upstream_host": "10.0.0.2:80",
    });
    fields.to_string()
}

/// The lines that each service of the shop would have logged.
fn logs_of_shop(write: Writer) -> BTreeMap<String, Vec<String>> {
    let mut logs = BTreeMap::<_, Vec<_>>::new();
    for span in run::shop().iter().filter(|span| span.kind == SpanKind::Server) {
        let tag = |key| span.tag(&[key]).unwrap_or_default().to_owned();
        let query = span.tag(&["url.query"]).map(|query| format!("?{query}"));
        let request = Request {
            start: Timestamp::from_microsecond(span.start_micros).unwrap(),
            method: tag("http.request.method"),
            target: tag("url.path") + &query.unwrap_or_default(),
            status: tag("http.response.status_code"),
            user_agent: tag("user_agent.original"),
        };
        logs.entry(span.service.clone()).or_default().push(write(&request) + "\n");
    }
    logs
}

/// The hits of each endpoint, whoever made them and however they were answered.
fn hits(traces: &[String]) -> Vec<String> {
    // The shop's own config would limit the count to the times of its tests.
    let config = tempfile::NamedTempFile::new().unwrap();
    let config = config.path().to_str().unwrap();
    let mut arguments = vec!["--config", config, "--count", "any", "--count-untagged", "--traces"];
    arguments.extend(traces.iter().map(String::as_str));
    let line = |miss: &Value| {
        format!("{} {} {} {}", miss["service"], miss["method"], miss["path"], miss["hits"])
    };
    report_on_shop(&arguments)["endpoints"].as_array().unwrap().iter().map(line).collect()
}

fn gives_the_hits_of_the_shop_when_rotated_and_packed(write: Writer) {
    static TRACED: LazyLock<Vec<String>> = LazyLock::new(|| hits(&["traces.jsonl".to_owned()]));
    let root = tempfile::tempdir().unwrap();
    let store = |(service, lines): (String, Vec<String>)| {
        let (folder, (earlier, later)) =
            (root.path().join(&service), lines.split_at(lines.len() / 2));
        let save = |name: &str, bytes: Vec<u8>| fs::write(folder.join(name), bytes).unwrap();
        fs::create_dir(&folder).unwrap();
        save("access.log.2.gz", gzip(earlier.concat().as_bytes()));
        save("access.log.1", later.concat().into_bytes());
        save("access.log", Vec::new());
        format!("{service}={}", folder.display())
    };
    assert_eq!(hits(&logs_of_shop(write).into_iter().map(store).collect::<Vec<_>>()), *TRACED);
}

fn is_never_silently_cut_short(write: Writer) {
    crate::is_never_read_when_cut_short(logs_of_shop(write)["orders"][..3].concat().as_bytes());
}
