//! A row for each endpoint, safe to open in a spreadsheet.

use std::io::{self, Write};

use model::{Coverage, Endpoint};

use crate::words::inert;

pub(crate) fn write(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record([
        "service", "method", "path", "state", "hits", "errors", "tests", "file", "line", "handler",
    ])?;
    let mut row = |one: &Endpoint, state: &str, counts: [String; 3]| {
        let signature = [&one.service, one.method.as_str(), one.path.as_str(), state].map(text);
        let line = one.line.map(|line| line.to_string());
        let source =
            [&one.file, &line, &one.handler].map(|cell| text(cell.as_deref().unwrap_or_default()));
        writer.write_record(signature.iter().chain(&counts).chain(&source))
    };
    for one in &coverage.endpoints {
        let counts = [one.traffic.hits, one.traffic.errors, one.traffic.tests.len() as u64];
        row(
            &one.endpoint,
            if one.covered { "covered" } else { "uncovered" },
            counts.map(|count| count.to_string()),
        )?;
    }
    for one in &coverage.excluded {
        row(&one.endpoint, "excluded", Default::default())?;
    }
    writer.flush()
}

/// An apostrophe keeps a spreadsheet from reading a formula, also one that splits at semicolons.
fn text(cell: &str) -> String {
    let guarded = inert(cell)
        .split(';')
        .map(|part| {
            let formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
            format!("{}{part}", if formula { "'" } else { "" })
        })
        .collect::<Vec<_>>();
    guarded.join(";")
}
