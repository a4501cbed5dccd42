//! A coverage in brief, for a job summary or a pull request.

use model::{
    Attribution, Coverage, Endpoint, EndpointCoverage, Flag, TestCoverage, TestStatus, Unresolved,
};

use super::{Field, Sheet, depth, gaps};
use crate::{
    Level, caveats,
    remarks::{is_untagged_only, remarks},
    words::service_notes,
};

pub(crate) fn sheet(coverage: &Coverage) -> Sheet<'_> {
    let mut sheet = Sheet {
        headline: vec![Field::words("Endpoint coverage:"), Field::ratio(coverage.suite)],
        ..Sheet::default()
    };
    sheet.headline.extend(caveats::doubt(coverage).map(Field::words));
    let failures = caveats::failures(caveats::failed_tests(coverage), coverage.tests.len() as u64);
    sheet.remarks.extend(failures.map(|failures| failures + ". What they reached counts."));
    sheet.remarks.extend(caveats::counting(coverage).into_iter().map(str::to_owned));
    sheet.remarks.extend(caveats::inferred(coverage));
    sheet.remarks.extend(caveats::untagged(coverage).map(|sentence| sentence + "."));
    sheet.find(Level::Error, &coverage.failed_gates);
    sheet.find(Level::Warning, &coverage.warnings);

    let untagged = coverage.endpoints.iter().filter(|result| is_untagged_only(result));
    sheet.table(
        "Reached only by untagged requests",
        &["Service", "Endpoint", "Source"],
        untagged.map(|result| endpoint(&result.endpoint)),
    );
    depth::measures(&mut sheet, coverage, &[]);
    let suites = coverage.suites.iter().filter(|_| coverage.suites.len() > 1);
    sheet.table(
        "Suites",
        &["Suite", "Covered", "By it alone"],
        suites.map(|suite| {
            vec![Field::name(&suite.label), Field::ratio(suite.ratio), Field::count(suite.only)]
        }),
    );
    sheet.table(
        "Services",
        &["Service", "Covered", "Notes"],
        coverage.services.iter().map(|one| {
            vec![
                Field::name(&one.service.name),
                Field::ratio(one.ratio),
                Field::words(service_notes(one).join(", ")),
            ]
        }),
    );
    sheet.folded(|sheet| {
        endpoints(sheet, coverage);
        tests(sheet, &coverage.tests);
        outside_the_total(sheet, coverage);
        depth::gaps(sheet, coverage);
    });
    sheet
}

/// The endpoints that are not covered, or not beyond doubt.
fn endpoints(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    let list = |sheet: &mut Sheet<'_>, title, is_listed: fn(&EndpointCoverage) -> bool| {
        let rows = coverage.endpoints.iter().filter(|result| is_listed(result)).map(|result| {
            let notes = Field::words(remarks(result).join(", "));
            endpoint(&result.endpoint).into_iter().chain([notes]).collect()
        });
        sheet.table(title, &["Service", "Endpoint", "Source", "Notes"], rows);
    };
    list(sheet, "Not covered", |result| !result.covered && result.flag != Some(Flag::TurnedAway));
    gaps::turned_away(sheet, coverage);
    gaps::handlers(sheet, &coverage.endpoints);
    list(sheet, "Covered, but only ever answered with an error", |result| {
        result.covered && result.flag.is_some()
    });
    list(sheet, "Covered, by the spans of their callers", |result| {
        result.covered && result.flag.is_none() && result.inferred_hits > 0
    });
}

/// The tests, and those that failed first, so that a list that is cut keeps them.
fn tests(sheet: &mut Sheet<'_>, tests: &[TestCoverage]) {
    let has_failed = |test: &TestCoverage| test.status == TestStatus::Failed;
    let mut tests: Vec<_> = tests.iter().collect();
    tests.sort_by_key(|test| !has_failed(test));
    let rows = tests.into_iter().map(|test| {
        let notes = Field::words(if has_failed(test) { "failed" } else { "" });
        vec![Field::name(test.full_name()), test_figure(test), notes]
    });
    sheet.table("Tests", &["Test", "Covered", "Notes"], rows);
}

fn outside_the_total(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    let place = |item: &Unresolved| Field::place(Some(&item.file), Some(item.line));
    sheet.table(
        "Unresolved in the sources, so missing from the total",
        &["Source", "Cause"],
        coverage.unresolved.iter().map(|item| vec![place(item), Field::name(&item.reason)]),
    );
    sheet.table(
        "Excluded",
        &["Endpoint", "Reason"],
        coverage.excluded.iter().map(|excluded| {
            vec![Field::name(excluded.endpoint.to_string()), Field::name(&excluded.reason)]
        }),
    );
    sheet.table(
        "Unresolved in the sources, and excluded",
        &["Source", "Rule", "Reason"],
        coverage.excluded_unresolved.iter().map(|excluded| {
            vec![place(&excluded.item), Field::name(&excluded.rule), Field::name(&excluded.reason)]
        }),
    );
}

pub(super) fn endpoint(one: &Endpoint) -> Vec<Field> {
    vec![
        Field::name(&one.service),
        Field::name(one.address.to_string()),
        Field::place(one.file.as_deref(), one.line),
    ]
}

pub(super) fn test_figure(test: &TestCoverage) -> Field {
    match (test.attribution, test.ambiguous) {
        (Attribution::None, _) => Field::Figure("unknown".into()),
        (_, 0) => Field::ratio(test.ratio),
        (_, more) => Field::Figure(format!(
            "{}, up to {}",
            Field::ratio(test.ratio).text(),
            test.ratio.covered + more
        )),
    }
}
