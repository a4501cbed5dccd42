//! The lines here follow each server's documented default format.

use model::SpanKind;

use super::*;

/// Describes each request in full, in the order of the lines.
#[derive(Default)]
struct Requests(Vec<String>);

impl SpanSink for Requests {
    fn span(&mut self, span: &Span<'_>) {
        let http = span.http().copied().unwrap_or_default();
        let logged = span.logged.unwrap();
        let path = http.target.unwrap().split('?').next().unwrap();
        let words = [
            Some(format!("{} {} {path}", span.service, http.method.unwrap())),
            http.query.map(|query| format!("?{query}")),
            http.status.map(|status| status.to_string()),
            Some(span.start.unwrap().to_string().replace("2026-03-02T", "")),
            (logged.start_within.as_secs() > 0).then(|| "within a second".to_owned()),
            (span.kind == SpanKind::Client).then(|| format!("to {}", span.peer.unwrap())),
            span.test.map(|test| format!("by {test}")),
            (!logged.shows_tags).then(|| "by anyone".to_owned()),
        ];
        self.0.push(words.into_iter().flatten().collect::<Vec<_>>().join(" "));
    }

    fn tally(&mut self, _: &Span<'_>, _: Duration) {
        unreachable!("a log has no counts");
    }

    fn set_aside(&mut self, reason: Reason) {
        self.0.push(reason.slug().to_owned());
    }

    fn heard_from(&mut self, service: &str) {
        self.0.push(format!("{service} is there"));
    }
}

/// The requests in the log of `orders`, and then the slugs of the findings; or the error.
fn read_log(text: &str) -> Vec<String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    // They seed the fuzzers.
    file.disable_cleanup(std::env::var_os("SPANCOV_KEEP_FIXTURES").is_some());
    std::fs::write(file.path(), text).unwrap();
    let source = Source::AccessLog { service: "orders".into(), path: file.path().into() };
    let mut sinks = [Requests::default()];
    match tracer::read(&[source], &ReadOptions::default(), &mut sinks, &|_| {}) {
        Ok(reading) => {
            let findings =
                reading.warnings.into_iter().chain(reading.notices).map(|finding| finding.code);
            let [Requests(lines)] = sinks;
            lines
                .into_iter()
                .chain(findings.filter(|code| code != "read-from-access-logs"))
                .collect()
        }
        Err(error) => {
            let name = file.path().display().to_string();
            vec![format!("{}: {error}", error.code()).replace(&name, "log")]
        }
    }
}

fn check(line: &str, expected: &str) {
    assert_eq!(read_log(&format!("{line}\n")), [expected], "{line}");
}

const COMMON: &str = r#"::1 - ann [02/Mar/2026:11:00:00 +0100] "GET /a/7?b=c HTTP/1.1" 200 -"#;
const COMMON_READ: &str = "orders GET /a/7 ?b=c 200 10:00:00Z within a second by anyone";

#[test]
fn the_common_log_format_and_its_relatives() {
    check(COMMON, COMMON_READ);
    // Netty's goes through the application's logger.
    check(&format!("10:00:00.5 INFO [  http-epoll-2] AccessLog : {COMMON} 12"), COMMON_READ);
    check(&json!({ "log": format!("{COMMON}\n"), "stream": "stdout" }).to_string(), COMMON_READ);
    let tagged = "orders GET /a/7 ?b=c 200 10:00:00Z within a second by T.é[\"1\"]";
    for ending in [
        r#""http://web/test.id/x" "curl/8 test.id/T.\xC3\xA9[\x221\x22]""#,
        r#""-" "curl/8 test.id/T.%C3%A9%5B%221%22%5D" "10.0.0.1""#,
        r#""curl/8 test.id/T.%C3%A9%5B%221%22%5D""#,
        r#""a\\" "a \"quoted\" word test.id/T.%C3%A9%5B%221%22%5D""#,
        r#""-" "test.id/T.%C3%A9%5B%221%22%5D" 90 0.002 [shop-orders-80] [] 10.0.0.2:80 12 0.002 200 ab"#,
    ] {
        check(&format!("web-1  | {COMMON} {ending}"), tagged);
    }
    check(&format!(r#"{COMMON} "-" "-""#), "orders GET /a/7 ?b=c 200 10:00:00Z within a second");
}

#[test]
fn envoy_and_istio_show_where_a_request_went() {
    let line = |status: &str, upstream: &str| {
        format!(
            r#"[2026-03-02T10:00:00.250Z] "PUT /a HTTP/2" {status} 0 12 3 2 "-" "test.id/T.a" "1f" "orders" {upstream}"#
        )
    };
    let read = |rest: &str| format!("orders PUT /a ? 200 10:00:00.25Z {rest}by T.a");
    check(&line("200 -", r#""10.0.0.2:80""#), &read(""));
    check(&line("404 NR", r#""-""#), "turned-away");
    check(&line("0 DC", r#""10.0.0.2:80""#), "orders PUT /a ? 10:00:00.25Z by T.a");
    let istio = |cluster| {
        let ending =
            format!(r#""10.0.0.2:80" {cluster} 127.0.0.6:41 10.0.0.2:80 10.0.0.1:52 - default"#);
        line(r#"200 - via_upstream - "-""#, &ending)
    };
    check(&istio("inbound|80||"), &read(""));
    check(
        &istio("outbound|80|v2|stock.shop.svc.cluster.local;"),
        &read("to stock.shop.svc.cluster.local "),
    );
}

#[test]
fn json_is_read_by_the_usual_names_of_its_fields() {
    for (line, expected) in [
        (
            r#"{"host":"::1","time":"[02/Mar/2026:10:00:00 +0000]","request":"GET /a HTTP/1.1","statusCode":"200","size":"-"}"#,
            "orders GET /a ? 200 10:00:00Z within a second by anyone",
        ),
        (
            r#"{"time-msec":"1772445600250","method":"GET","path":"/a","query":"?b=c","statusCode":"200","requestHeaders": {"X-Test-Id":"T.a"}}"#,
            "orders GET /a ?b=c 200 10:00:00.25Z by T.a",
        ),
        (
            r#"{"msec":"1772445602.750","request_time":"2.500","request_method":"GET","uri":"/b","request_uri":"/a","status":"200","http_user_agent":"\x22 test.id/T.a"}"#,
            "orders GET /a ? 200 10:00:00.25Z by T.a",
        ),
        (
            r#"web-1 | {"time_iso8601":"2026-03-02T11:00:00+01:00","method":"GET","uri":"/a","status":200,"http_x_test_id":""}"#,
            "orders GET /a 200 10:00:00Z within a second",
        ),
        (
            r#"{"start_time":"2026-03-02T10:00:00.000Z","method":"GET","path":"/a?b","response_code":200,"user_agent":null,"upstream_host":"10.0.0.2:80","upstream_cluster":"outbound|80||stock"}"#,
            "orders GET /a ?b 200 10:00:00Z to stock",
        ),
        (
            r#"{"start_time":"2026-03-02T10:00:00.000Z","method":"GET","path":"/a","response_code":301,"upstream_host":null}"#,
            "turned-away",
        ),
    ] {
        check(line, expected);
        if let Ok(entry) = serde_json::from_str::<Value>(line) {
            assert_eq!(read_log(&format!("{:#}", json!([entry]))), [expected]);
        }
    }
}

#[test]
fn other_output_is_counted_and_what_is_no_request_is_set_aside() {
    let lines = [
        "/docker-entrypoint.sh: Configuration complete; ready for start up",
        r#"2026/03/02 10:00:00 [error] 7#7: *1 failed, request: "GET /a HTTP/1.1", host: "web""#,
        r#"::1 - - [02/Mar/2026:10:00:00 +0000] "\x16\x03\x01" 400 157 "-" "-""#,
        r#"::1 - - [02/Mar/2026:10:00:00 +0000] "-" 400 -"#,
        COMMON,
        "",
    ];
    let expected = ["not-a-request", "not-a-request", COMMON_READ, "log-lines-passed-over"];
    for line_break in ["\n", "\r\n", "\r"] {
        assert_eq!(read_log(&lines.join(line_break)), expected);
    }
}

#[test]
fn a_line_that_is_cut_off_is_never_silently_lost() {
    let whole = format!(r#"{COMMON} "-" "curl/8 test.id/T.a""#);
    let cuts = ["[02/Mar", "/a/7", "HTTP/1.1\"", "\" 20", "test.id/T"];
    for end in cuts.map(|part| whole.find(part).unwrap() + part.len()) {
        let read = read_log(&format!("{COMMON}\n{}", &whole[..end]));
        assert_eq!(read, [COMMON_READ, "torn-last-line"], "{}", &whole[..end]);
    }
    let error = read_log(&format!("{COMMON}\n{}\n{COMMON}\n", &whole[..whole.len() - 3]));
    assert!(error[0].starts_with("broken-traces: log, line 2 "), "{error:?}");
    assert_eq!(read_log(&format!("{COMMON}\n{COMMON}")), [COMMON_READ; 2]);
}

#[test]
fn an_error_names_the_cause_and_no_secret() {
    for (line, cause) in [
        (r#"[2026-03-02 10:00:00] "GET /s3cret HTTP/1.1" 200"#, "--traces-zone"),
        (r#"[s3cret] "GET /s3cret HTTP/1.1" 200"#, "has no time"),
        (r#"{"request":"GET /s3cret HTTP/1.1","status":200}"#, "has no time"),
        (r#"{"request":"GET /s3cret HTTP/1.1" s3cret}"#, "not valid JSON"),
        (r#"{"resourceSpans":[]}"#, "no line of an access log"),
    ] {
        let error = read_log(&format!("{line}\n")).remove(0);
        assert!(error.contains(cause) && !error.contains("s3cret"), "{error}");
    }
}

#[test]
fn an_empty_log_is_that_of_a_service_that_nobody_called() {
    assert_eq!(read_log(""), ["orders is there"]);
}

#[test]
fn a_log_without_a_service_is_told_by_its_content() {
    let expected = ["Server (gateway) GET /a/7?b=c", "read-from-access-logs"];
    assert_eq!(read_text(&format!("{COMMON}\n")), expected);
    // Elastic's spans have the fields of an access log too.
    let bulk = format!("{{\"create\":{{}}}}\n{}\n", super::elastic::transaction(&json!({})));
    assert_eq!(read_text(&bulk), ["Server orders GET /a/7"]);
}
