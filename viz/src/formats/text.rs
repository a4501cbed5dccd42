//! A [`Sheet`] for the terminal.

mod columns;

use std::io::{self, Write};

use anstyle::Style;
use model::Warning;

use self::columns::{BOLD, Cell, DIM, DOUBTFUL};
use crate::{
    options::Options,
    tables::{Field, Heading, Sheet, Table},
    wording::{Level, grouped, inert, styled_finding},
};

/// The width that tables keep to in a file or a CI log, unless `--full` is given.
const LOG_WIDTH: usize = 120;
/// The lines that a brief report aims at, and how few rows of a table it may keep to get there.
const SCREEN_LINES: usize = 55;
const FEWEST_ROWS: usize = 3;
/// How many warnings and notices are shown without `--full`.
const MOST_FINDINGS: usize = 60;

/// Writes the answer to a question: the headline first, and then what it rests on.
pub(crate) fn answer(sheet: &Sheet<'_>, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page { options, table_width: options.width, most_rows: usize::MAX, out };
    page.sentence(&headline(&sheet.headline))?;
    sheet.remarks.iter().try_for_each(|remark| page.sentence(remark))?;
    writeln!(page.out)?;
    page.body(sheet)
}

/// Writes a report. It ends with its headline, where the eye lands when the output stops.
pub(crate) fn report(sheet: &Sheet<'_>, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let table_width = options.width.or((!options.full).then_some(LOG_WIDTH));
    let write = |most_rows, out: &mut dyn Write| {
        let mut page = Page { options, table_width, most_rows, out };
        page.body(sheet)?;
        sheet.remarks.iter().try_for_each(|remark| page.sentence(remark))?;
        page.sentence(&headline(&sheet.headline))
    };
    if !sheet.is_brief {
        return write(usize::MAX, out);
    }
    // How many lines a row takes depends on the width, so the longest tables are cut by trial.
    let mut most_rows = sheet
        .tables
        .iter()
        .filter_map(|table| Some(table.limit?.min(table.rows.len())))
        .max()
        .unwrap_or(0);
    loop {
        let mut text = Vec::new();
        write(most_rows, &mut text)?;
        if most_rows <= FEWEST_ROWS
            || String::from_utf8_lossy(&text).lines().count() <= SCREEN_LINES
        {
            return out.write_all(&text);
        }
        most_rows -= 1;
    }
}

/// A headline in ANSI styles.
pub(crate) fn headline(fields: &[Field]) -> String {
    let styled = fields.chunk_by(|a, b| style_in_headline(a) == style_in_headline(b)).map(|run| {
        let words: Vec<_> = run.iter().map(|field| inert(field.text())).collect();
        let style = style_in_headline(&run[0]);
        format!("{style}{}{style:#}", words.join(" "))
    });
    styled.collect::<Vec<_>>().join(" ")
}

fn style_in_headline(field: &Field) -> Style {
    if matches!(field, Field::Doubt(_)) { DOUBTFUL } else { BOLD }
}

/// How many of a warning's indented lines a brief report shows. Config is cut only between its
/// tables, so that what is shown can be pasted.
fn details_in_brief(lines: &[&str]) -> usize {
    const MOST: usize = 5;
    let starts_table = |&position: &usize| lines[position].trim_start().starts_with('[');
    if lines.len() <= MOST + 1 {
        lines.len()
    } else if (0..lines.len()).any(|position| starts_table(&position)) {
        (1..lines.len()).find(starts_table).unwrap_or(lines.len())
    } else {
        MOST
    }
}

struct Page<'a> {
    options: &'a Options,
    table_width: Option<usize>,
    /// A limit for every table, beside its own.
    most_rows: usize,
    out: &'a mut dyn Write,
}

impl Page<'_> {
    fn body(&mut self, sheet: &Sheet<'_>) -> io::Result<()> {
        sheet.tables.iter().try_for_each(|table| self.table(table, sheet.is_brief))?;
        let shown = self.shown(sheet.findings.len(), MOST_FINDINGS);
        for &(level, finding) in &sheet.findings[..shown] {
            self.finding(level, finding, sheet.is_brief)?;
        }
        self.rest(sheet.findings.len() - shown)
    }

    fn table(&mut self, table: &Table, is_brief: bool) -> io::Result<()> {
        let Table { title, heading, .. } = *table;
        let all = table.rows.len();
        let shown = table.limit.map_or(all, |limit| self.shown(all, limit.min(self.most_rows)));
        let cut = (shown < all).then(|| format!(" ({shown} of {})", grouped(all as u64)));
        let count = match heading {
            Heading::Title => cut.unwrap_or_else(|| format!(" ({})", grouped(all as u64))),
            _ => cut.unwrap_or_default(),
        };
        let header = table.header.iter().enumerate().map(|(column, name)| {
            let is_figure = table.holds_figures(column);
            match (heading, column) {
                (Heading::Columns, 0) => Cell::heading(&format!("{name}{count}"), BOLD, is_figure),
                (Heading::Columns, _) => Cell::heading(name, BOLD, is_figure),
                _ => Cell::heading(name, DIM, is_figure),
            }
        });
        let header =
            (heading != Heading::Title && !table.header.is_empty()).then(|| header.collect());
        let rows = table.rows[..shown].iter().map(|fields| fields.iter().map(Cell::of).collect());
        let mut rows: Vec<Vec<_>> = header.into_iter().chain(rows).collect();
        if let Some(width) = self.table_width.filter(|_| !self.options.full) {
            columns::shorten(&mut rows, width);
        }
        let indent = if heading == Heading::Columns {
            0
        } else {
            self.sentence(&format!("{BOLD}{title}{BOLD:#}{count}"))?;
            2
        };
        columns::write(&rows, indent, self.table_width, self.out)?;
        // A brief report says once, at its end, how to see the rest.
        if !is_brief {
            self.rest(all - shown)?;
        }
        writeln!(self.out)
    }

    /// How many of `all` items are shown.
    fn shown(&self, all: usize, limit: usize) -> usize {
        // The line that tells of one hidden item might as well be that item.
        if self.options.full || all.saturating_sub(1) <= limit { all } else { limit }
    }

    fn rest(&mut self, hidden: usize) -> io::Result<()> {
        match hidden {
            0 => Ok(()),
            _ => writeln!(self.out, "{DIM}… and {} more (--full){DIM:#}", grouped(hidden as u64)),
        }
    }

    /// Writes a finding. Its indented lines are not wrapped, since they are lists or config to
    /// paste. In brief, a notice is its first line, and a warning keeps the start of each list.
    fn finding(&mut self, level: Level, finding: &Warning, is_brief: bool) -> io::Result<()> {
        let text = styled_finding(level, finding);
        let mut lines: Vec<_> = text.lines().collect();
        if is_brief && level == Level::Notice {
            lines.truncate(1);
        }
        for part in lines.chunk_by(|_, next| next.is_empty() || next.starts_with(' ')) {
            let details = &part[1..];
            let shown = if is_brief { details_in_brief(details) } else { details.len() };
            self.sentence(part[0])?;
            details[..shown].iter().try_for_each(|line| writeln!(self.out, "{line}"))?;
            self.rest(details.len() - shown)?;
        }
        writeln!(self.out)
    }

    /// Writes a sentence, wrapped between words on a terminal. In a log it stays on one line, where
    /// a search finds it.
    fn sentence(&mut self, text: &str) -> io::Result<()> {
        match self.options.width {
            Some(width) => {
                writeln!(self.out, "{}", columns::wrap(text, width, "", "  ").join("\n"))
            }
            None => writeln!(self.out, "{text}"),
        }
    }
}
