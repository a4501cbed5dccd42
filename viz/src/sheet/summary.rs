//! A coverage in brief, for a job summary or a pull request.

use model::{Attribution, Counting, Coverage, Endpoint, TestCoverage};

use super::{Field, Sheet, depth};
use crate::{
    Level,
    words::{counted, service_notes},
};

pub(crate) fn sheet(coverage: &Coverage) -> Sheet<'_> {
    let mut sheet = Sheet {
        headline: vec![Field::words("Endpoint coverage:"), Field::ratio(coverage.suite)],
        ..Sheet::default()
    };
    let remarks = [
        (!coverage.warnings.is_empty()).then(|| {
            format!(
                "The number is in doubt: see {} below.",
                counted(coverage.warnings.len(), "warning")
            )
        }),
        (coverage.count == Counting::Success).then(|| "Only requests that succeeded count.".into()),
        coverage.tagged_only.then(|| "Only tagged requests count.".into()),
        coverage.coarse.then(|| "Some hits come from per-minute counts.".into()),
    ];
    sheet.remarks.extend(remarks.into_iter().flatten());
    sheet.find(Level::Error, &coverage.failed_gates);
    sheet.find(Level::Warning, &coverage.warnings);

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
        let gaps = coverage.endpoints.iter().filter(|one| !one.covered);
        sheet.table(
            "Not covered",
            &["Service", "Endpoint", "Source"],
            gaps.map(|one| endpoint(&one.endpoint)),
        );
        sheet.table(
            "Tests",
            &["Test", "Covered"],
            coverage
                .tests
                .iter()
                .map(|test| vec![Field::name(test.full_name()), test_figure(test)]),
        );
        sheet.table(
            "Excluded",
            &["Endpoint", "Reason"],
            coverage
                .excluded
                .iter()
                .map(|one| vec![Field::name(one.endpoint.to_string()), Field::name(&one.reason)]),
        );
        depth::gaps(sheet, coverage);
    });
    sheet
}

pub(super) fn endpoint(one: &Endpoint) -> Vec<Field> {
    vec![
        Field::name(&one.service),
        Field::name(format!("{} {}", one.method, one.path)),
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
