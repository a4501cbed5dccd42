//! A row for each endpoint and each unresolved item, safe to open in a spreadsheet.

use std::io::{self, Write};

use model::{Coverage, Endpoint, Unresolved};

use crate::wording::{
    caveats, inert,
    notes::{flag_slug, in_one_line},
};

const HEADER: [&str; 15] = [
    "service", "method", "path", "state", "hits", "errors", "tests", "file", "line", "handler",
    "flag", "notes", "caveats", "kind", "from_ui",
];

/// The cells of one row. Those that do not apply are empty.
#[derive(Default)]
struct Row {
    /// Service, method and path.
    signature: [String; 3],
    state: &'static str,
    /// Hits, errors and tests.
    counts: [String; 3],
    /// File, line and handler.
    source: [String; 3],
    flag: &'static str,
    notes: String,
    kind: &'static str,
    from_ui: bool,
}

pub(crate) fn write(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let counted = coverage.endpoints.iter().map(|result| {
        let traffic = &result.traffic;
        Row {
            state: if result.covered { "covered" } else { "uncovered" },
            counts: [traffic.hits, traffic.errors, traffic.tests.len() as u64]
                .map(|count| count.to_string()),
            flag: result.flag.map(flag_slug).unwrap_or_default(),
            notes: in_one_line(coverage, result),
            ..Row::of_endpoint(&result.endpoint)
        }
    });
    let excluded = coverage.excluded.iter().map(|excluded| Row {
        state: "excluded",
        notes: excluded.reason.clone(),
        ..Row::of_endpoint(&excluded.endpoint)
    });
    let unresolved = coverage.unresolved.iter().map(Row::of_unresolved);
    let accepted = coverage.excluded_unresolved.iter().map(|excluded| Row {
        state: "excluded",
        notes: format!("{} ({})", excluded.reason, excluded.rule),
        ..Row::of_unresolved(&excluded.item)
    });

    // A table has no headline, so each row says how the figure that they add up to may be wrong.
    let doubt = caveats::doubt(coverage).map(|doubt| format!("The figure {doubt}."));
    let caveats: Vec<_> = doubt.as_deref().into_iter().chain(caveats::counting(coverage)).collect();
    let caveats = caveats.join(" ");

    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(HEADER)?;
    for row in counted.chain(excluded).chain(unresolved).chain(accepted) {
        let cells = (row.signature.into_iter().chain([row.state.to_owned()]))
            .chain(row.counts)
            .chain(row.source)
            .chain([row.flag.into(), row.notes, caveats.clone(), row.kind.into()])
            .chain([if row.from_ui { "true" } else { "" }.into()]);
        writer.write_record(cells.map(|cell| text(&cell)))?;
    }
    writer.flush()
}

impl Row {
    fn of_endpoint(endpoint: &Endpoint) -> Self {
        let Endpoint { service, address, file, line, handler, .. } = endpoint;
        let line = line.map(|line| line.to_string());
        Self {
            signature: [service.clone(), address.method().into(), address.path().into()],
            source: [file.clone(), line, handler.clone()].map(Option::unwrap_or_default),
            kind: address.kind().as_str(),
            from_ui: endpoint.from_ui,
            ..Self::default()
        }
    }

    fn of_unresolved(item: &Unresolved) -> Self {
        Self {
            state: "unresolved",
            source: [item.file.clone(), item.line.to_string(), String::new()],
            notes: item.reason.clone(),
            ..Self::default()
        }
    }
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
