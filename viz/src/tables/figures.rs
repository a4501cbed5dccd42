//! The coverage of each service, kind of endpoint, suite and test.

use std::cmp::Reverse;

use model::{Coverage, Ratio, Statistics, TestCoverage, TestStatus, Tracing};

use super::{
    gaps::Order,
    sheet::{Field, Table},
};
use crate::wording::{kinds_in, notes};

/// The services by name, or those with most gaps first.
pub(super) fn services(coverage: &Coverage, order: Order) -> Table {
    let mut services: Vec<_> = coverage.services.iter().collect();
    if order == Order::MostUsefulFirst {
        services.sort_by_key(|service| {
            Reverse(service.ratio.total.saturating_sub(service.ratio.covered))
        });
    }
    let rows = services.into_iter().map(|service| {
        let [counts, percent, bar] = Field::figures(service.ratio);
        let notes = notes::of_service(service).join(", ");
        // An empty bar would claim a measurement where there was nothing to measure.
        let (bar, notes) = if service.tracing == Tracing::NoTracesSeen && service.ratio.total > 0 {
            (Field::Bar(Ratio::default()), Field::Doubt(notes))
        } else {
            (bar, Field::Words(notes))
        };
        vec![Field::name(&service.service.name), counts, percent, bar, notes]
    });
    let header: &[_] = match order {
        Order::ByService => &["Service", "Covered", "Coverage", "", ""],
        Order::MostUsefulFirst => &["Services with most gaps", "Covered", "Coverage", "", ""],
    };
    Table::grid("Services", header, rows)
}

/// The kinds of endpoint, if there are several.
pub(super) fn kinds(coverage: &Coverage) -> Table {
    let kinds = Some(kinds_in(coverage)).filter(|kinds| kinds.len() > 1).unwrap_or_default();
    let rows = kinds.into_iter().map(|(_, title, ratio)| {
        [Field::words(title)].into_iter().chain(Field::figures(ratio)).collect()
    });
    Table::grid("Kinds of endpoint", &["Kind", "Covered", "Coverage", ""], rows)
}

/// The labelled suites, if there are several.
pub(super) fn suites(coverage: &Coverage) -> Table {
    let rows = coverage.suites.iter().filter(|_| coverage.suites.len() > 1).map(|suite| {
        let [counts, percent, _] = Field::figures(suite.ratio);
        vec![Field::name(&suite.label), counts, percent, Field::count(suite.only)]
    });
    Table::grid("Suites", &["Suite", "Covered", "Coverage", "Only this suite"], rows)
}

/// The tests, with how many endpoints each alone covers. A list that is cut keeps those that
/// failed, and then those that the suite could least do without.
pub(super) fn tests(coverage: &Coverage) -> Table {
    let mut unique = vec![0; coverage.tests.len()];
    for test in coverage.endpoints.iter().filter_map(notes::only_test) {
        unique[test as usize] += 1;
    }
    let mut tests: Vec<_> = coverage.tests.iter().zip(unique).collect();
    tests.sort_by_key(|&(test, unique)| {
        let reach = (unique, test.ratio.covered, test.ambiguous, notes::has_figure(test));
        (test.status != TestStatus::Failed, Reverse(reach))
    });
    let rows = tests.into_iter().map(|(test, unique)| {
        let figures = if notes::has_figure(test) {
            let [counts, percent, _] = Field::figures(test.ratio);
            [counts, percent, Field::count(unique)]
        } else {
            let word = if test.status == TestStatus::Skipped { "-" } else { "unknown" };
            ["-", word, "-"].map(|text| Field::Figure(text.into()))
        };
        let name = Field::Test(test.full_name());
        [name].into_iter().chain(figures).chain([test_notes(test)]).collect()
    });
    Table::grid("Tests", &["Test", "Covered", "Coverage", "Only this test", ""], rows)
}

fn test_notes(test: &TestCoverage) -> Field {
    let status = match test.status {
        TestStatus::Failed => Some("failed"),
        TestStatus::Skipped => Some("skipped"),
        TestStatus::Passed | TestStatus::Unknown => None,
    };
    let bound = Ratio { covered: test.ratio.covered + test.ambiguous, ..test.ratio };
    let is_silent = test.spans == 0 && bound.covered == 0 && notes::has_figure(test);
    let bound = (test.ambiguous > 0).then(|| format!("up to {}", Field::ratio(bound).text()));
    let notes =
        [status, bound.as_deref(), is_silent.then_some("left no trace"), notes::of_test(test)];
    Field::Doubt(notes.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// The statistics of the services' and of the tests' coverage.
pub(super) fn spread(statistics: &Statistics) -> Table {
    let spreads = [("services", &statistics.services), ("tests", &statistics.tests)];
    let rows = spreads.into_iter().filter_map(|(label, spread)| {
        let spread = spread.as_ref()?;
        let figures = [spread.min, spread.mean, spread.median, spread.max, spread.mode];
        let figures = figures.map(|figure| Field::Figure(figure.to_string()));
        Some([Field::words(label)].into_iter().chain(figures).collect())
    });
    Table::grid("Spread", &["Spread", "Min", "Mean", "Median", "Max", "Mode"], rows)
}
