//! The report of a measurement.

use std::{
    cmp::Reverse,
    io::{self, Write},
};

use model::{Coverage, Reason, ServiceCoverage, SpanAccount, Statistics, SuiteCoverage, Tracing};

use super::{
    dependencies, endpoints, lines,
    page::{LONG, Page, SHORT},
    sheet,
    table::{self, BOLD, Cell, DIM, DOUBTFUL},
    tests_run,
};
use crate::{
    Options, caveats,
    sheet::{Sheet, depth},
    words::{counted, grouped, percent, service_notes},
};

/// The metrics that have a line of their own at the end.
const TOTALS: [&str; 3] = ["dependencies", "tagged", "lines"];

pub(crate) fn write(coverage: &Coverage, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let page = &mut Page { options, out };
    services(page, &coverage.services)?;
    tests_run::write(page, &coverage.tests)?;
    suites(page, &coverage.suites)?;
    statistics(page, &coverage.statistics)?;
    endpoints::gaps(page, coverage)?;
    dependencies::measured(page, coverage)?;
    let mut below = Sheet::default();
    depth::gaps(&mut below, coverage);
    depth::measures(&mut below, coverage, &TOTALS);
    sheet::tables(page, &below, SHORT)?;
    lines::write(page, coverage)?;
    endpoints::excluded(page, coverage)?;
    endpoints::unresolved(page, &coverage.unresolved)?;
    endpoints::unmatched(page, coverage)?;
    spans(page, &coverage.spans)?;
    page.findings(&coverage.notices, &coverage.warnings)?;
    dependencies::total(page, coverage)?;
    total(coverage, page.out)
}

fn services(page: &mut Page<'_>, services: &[ServiceCoverage]) -> io::Result<()> {
    let header = vec![Cell::left("Service"), Cell::right("Covered"), Cell::right("Coverage")];
    let rows = services.iter().map(|service| {
        let [counts, percent, bar] = Cell::figures(service.ratio);
        // An empty bar would claim a measurement where there was nothing to measure.
        let silent = service.tracing == Tracing::NoTracesSeen && service.ratio.total > 0;
        let (bar, style) = if silent { (Cell::default(), DOUBTFUL) } else { (bar, DIM) };
        let notes = Cell::left(service_notes(service).join(", ")).styled(style);
        vec![Cell::left(&service.service.name), counts, percent, bar, notes]
    });
    page.table(header, rows.collect(), LONG)
}

fn suites(page: &mut Page<'_>, suites: &[SuiteCoverage]) -> io::Result<()> {
    let header = vec![Cell::left("Suite"), Cell::right("Covered"), Cell::right("Coverage")];
    let rows = suites.iter().map(|suite| {
        let [counts, percent, bar] = Cell::figures(suite.ratio);
        let only = Cell::left(format!("{} by this suite alone", suite.only)).styled(DIM);
        vec![Cell::left(&suite.label), counts, percent, bar, only]
    });
    page.table(header, rows.filter(|_| suites.len() > 1).collect(), LONG)
}

fn statistics(page: &mut Page<'_>, statistics: &Statistics) -> io::Result<()> {
    let labelled = |label, cells: [Cell; 5]| [Cell::left(label)].into_iter().chain(cells).collect();
    let header = labelled("Spread", ["Min", "Mean", "Median", "Max", "Mode"].map(Cell::right));
    let spreads = [("services", &statistics.services), ("tests", &statistics.tests)];
    let rows = spreads.into_iter().filter_map(|(label, spread)| {
        let spread = spread.as_ref()?;
        let figures = [spread.min, spread.mean, spread.median, spread.max, spread.mode];
        Some(labelled(label, figures.map(|figure| Cell::right(figure.to_string()))))
    });
    page.table(header, rows.collect(), LONG)
}

fn spans(page: &mut Page<'_>, spans: &SpanAccount) -> io::Result<()> {
    let row = |count, name: &str, meaning: &str| {
        vec![Cell::right(grouped(count)), Cell::left(name), Cell::left(meaning).styled(DIM)]
    };
    let mut set_aside: Vec<_> = spans.set_aside.iter().filter(|(_, count)| **count > 0).collect();
    set_aside.sort_by_key(|(_, count)| Reverse(**count));
    let mut rows = vec![row(spans.hits, "hits", "requests that reached an endpoint")];
    rows.extend(set_aside.into_iter().map(|(slug, &count)| {
        let meaning = Reason::meaning(slug).unwrap_or("for a reason that this version lacks");
        row(count, slug, &format!("set aside: {meaning}"))
    }));
    page.title("Spans read", spans.read)?;
    table::write(&rows, 2, page.out)?;
    writeln!(page.out)
}

fn total(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    for sentence in caveats::counting(coverage) {
        writeln!(out, "{sentence}")?;
    }
    for sentence in
        caveats::inferred(coverage).into_iter().chain(caveats::untagged_by_name(coverage))
    {
        writeln!(out, "{sentence}")?;
    }
    if let Some(tagged) = coverage.tagged.filter(|_| !coverage.tagged_only) {
        writeln!(out, "By tagged requests alone: {} ({tagged} endpoints)", percent(tagged))?;
    }
    lines::total(coverage, out)?;
    let suite = coverage.suite;
    match suite.percent() {
        Some(percent) => {
            write!(out, "{BOLD}Suite coverage: {percent}{BOLD:#} ({suite} endpoints)")?;
        }
        None => write!(out, "{BOLD}Suite coverage: none{BOLD:#} (no endpoint counts)")?,
    }
    if let Some(doubt) = caveats::doubt(coverage) {
        write!(out, ", {DOUBTFUL}{doubt}{DOUBTFUL:#}")?;
    }
    if !coverage.warnings.is_empty() {
        write!(out, "; see {} above", counted(coverage.warnings.len(), "warning"))?;
    }
    writeln!(out)
}
