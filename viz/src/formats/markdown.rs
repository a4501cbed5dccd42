//! A [`Sheet`] in GitHub's Markdown. Users' text is always code, where no link, tag or mention works.

use std::io::{self, Write};

use crate::{
    options::Options,
    tables::{Field, Sheet, Table},
    wording::{grouped, inert, plain_finding},
};

/// Keeps a usual report within the 65,536 characters of a comment on GitHub.
const MOST_ROWS: usize = 100;

pub(crate) fn write(sheet: &Sheet<'_>, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## {}", sheet.headline.iter().map(field).collect::<Vec<_>>().join(" "))?;
    sheet.remarks.iter().try_for_each(|remark| writeln!(out, "\n{remark}"))?;
    for (level, finding) in &sheet.findings {
        let text = plain_finding(*level, finding);
        let fence = fence(&text, 3);
        writeln!(out, "\n{fence}text\n{text}\n{fence}")?;
    }
    for table in &sheet.tables {
        if table.folded {
            writeln!(
                out,
                "\n<details><summary>{} ({})</summary>\n",
                table.title,
                grouped(table.rows.len() as u64)
            )?;
        } else {
            writeln!(out, "\n### {}\n", table.title)?;
        }
        write_table(table, if options.full { usize::MAX } else { MOST_ROWS }, out)?;
        if table.folded {
            writeln!(out, "\n</details>")?;
        }
    }
    Ok(())
}

fn write_table(table: &Table, most: usize, out: &mut dyn Write) -> io::Result<()> {
    let has_text = |&column: &usize| {
        table.rows.iter().any(|row| row.get(column).is_some_and(|field| !field.text().is_empty()))
    };
    let columns: Vec<_> = (0..table.rows[0].len()).filter(has_text).collect();
    let mut line = |cell: &dyn Fn(usize) -> String| {
        let cells: Vec<_> = columns.iter().map(|&column| cell(column)).collect();
        writeln!(out, "| {} |", cells.join(" | "))
    };
    line(&|column| table.header.get(column).copied().unwrap_or_default().into())?;
    line(&|column| if table.holds_figures(column) { "---:" } else { "---" }.into())?;
    for row in table.rows.iter().take(most) {
        line(&|column| row.get(column).map(field).unwrap_or_default().replace('|', "\\|"))?;
    }
    match table.rows.len().saturating_sub(most) {
        0 => Ok(()),
        hidden => writeln!(out, "\n… and {} more; `--full` shows all.", grouped(hidden as u64)),
    }
}

fn field(field: &Field) -> String {
    match field {
        Field::Name(name) | Field::Place(name) | Field::Test(name) if !name.is_empty() => {
            let (name, fence) = (inert(name), fence(name, 1));
            let space = if name.contains('`') { " " } else { "" };
            format!("{fence}{space}{name}{space}{fence}")
        }
        other => other.text().to_owned(),
    }
}

/// More backticks than stand together anywhere in `text`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
