//! The sections of a report, each followed by a blank line and left out when it is empty.

use std::io::{self, Write};

use model::Warning;

use super::table::{self, BOLD, DIM, Row};
use crate::{Level, Options, styled_finding, words::grouped};

/// How many rows a list shows without `--full`.
pub(super) const SHORT: usize = 20;
/// The same for a report's main list.
pub(super) const LONG: usize = 60;

pub(super) struct Page<'a> {
    pub(super) options: &'a Options,
    pub(super) out: &'a mut dyn Write,
}

impl Page<'_> {
    /// Rows under column headings.
    pub(super) fn table(
        &mut self,
        header: Row,
        mut rows: Vec<Row>,
        limit: usize,
    ) -> io::Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let hidden = self.cut(&mut rows, limit);
        rows.insert(0, header.into_iter().map(|cell| cell.styled(BOLD)).collect());
        table::write(&rows, 0, self.out)?;
        self.end_section(hidden)
    }

    /// Rows under a title and their count.
    pub(super) fn list(&mut self, title: &str, mut rows: Vec<Row>) -> io::Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        self.title(title, rows.len() as u64)?;
        let hidden = self.cut(&mut rows, SHORT);
        table::write(&rows, 2, self.out)?;
        self.end_section(hidden)
    }

    pub(super) fn title(&mut self, title: &str, count: u64) -> io::Result<()> {
        writeln!(self.out, "{BOLD}{title}{BOLD:#} ({})", grouped(count))
    }

    /// Notices, then warnings, so that what matters more is nearer to the total.
    pub(super) fn findings(&mut self, notices: &[Warning], warnings: &[Warning]) -> io::Result<()> {
        for (level, findings) in [(Level::Notice, notices), (Level::Warning, warnings)] {
            for finding in findings {
                writeln!(self.out, "{}\n", styled_finding(level, finding))?;
            }
        }
        Ok(())
    }

    /// Shortens a long list, and gives the number of rows taken off.
    pub(super) fn cut<T>(&self, rows: &mut Vec<T>, limit: usize) -> usize {
        // The line that tells of one hidden row might as well be that row.
        if self.options.full || rows.len() <= limit + 1 { 0 } else { rows.drain(limit..).count() }
    }

    pub(super) fn end_section(&mut self, hidden: usize) -> io::Result<()> {
        if hidden > 0 {
            let hidden = grouped(hidden as u64);
            writeln!(self.out, "  {DIM}… and {hidden} more; --full shows all{DIM:#}")?;
        }
        writeln!(self.out)
    }
}
