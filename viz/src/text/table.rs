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

/// A cell that is wider than this, and by `OUTLIER` than most of its column, pushes its own row out
/// of line, so that one long name does not stretch them all.
const WIDE: usize = 80;
const OUTLIER: usize = 20;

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
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<_> = (0..columns).map(|column| width(rows, column)).collect();
    for row in rows {
        // Spaces are held back until text follows, so that no line ends in them.
        let mut spaces = indent;
        for (&width, Cell { text, style, right }) in widths.iter().zip(row).filter(|c| *c.0 > 0) {
            let padding = width.saturating_sub(text.width());
            let before = if *right { padding } else { 0 };
            spaces += before;
            if !text.is_empty() {
                write!(out, "{}{style}{text}{style:#}", " ".repeat(spaces))?;
                spaces = 0;
            }
            spaces += padding - before + 2;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn width(rows: &[Row], column: usize) -> usize {
    let cells = rows.iter().filter_map(|row| row.get(column));
    let mut widths: Vec<_> = cells.map(|cell| cell.text.width()).collect();
    widths.sort_unstable();
    widths[widths.len() - 1].min(WIDE.max(widths[widths.len() / 2] + OUTLIER))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_stay_in_line_and_one_outlier_stretches_no_other() {
        let second_column = |lengths: &[usize]| {
            let row = |&length| vec![Cell::left("a".repeat(length)), Cell::left("|")];
            let mut out = Vec::new();
            write(&lengths.iter().map(row).collect::<Vec<_>>(), 0, &mut out).unwrap();
            let text = String::from_utf8(out).unwrap();
            text.lines().map(|line| line.find('|').unwrap() - 2).collect::<Vec<_>>()
        };
        assert_eq!(second_column(&[4, 118, 120]), [120, 120, 120]);
        assert_eq!(second_column(&[4, 30, 120]), [80, 80, 120]);
        assert_eq!(second_column(&[4, 70_000]), [70_000, 70_000]);
    }
}
