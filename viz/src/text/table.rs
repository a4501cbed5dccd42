//! Cells, and their alignment by display width.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use model::Ratio;
use unicode_width::UnicodeWidthStr;

use crate::words::{inert, percent};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const BAD: Style = AnsiColor::Red.on_default();
pub(super) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
const GOOD: Style = AnsiColor::Blue.on_default();

/// A wider cell pushes its own row out of line, so that one long name does not stretch them all.
const WIDEST_COLUMN: usize = 80;

/// Text that is safe to print.
#[derive(Clone, Default)]
pub(super) struct Cell {
    text: String,
    style: Style,
    right: bool,
}

pub(super) type Row = Vec<Cell>;

impl Cell {
    pub(super) fn left(text: impl AsRef<str>) -> Self {
        Self { text: inert(text.as_ref()), ..Self::default() }
    }

    pub(super) fn right(text: impl AsRef<str>) -> Self {
        Self { right: true, ..Self::left(text) }
    }

    pub(super) fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// The counts, the percentage and a bar that is empty or full only at exactly 0 and 100.
    pub(super) fn figures(ratio: Ratio) -> [Self; 3] {
        const STEPS: usize = 10;
        if ratio.total == 0 {
            return [Self::right("-"), Self::right("-"), Self::default()];
        }
        let reached =
            |step: &u64| ratio.compare(Ratio { covered: *step, total: STEPS as u64 }).is_ge();
        let filled = (1..=STEPS as u64).filter(reached).count().max(usize::from(ratio.covered > 0));
        let bar = "█".repeat(filled) + &"░".repeat(STEPS - filled);
        let style = match filled {
            0 => BAD,
            1..5 => DOUBTFUL,
            _ => GOOD,
        };
        [Self::right(ratio.to_string()), Self::right(percent(ratio)), Self::left(bar).styled(style)]
    }
}

/// Writes rows in columns, two spaces apart. A column with no text takes no room.
pub(super) fn write(rows: &[Row], indent: usize, out: &mut dyn Write) -> io::Result<()> {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.text.width().min(WIDEST_COLUMN).max(*width);
        }
    }
    for row in rows {
        // Spaces are held back until text follows, so that no line ends in them.
        let mut spaces = indent;
        for (&width, Cell { text, style, right }) in widths.iter().zip(row).filter(|c| *c.0 > 0) {
            let padding = width.saturating_sub(text.width());
            let before = if *right { padding } else { 0 };
            spaces += before;
            if !text.is_empty() {
                write!(out, "{:spaces$}{style}{text}{style:#}", "")?;
                spaces = 0;
            }
            spaces += padding - before + 2;
        }
        writeln!(out)?;
    }
    Ok(())
}
