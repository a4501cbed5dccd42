use jiff::tz::TimeZone;

use super::*;

#[test]
fn kinds_and_services_are_inferred_where_no_column_has_them() {
    let text = "Exported spans\r\n\r\nTRACE ID;Span ID;ParentID;PodName;Operation Name\r\n\
                a;1;root;web-6f6cfc45b-h5m2n;HTTP GET\r\n;;;;\r\n\
                PodName;OperationName;TraceID;SpanID;ParentID\r\n\
                order-db-0;/a/{id};a;2;1\r\n";
    assert_eq!(
        read_text(text),
        ["Client web GET", "Server order-db /a/{id} < Client web GET", "span-kinds-inferred"]
    );
}

#[test]
fn a_start_is_read_only_where_it_is_certain() {
    let read = |start: &str, zone| {
        let text = format!("span_id\tservice\tkind\thttp_url\tstart\n1\tweb\t2\t/a\t{start}\n");
        read_folder(&[("t", text.as_bytes())], &ReadOptions { zone, ..Default::default() })
            .remove(0)
    };
    for start in [
        "1772445600",
        "1,772,445,600",
        "1772445600000,5",
        "1.772445600000e+18",
        "2026-03-02 10:00:00 UTC",
        "02.03.2026 11:00:00,5 +01:00",
    ] {
        assert_eq!(read(start, None), "Server web /a", "{start}");
    }
    assert_eq!(read("2026-03-02 10:00:00", Some(TimeZone::UTC)), "Server web /a");
    assert!(read("2026-03-02 10:00:00", None).ends_with("give it with --traces-zone"));
    for start in ["1.77245E+18", "17724456", "03/02/2026 10:00:00Z", "2026-03-02 10:00Z"] {
        assert!(read(start, None).starts_with("broken-traces: t, line 2 "), "{start}");
    }
}

#[test]
fn tables_of_other_things_are_passed_over() {
    let files: [(_, &[u8]); 3] = [
        ("logs.csv", b"TraceID,SpanID,PodName,Log\na,1,web,hello\n"),
        ("spans.csv", b"SpanID,Service,Kind,Name\n1,web,server,GET /a\n"),
        ("tests.csv", b"name,start,end,trace_id\nt,1,2,a\n"),
    ];
    let lines = read_folder(&files, &ReadOptions::default());
    assert_eq!(lines, ["Server web GET /a", "trace-files-passed-over"]);
}

#[test]
fn an_open_quote_or_an_unknown_kind_is_refused_at_its_row() {
    let read = |rows: &str| read_text(&format!("span_id,service,kind,name\n{rows}")).remove(0);
    assert_eq!(read("1,web,SPAN_KIND_INTERNAL,\"a\nb\""), "Internal web");
    for (rows, cause) in [
        ("1,web,server,GET /a\n2,web,server,\"GET /b\n3,web,server,GET /c\n", "is never closed"),
        ("1,web,server,GET /a\n2,web,srv,GET /b\n", "producer and consumer"),
    ] {
        let error = read(rows);
        assert!(error.contains("line 3 ") && error.ends_with(cause), "{error}");
    }
}

/// One span as ClickHouse 26.11 printed it, from the exporter's table with maps and with JSON.
#[test]
fn clickhouse_escapes_are_undone() {
    let start = "2026-03-02 10:00:00.001000000|aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa|bbbbbbbbbbbbbbbb|||\
                 GET /a/{id:\\\\d+}|Server|orders";
    let end = r#"900|Error|"open\tquote|[]|[]|[]|[]|[]|[]|[]"#;
    for middle in [
        r#"{'service.name':'orders'}|web||{'url.path':'/a/it\'s"é\\','http':'x'}"#,
        r#"{}|[]|web||{"url":"x","url":{"path":"\\/a\\/it\'s\\"é\\\\"}}|[]"#,
    ] {
        let row = format!("{start}|{middle}|{end}\n").replace('|', "\t");
        let span = r#"Server orders GET /a/{id:\d+} /a/it's"é\"#;
        assert_eq!(read_text(&row.repeat(2)), [span, span, "traces-zone-assumed"]);
        // Over HTTP, an error can follow the first rows.
        let failed = read_text(&format!("{row}Code: 241. DB::Exception: memory limit exceeded\n"));
        assert!(failed[0].starts_with("broken-traces: t.json, line 2 "), "{failed:?}");
    }
}
