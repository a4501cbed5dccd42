//! The report of a measurement at three lengths: for one screen, in full, and for a pull request.

use model::{Coverage, Extent, Ratio};

use super::{
    calls, depth, figures,
    gaps::{self, Order},
    left_out, lines,
    sheet::{Field, Sheet},
};
use crate::wording::{Level, caveats, counted, percent};

/// The metrics that have a row or a line of their own in the text report.
const SHOWN_APART: [&str; 4] = ["dependencies", "tagged", "lines", "ui"];

const FEW_SERVICES: usize = 8;

/// What fits one screen: the figures, the most useful gaps, and all that puts the total in doubt.
pub(crate) fn brief(coverage: &Coverage) -> Sheet<'_> {
    let mut sheet = Sheet { is_brief: true, ..ending_in_total(coverage) };
    // A few services are all shown, and are easier to find by name.
    let services = if coverage.services.len() <= FEW_SERVICES {
        figures::services(coverage, Order::ByService).whole()
    } else {
        figures::services(coverage, Order::MostUsefulFirst).limited_to(FEW_SERVICES)
    };
    sheet.add(services);
    sheet.add(figures::kinds(coverage).whole());
    sheet.add(figures::suites(coverage).limited_to(4));
    sheet.add(figures::tests(coverage).limited_to(8));
    let [in_browser, others] = gaps::not_covered(coverage, Order::MostUsefulFirst);
    let room = 9_usize.saturating_sub(in_browser.rows.len()).max(3);
    sheet.add(in_browser.limited_to(9));
    sheet.add(others.limited_to(room));
    sheet.add(gaps::cheap_gains(coverage).limited_to(1));
    sheet.add(gaps::handlers(&coverage.endpoints).limited_to(1));
    sheet.add(gaps::only_errors(coverage).limited_to(1));
    sheet.add(calls::broken(&coverage.broken_calls).limited_to(1));
    sheet.add(left_out::unmatched(coverage).limited_to(2));
    let has_gains = coverage.test_next.iter().any(|next| !next.reaches.is_empty());
    let key = if has_gains { "+N is how many endpoints one test could add. " } else { "" };
    sheet.remarks.insert(0, format!("{key}For all of it, pass --full or -o report.html."));
    sheet
}

/// Everything that a coverage holds.
pub(crate) fn full(coverage: &Coverage) -> Sheet<'_> {
    let mut sheet = ending_in_total(coverage);
    sheet.add(figures::services(coverage, Order::ByService));
    sheet.add(figures::kinds(coverage));
    sheet.add(figures::suites(coverage));
    sheet.add(figures::tests(coverage));
    sheet.add(figures::spread(&coverage.statistics));
    add_gaps(&mut sheet, coverage);
    sheet.add(calls::not_covered(coverage));
    sheet.add(calls::removal_candidates(coverage));
    depth::add_gaps(&mut sheet, coverage);
    sheet.add(depth::measures(coverage, &SHOWN_APART));
    lines::add(&mut sheet, coverage);
    left_out::add_sources(&mut sheet, coverage);
    left_out::add_requests(&mut sheet, coverage);
    sheet
}

/// A summary for a job or a pull request: the figures, with the long lists folded below them.
pub(crate) fn summary(coverage: &Coverage) -> Sheet<'_> {
    let mut sheet = Sheet {
        headline: vec![Field::words("Endpoint coverage:"), Field::ratio(coverage.suite)],
        ..Sheet::default()
    };
    sheet.headline.extend(caveats::doubt(coverage).map(Field::Doubt));
    sheet.remarks.extend(failures(coverage));
    sheet.remarks.extend(caveats::counting(coverage).into_iter().map(str::to_owned));
    sheet.remarks.extend(caveats::inferred(coverage));
    sheet.remarks.extend(caveats::untagged(coverage).map(|sentence| sentence + "."));
    sheet.remarks.extend(caveats::overlap(coverage));
    sheet.add_findings(Level::Error, &coverage.failed_gates);
    sheet.add_findings(Level::Warning, &coverage.warnings);

    sheet.add(figures::kinds(coverage));
    sheet.add(depth::measures(coverage, &[]));
    sheet.add(figures::suites(coverage));
    sheet.add(figures::services(coverage, Order::ByService));
    let unfolded = sheet.tables.len();
    add_gaps(&mut sheet, coverage);
    sheet.add(figures::tests(coverage));
    left_out::add_sources(&mut sheet, coverage);
    depth::add_gaps(&mut sheet, coverage);
    sheet.tables[unfolded..].iter_mut().for_each(|table| table.folded = true);
    sheet
}

fn add_gaps(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    let [in_browser, others] = gaps::not_covered(coverage, Order::ByService);
    sheet.add(in_browser);
    sheet.add(others);
    sheet.add(gaps::cheap_gains(coverage));
    sheet.add(gaps::test_next(coverage));
    sheet.add(gaps::handlers(&coverage.endpoints));
    sheet.add(gaps::only_errors(coverage));
    sheet.add(gaps::inferred(coverage));
    sheet.add(calls::broken(&coverage.broken_calls));
}

/// A sheet with no tables yet, whose remarks and headline are the last lines of the text report.
fn ending_in_total(coverage: &Coverage) -> Sheet<'_> {
    let mut sheet = Sheet { headline: total(coverage), ..Sheet::default() };
    sheet.add_findings(Level::Notice, &coverage.notices);
    sheet.add_findings(Level::Warning, &coverage.warnings);
    let figure =
        |name: &str, ratio: Ratio, of: &str| format!("{name}: {} ({ratio} {of})", percent(ratio));
    let tagged =
        coverage.tagged.filter(|tagged| !coverage.tagged_only && *tagged != coverage.suite);
    sheet.remarks =
        (caveats::counting(coverage).into_iter().map(str::to_owned))
            .chain(caveats::overlap(coverage))
            .chain(caveats::inferred(coverage))
            .chain(dependency_total(coverage))
            .chain(line_total(coverage))
            .chain(coverage.of_ui().map(|ratio| {
                figure("Front-end coverage", ratio, "endpoints that a browser can reach")
            }))
            .chain(tagged.map(|ratio| figure("By requests with a test id", ratio, "endpoints")))
            .chain(caveats::untagged_by_name(coverage))
            .collect();
    sheet
}

fn total(coverage: &Coverage) -> Vec<Field> {
    let figure = match coverage.suite.percent() {
        Some(percent) => format!("Suite coverage: {percent} ({} endpoints)", coverage.suite),
        None => "Suite coverage: none (no endpoint counts)".to_owned(),
    };
    let Some(doubt) = caveats::doubt(coverage) else { return vec![Field::Figure(figure)] };
    let pointer = match coverage.warnings.len() {
        0 => String::new(),
        warnings => format!("; see {} above", counted(warnings, "warning")),
    };
    vec![Field::Figure(figure + ","), Field::Doubt(doubt + &pointer)]
}

fn failures(coverage: &Coverage) -> Option<String> {
    let failures = caveats::failures(caveats::failed_tests(coverage), coverage.tests.len() as u64);
    failures.map(|failures| failures + ". What they reached counts.")
}

fn dependency_total(coverage: &Coverage) -> Option<String> {
    let ratio = Some(coverage.dependencies.ratio).filter(|ratio| ratio.total > 0)?;
    let unknown = coverage.unknown_calls.iter().filter(|call| call.code == "unknown-target");
    let left_out = match unknown.count() {
        0 => String::new(),
        calls => format!("; {calls} of unknown target left out"),
    };
    Some(format!("Dependency coverage: {} ({ratio} calls in the code{left_out})", percent(ratio)))
}

fn line_total(coverage: &Coverage) -> Option<String> {
    let lines = coverage.lines.as_ref()?;
    let extents = || lines.services.iter().map(|service| service.extent);
    let known = extents().filter(|&extent| extent != Extent::Unknown).count();
    if known == 0 {
        return Some("Line coverage: unknown".into());
    }
    let bound = if extents().any(|extent| extent == Extent::Partial) { "at least " } else { "" };
    let (ratio, services) = (lines.ratio, coverage.services.len());
    let percent = percent(ratio);
    Some(format!(
        "Line coverage: {bound}{percent} ({ratio} lines, in {known} of {services} services)"
    ))
}
