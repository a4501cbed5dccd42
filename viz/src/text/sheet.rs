//! A [`Sheet`] for the terminal.

use std::io::{self, Write};

use super::{
    page::{LONG, Page},
    table::{self, BOLD, Cell, DIM, Row},
};
use crate::{
    Options,
    sheet::{Field, Sheet},
    styled_finding,
    words::inert,
};

pub(crate) fn write(sheet: &Sheet<'_>, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let page = &mut Page { options, out };
    let headline: Vec<_> = sheet.headline.iter().map(|field| inert(field.text())).collect();
    writeln!(page.out, "{BOLD}{}{BOLD:#}", headline.join(" "))?;
    sheet.remarks.iter().try_for_each(|remark| writeln!(page.out, "{remark}"))?;
    writeln!(page.out)?;
    tables(page, sheet, LONG)?;
    let mut findings = sheet.findings.clone();
    let hidden = page.cut(&mut findings, LONG);
    for (level, finding) in findings {
        writeln!(page.out, "{}\n", styled_finding(level, finding))?;
    }
    if hidden > 0 { page.end_section(hidden) } else { Ok(()) }
}

pub(super) fn tables(page: &mut Page<'_>, sheet: &Sheet<'_>, limit: usize) -> io::Result<()> {
    for table in &sheet.tables {
        let cell = |column, text: &str| {
            if table.holds_figures(column) { Cell::right(text) } else { Cell::left(text) }
        };
        let row = |fields: &Vec<Field>| {
            fields.iter().enumerate().map(|(at, field)| cell(at, field.text())).collect()
        };
        let mut rows: Vec<Row> = table.rows.iter().map(row).collect();
        let hidden = page.cut(&mut rows, limit);
        if !table.header.is_empty() {
            rows.insert(
                0,
                table
                    .header
                    .iter()
                    .enumerate()
                    .map(|(at, text)| cell(at, text).styled(DIM))
                    .collect(),
            );
        }
        writeln!(page.out, "{BOLD}{}{BOLD:#}", table.title)?;
        table::write(&rows, 2, page.out)?;
        page.end_section(hidden)?;
    }
    Ok(())
}
