//! The file, and the ports.

use std::{fs, thread, time::Instant};

use collector::{Collector, Error, Port};
use model::Time;
use opentelemetry_proto::tonic::trace::v1::Span;

use crate::fixture::{Fixture, options, span};

const LINE: &str = r#"{"resourceSpans":[{"scopeSpans":[{"spans":[{"name":"old"}]}]}]}"#;

#[test]
fn appending_mends_the_last_line() {
    let long_torn = format!("{}{}", &LINE[..56], "x".repeat(10_000));
    for (ending, kept, notices) in
        [("", 1, 0), (LINE, 2, 0), (&LINE[..5], 1, 1), (&long_torn, 1, 1), ("\0\0", 1, 1)]
    {
        let fixture =
            Fixture::start(|to| fs::write(&to.file, format!("{LINE}\n{ending}")).unwrap());
        fixture.send(span("new"));
        assert_eq!(fixture.names(), [vec!["old"; kept], vec!["new"]].concat());
        assert_eq!(fixture.collector.notices().len(), notices);
    }
}

#[test]
fn another_file_is_left_as_it_is() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for content in ["test,start,end", "{\"resourceSpans\":[\n]}"] {
        fs::write(&file, content).unwrap();
        assert!(Collector::start(options(file.path())).is_err());
        assert_eq!(fs::read_to_string(&file).unwrap(), content);
    }
}

#[test]
fn two_collectors_share_a_file() {
    let first = Fixture::start(|_| {});
    let second = Fixture::start(|options| options.file.clone_from(&first.file));
    thread::scope(|scope| {
        for fixture in [&first, &second, &first, &second] {
            scope.spawn(|| (0..25).for_each(|_| fixture.send(span(&"n".repeat(20_000)))));
        }
    });
    // As a third one would leave it, killed in the middle of a line.
    fs::write(&first.file, fs::read_to_string(&first.file).unwrap() + &LINE[..30]).unwrap();
    second.send(span("last"));
    assert_eq!(first.spans().len(), 101);
}

#[test]
fn a_port_that_was_asked_for_must_be_free() {
    let first = Fixture::start(|_| {});
    let mut second = options(&first.file);
    second.listen.moved.insert(Port::Zipkin, Some(first.address().port()));
    let error = Collector::start(second).err().unwrap();
    assert!(matches!(error, Error::PortInUse { port: Some(Port::Zipkin), .. }), "{error}");
}

#[test]
fn only_the_runs_own_traces_are_waited_for() {
    let fixture = Fixture::start(|_| {});
    let at = |trace, second: u64| Span {
        trace_id: vec![trace; 16],
        start_time_unix_nano: second * 1_000_000_000,
        ..span("a")
    };
    fixture.collector.watch();
    fixture.send(at(1, 5));
    fixture.collector.expect_until(Time::from_millis(10_000));
    let is_news = |span| {
        let before = Instant::now();
        fixture.send(span);
        fixture.collector.last_arrival().unwrap() >= before
    };
    assert!(is_news(at(1, 12)), "a late call of a trace of the run");
    assert!(is_news(at(2, 9)), "a trace of the run that comes late");
    assert!(!is_news(at(3, 11)), "a probe after the run");
}
