//! Line coverage: of services, behind endpoints, and of tests.

use std::cmp::Reverse;

use model::{Coverage, EndpointLines, Extent, Lines, ServiceLines};

use super::sheet::{Field, Sheet, Table};
use crate::graph::position_of;

pub(super) fn add(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    let Some(lines) = &coverage.lines else { return };
    let header = &["Lines", "Before the tests", "Added", "Ran", "Coverage", "", ""];
    sheet.add(Table::grid("Lines", header, lines.services.iter().map(service)));
    sheet.add(endpoints(coverage, lines));
    let header: &[_] =
        if lines.reset { &["Test", "Lines run"] } else { &["Test", "Lines run first"] };
    let rows = (lines.tests.iter())
        .map(|test| vec![Field::name(&test.id), Field::count(test.lines.values().sum())]);
    sheet.add(Table::grid("Lines of each test", header, rows));
}

fn service(service: &ServiceLines) -> Vec<Field> {
    let count = |count: Option<u64>| count.map_or_else(|| Field::Figure("-".into()), Field::count);
    let note = match service.extent {
        Extent::Whole => "",
        Extent::Partial => "partial: more may have run",
        Extent::Unknown => "unknown",
    };
    let first = [Field::name(&service.name), count(service.before), count(service.gained)];
    first
        .into_iter()
        .chain(Field::figures(service.ratio))
        .chain([Field::Doubt(note.into())])
        .collect()
}

/// The covered endpoints that have lines left to run, those with the most first.
fn endpoints(coverage: &Coverage, lines: &Lines) -> Table {
    let missed = |code: &EndpointLines| -> u64 {
        let stretches = [&code.handler].into_iter().chain(&code.callees);
        stretches.map(|stretch| stretch.ratio.total - stretch.ratio.covered).sum()
    };
    let all = lines.services.iter().flat_map(|service| {
        service.endpoints.iter().filter_map(|code| {
            Some((&coverage.endpoints[position_of(coverage, &service.name, &code.address)?], code))
        })
    });
    let mut gaps: Vec<_> =
        all.filter(|(result, code)| result.covered && missed(code) > 0).collect();
    gaps.sort_by_key(|(_, code)| Reverse(missed(code)));
    let rows = gaps.into_iter().map(|(result, code)| {
        let callees = match &code.callees {
            None => "unknown".into(),
            Some(callees) if callees.ratio.total == 0 => "-".into(),
            Some(callees) => callees.ratio.to_string(),
        };
        vec![
            Field::name(&result.endpoint),
            Field::Figure(code.handler.ratio.to_string()),
            Field::Figure(callees),
        ]
    });
    Table::new(
        "Covered, with lines that never ran",
        &["Endpoint", "Handler", "Methods it uses"],
        rows,
    )
}
