//! Rows in aligned columns, within a width. What does not fit goes on a further line.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use model::Ratio;
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm, core::display_width};

use crate::{tables::Field, wording::inert};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
const BAD: Style = AnsiColor::Red.on_default();
const GOOD: Style = AnsiColor::Blue.on_default();

/// A cell that is wider than this, and by `OUTLIER` than most of its column, pushes its own row out
/// of line, so that one long name does not stretch them all.
const WIDE: usize = 80;
const OUTLIER: usize = 20;
/// The spaces between two columns.
const GAP: usize = 2;
/// How far the further lines of a row are indented.
const HANGING: usize = 4;

/// Text that is safe to print.
#[derive(Default)]
pub(super) struct Cell {
    text: String,
    style: Style,
    is_right_aligned: bool,
    /// How many bytes at its start can go where there is no room for them.
    prefix: usize,
}

impl Cell {
    pub(super) fn of(field: &Field) -> Self {
        let plain = Self { text: inert(field.text()), ..Self::default() };
        match field {
            Field::Words(_) | Field::Name(_) => plain,
            Field::Doubt(_) => Self { style: DOUBTFUL, ..plain },
            Field::Place(_) => {
                let prefix = plain.text.rfind('/').map_or(0, |slash| slash + 1);
                Self { style: DIM, prefix, ..plain }
            }
            Field::Test(_) => Self { prefix: package_length(&plain.text), ..plain },
            Field::Figure(_) => Self { is_right_aligned: true, ..plain },
            Field::Bar(ratio) => Self::bar(*ratio),
        }
    }

    pub(super) fn heading(text: &str, style: Style, is_right_aligned: bool) -> Self {
        Self { text: text.to_owned(), style, is_right_aligned, prefix: 0 }
    }

    /// A bar that is empty or full only at exactly 0 and 100.
    fn bar(ratio: Ratio) -> Self {
        const STEPS: usize = 10;
        if ratio.total == 0 {
            return Self::default();
        }
        let reached =
            |step: &u64| ratio.compare(Ratio { covered: *step, total: STEPS as u64 }).is_ge();
        let filled = (1..=STEPS as u64).filter(reached).count().max(usize::from(ratio.covered > 0));
        let style = match filled {
            0 => BAD,
            1..5 => DOUBTFUL,
            _ => GOOD,
        };
        Self {
            text: "█".repeat(filled) + &"░".repeat(STEPS - filled), style, ..Self::default()
        }
    }

    fn width(&self) -> usize {
        display_width(&self.text)
    }
}

/// The length of `com.example.` in `com.example.CartTest.adds`, or 0 for a name of another form.
fn package_length(test: &str) -> usize {
    let length =
        test.find(|c: char| !(c.is_ascii_lowercase() || c.is_ascii_digit() || "._".contains(c)));
    let (package, class) = test.split_at(length.unwrap_or(0));
    if package.ends_with('.') && class.starts_with(char::is_uppercase) { package.len() } else { 0 }
}

/// Leaves out the folders of files and the packages of tests, if the rows are too wide with them.
pub(super) fn shorten(rows: &mut [Vec<Cell>], width: usize) {
    if GAP + total(&column_widths(rows)) > width {
        for cell in rows.iter_mut().flatten() {
            cell.text.replace_range(..std::mem::take(&mut cell.prefix), "");
        }
    }
}

/// Writes rows in columns. A column with no text takes no room.
pub(super) fn write(
    rows: &[Vec<Cell>],
    indent: usize,
    width: Option<usize>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (widths, width) = (column_widths(rows), width.unwrap_or(usize::MAX));
    rows.iter().try_for_each(|row| writeln!(out, "{}", lines_of(row, &widths, indent, width)))
}

/// Lays out one row. A cell starts at its column, or earlier if only that keeps it within the
/// width. If it does not fit the line at all, it starts a further one.
fn lines_of(row: &[Cell], widths: &[usize], indent: usize, width: usize) -> String {
    let (mut lines, mut used, mut column_start) = (String::new(), 0, indent);
    let mut is_wrapped = false;
    for (cell, &column_width) in row.iter().zip(widths) {
        let Cell { text, style, .. } = cell;
        let padding =
            if cell.is_right_aligned { column_width.saturating_sub(cell.width()) } else { 0 };
        let aligned = column_start + padding;
        column_start += if column_width > 0 { column_width + GAP } else { 0 };
        if text.is_empty() {
            continue;
        }
        let earliest = if lines.is_empty() { indent } else { used + GAP };
        let latest = if is_wrapped { 0 } else { width.saturating_sub(cell.width()) };
        let mut start = aligned.min(latest).max(earliest);
        if start + cell.width() > width && !lines.is_empty() {
            lines.push('\n');
            (start, used, is_wrapped) = (indent + HANGING, 0, true);
        }
        let styled = format!("{style}{text}{style:#}");
        let spaces = " ".repeat(start - used);
        if start + cell.width() > width {
            let parts = wrap(&styled, width, &spaces, &" ".repeat(indent + HANGING));
            used = parts.last().map_or(0, |line| display_width(line));
            lines += &parts.join("\n");
        } else {
            used = start + cell.width();
            lines.extend([spaces, styled]);
        }
    }
    lines
}

/// Breaks a text between words. A word that is longer than a line stays whole, so that a path can
/// be copied.
pub(super) fn wrap(text: &str, width: usize, first_indent: &str, indent: &str) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .initial_indent(first_indent)
        .subsequent_indent(indent)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

fn column_widths(rows: &[Vec<Cell>]) -> Vec<usize> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width_of = |column| {
        let mut widths: Vec<_> =
            rows.iter().filter_map(|row| row.get(column)).map(Cell::width).collect();
        widths.sort_unstable();
        widths[widths.len() - 1].min(WIDE.max(widths[widths.len() / 2] + OUTLIER))
    };
    (0..columns).map(width_of).collect()
}

/// The room that texts of these widths take side by side.
fn total(widths: &[usize]) -> usize {
    let with_gaps = widths.iter().filter(|&&width| width > 0).map(|width| width + GAP);
    with_gaps.sum::<usize>().saturating_sub(GAP)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(rows: &[&[&str]], width: Option<usize>) -> String {
        let cells = |row: &&[&str]| row.iter().map(|text| Cell::of(&Field::name(text))).collect();
        let mut out = Vec::new();
        write(&rows.iter().map(cells).collect::<Vec<_>>(), 0, width, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn long_names_stay_in_line_and_one_outlier_stretches_no_other() {
        let second_column = |lengths: [usize; 3]| {
            let [a, b, c] = lengths.map(|length| "a".repeat(length));
            let text = written(&[&[&a, "|"], &[&b, "|"], &[&c, "|"]], None);
            text.lines().map(|line| line.find('|').unwrap() - GAP).collect::<Vec<_>>()
        };
        assert_eq!(second_column([4, 118, 120]), [120, 120, 120]);
        assert_eq!(second_column([4, 30, 120]), [80, 80, 120]);
        assert_eq!(second_column([4, 70_000, 70_000]), [70_000; 3]);
    }

    #[test]
    fn only_a_package_is_taken_from_a_test_s_name() {
        let names = [
            "com.shop2.CartTest.adds[1.5]",
            "tests/cart.py::adds",
            "cart.spec.ts › Adds",
            "addsUp",
        ];
        assert_eq!(names.map(package_length), ["com.shop2.".len(), 0, 0, 0]);
    }

    #[test]
    fn a_row_that_is_too_wide_closes_up_and_then_wraps() {
        let rows: [&[&str]; 3] = [
            &["a", "twelve chars"],
            &["ten chars!", "b"],
            &["ten chars!", "words that need two lines"],
        ];
        assert_eq!(
            written(&rows, Some(20)),
            "a       twelve chars\nten chars!  b\nten chars!\n    words that need\n    two lines\n"
        );
    }
}
