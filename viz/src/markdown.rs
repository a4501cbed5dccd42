//! A [`Sheet`] in GitHub's Markdown. Users' text is always code, where no link, tag or mention works.

use std::io::{self, Write};

use crate::{
    Options,
    finding::plain_finding,
    sheet::{Field, Sheet, Table},
    words::{grouped, inert},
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
    for one in &sheet.tables {
        if one.folded {
            writeln!(
                out,
                "\n<details><summary>{} ({})</summary>\n",
                one.title,
                grouped(one.rows.len() as u64)
            )?;
        } else {
            writeln!(out, "\n### {}\n", one.title)?;
        }
        table(one, if options.full { usize::MAX } else { MOST_ROWS }, out)?;
        if one.folded {
            writeln!(out, "\n</details>")?;
        }
    }
    Ok(())
}

fn table(table: &Table, most: usize, out: &mut dyn Write) -> io::Result<()> {
    let rule =
        (0..table.header.len()).map(|at| if table.holds_figures(at) { "---:" } else { "---" });
    writeln!(
        out,
        "| {} |\n| {} |",
        table.header.join(" | "),
        rule.collect::<Vec<_>>().join(" | ")
    )?;
    for row in table.rows.iter().take(most) {
        let cells: Vec<_> = row.iter().map(|one| field(one).replace('|', "\\|")).collect();
        writeln!(out, "| {} |", cells.join(" | "))?;
    }
    match table.rows.len().saturating_sub(most) {
        0 => Ok(()),
        hidden => writeln!(out, "\n… and {} more; `--full` shows all.", grouped(hidden as u64)),
    }
}

fn field(field: &Field) -> String {
    match field {
        Field::Name(name) if !name.is_empty() => {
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
