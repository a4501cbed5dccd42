//! The part `stores`: whichever way the same traffic is stored, the report is the same.

pub(super) mod conformance;
pub(super) mod elasticsearch;
mod oap;
mod prepper;
mod recording;
mod streams;

use anyhow::{Result, ensure};
use jiff::SignedDuration;
use jiff::tz::{self, TimeZone};

use self::oap::{Layout, Oap};
use super::step;
use crate::in_repository;
use crate::scratch::Scratch;
use crate::servers::{JaegerCollector, Node};
use crate::spancov::{Report, Spancov};
use crate::traffic::{self, Trace, jaeger, zipkin};

/// The most that one search returns. Every layout must hold more, or paging goes untested.
const RESULT_WINDOW: usize = 10_000;

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    check(spancov, scratch, step("OpenSearch starts", || Node::opensearch(scratch))?)
}

pub(super) fn on_opensearch_3(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    check(spancov, scratch, step("OpenSearch 3 starts", || Node::opensearch_3(scratch))?)
}

fn check(spancov: &Spancov, scratch: &Scratch, store: Node) -> Result<()> {
    let case = Case {
        spancov,
        scratch,
        sources: in_repository(traffic::SOURCES).display().to_string(),
        tests: scratch.write("tests.csv", &traffic::tests_csv(SignedDuration::ZERO))?,
        traces: traffic::during_suite(),
        url: store.http.url(),
    };
    let from_file = step("a Jaeger export gives the figures", || case.report_from_file())?;
    step("an empty store is an error", || {
        case.refuses(&case.tests, "no-known-index", &[&case.url])
    })?;
    check_jaeger(&case, &store, &from_file)?;
    check_skywalking(&case, &store)?;
    drop(store);
    step("a stopped store is an error", || {
        case.refuses(&case.tests, "store-unreachable", &[&case.url])
    })
}

fn check_jaeger(case: &Case<'_>, store: &Node, from_file: &Report) -> Result<()> {
    let collect = |flags: &[&str]| {
        let collector = JaegerCollector::start(case.scratch, store, flags)?;
        collector.send(&zipkin::spans(&case.traces))?;
        collector.send(&zipkin::spans(&[traffic::days_later()]))?;
        needs_paging(store, "*jaeger-span-*")
    };
    step("Jaeger with nested tags equals the export", || {
        collect(&[])?;
        case.report_from(store, &[])?.equals(from_file, &[])
    })?;
    step("tests in another time range are an error", || {
        let month_earlier = traffic::tests_csv(SignedDuration::from_hours(-30 * 24));
        let tests = case.scratch.write("earlier.csv", &month_earlier)?;
        case.refuses(&tests, "no-spans-in-tests", &["2026-04-11", "2026-05-11"])?;
        no_open_scroll(store)
    })?;
    step("Ctrl-C during a read leaves no scroll open", || {
        let inputs = ["--source", &case.sources, "--traces", &case.url, "--settle", "0"];
        case.spancov.interrupt(&inputs, || Ok(store.open_scrolls()? > 0))?;
        no_open_scroll(store)
    })?;
    step("a second prefix is an error until one is named", || {
        collect(&["--es.tags-as-fields.all=true", "--es.index-prefix=staging"])?;
        case.refuses(&case.tests, "several-index-prefixes", &["jaeger, staging", "--index-prefix"])
    })?;
    step("Jaeger with tags as fields and an index prefix equals the export", || {
        case.report_from(store, &["--index-prefix", "staging"])?.equals(from_file, &[])
    })?;
    store.delete("staging-*")?;
    step("a store that has dropped its oldest index gives a warning", || {
        store.delete("jaeger-span-2026-05-11")?;
        let inputs = ["--source", &case.sources, "--tests", &case.tests, "--traces", &case.url];
        let report = case.spancov.report(&inputs)?;
        let warnings = report.0["warnings"].to_string();
        ensure!(warnings.contains("traces-expired"), "its warnings are {warnings}");
        Ok(())
    })?;
    store.delete("jaeger-*")
}

fn check_skywalking(case: &Case<'_>, store: &Node) -> Result<()> {
    let zone = TimeZone::fixed(tz::offset(8));
    let old = Oap { store, layout: Layout::Separate, zone: zone.clone() };
    step("SkyWalking's own relation index, in a zone that a flag names", || {
        old.write_metrics(&case.traces)?;
        needs_paging(store, "sw_endpoint_relation_server_side")?;
        is_coarse(&case.report_from(store, &["--traces-zone", "+08:00"])?, true)
    })?;
    store.delete("sw_*")?;

    let new = Oap { store, layout: Layout::Merged, zone };
    // Segments expire before metrics do, so a store may hold only later ones.
    step("SkyWalking's merged metrics, in a zone that a later segment reveals", || {
        new.write_metrics(&case.traces)?;
        new.write_segments(&[traffic::days_later()])?;
        is_coarse(&case.report_from(store, &[])?, true)
    })?;
    step("a segment in the margin around the tests does not hide the metrics", || {
        is_coarse(&case.report_from(store, &["--margin", "720h"])?, true)
    })?;
    step("SkyWalking's segments count, and the metrics beside them do not", || {
        new.write_segments(&case.traces)?;
        needs_paging(store, "sw_segment")?;
        let report = case.report_from(store, &[])?;
        is_coarse(&report, false)?;
        let sent = case.traces.iter().flat_map(Trace::spans).count();
        let read = &report.0["spans"]["read"];
        ensure!(*read == sent, "{read} spans were read, not {sent}");
        Ok(())
    })
}

/// The inputs that every check shares.
struct Case<'a> {
    spancov: &'a Spancov,
    scratch: &'a Scratch,
    sources: String,
    tests: String,
    traces: Vec<Trace>,
    url: String,
}

impl Case<'_> {
    fn report_from_file(&self) -> Result<Report> {
        let export =
            self.scratch.write("traces.json", &jaeger::export(&self.traces).to_string())?;
        self.report(&export, &[])
    }

    fn report_from(&self, store: &Node, flags: &[&str]) -> Result<Report> {
        let report = self.report(&self.url, flags)?;
        no_open_scroll(store)?;
        Ok(report)
    }

    /// A report that has the figures that arithmetic gives.
    fn report(&self, traces: &str, flags: &[&str]) -> Result<Report> {
        let inputs = ["--source", &self.sources, "--tests", &self.tests, "--traces", traces];
        let mut report = self.spancov.report(&[&inputs, flags].concat())?;
        if report.0["coarse"] == true {
            let warning =
                report.0["warnings"].as_array_mut().and_then(Vec::pop).unwrap_or_default();
            ensure!(warning["code"] == "coarse-traces", "its last warning is {warning}");
        }
        report.has_figures(&traffic::figures())?;
        Ok(report)
    }

    fn refuses(&self, tests: &str, code: &str, facts: &[&str]) -> Result<()> {
        let inputs = ["--source", &self.sources, "--tests", tests, "--traces", &self.url];
        self.spancov.refuses(&inputs, code, facts)
    }
}

fn needs_paging(store: &Node, indices: &str) -> Result<()> {
    let count = store.count(indices)?;
    ensure!(count > RESULT_WINDOW, "{indices} holds only {count} documents");
    Ok(())
}

fn no_open_scroll(store: &Node) -> Result<()> {
    let open = store.open_scrolls()?;
    ensure!(open == 0, "{open} scrolls were left open");
    Ok(())
}

fn is_coarse(report: &Report, expected: bool) -> Result<()> {
    ensure!(report.0["coarse"] == expected, "the report's `coarse` is not {expected}");
    Ok(())
}
