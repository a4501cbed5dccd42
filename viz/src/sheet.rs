//! A page of plain tables, which text, Markdown and HTML each draw in their own way.

pub(crate) mod depth;
pub(crate) mod diff;
pub(crate) mod explanation;
pub(crate) mod faults;
pub(crate) mod gaps;
pub(crate) mod summary;
pub(crate) mod trend;

use model::{Ratio, Warning};

use crate::{Level, words::percent};

#[derive(Default)]
pub(crate) struct Sheet<'a> {
    /// The answer, in one line.
    pub(crate) headline: Vec<Field>,
    /// Sentences of our own that go with it.
    pub(crate) remarks: Vec<String>,
    pub(crate) findings: Vec<(Level, &'a Warning)>,
    pub(crate) tables: Vec<Table>,
}

pub(crate) struct Table {
    pub(crate) title: &'static str,
    pub(crate) header: &'static [&'static str],
    pub(crate) rows: Vec<Vec<Field>>,
    /// Whether a format that can fold it away starts with it folded.
    pub(crate) folded: bool,
}

pub(crate) enum Field {
    /// Our own words.
    Words(String),
    /// A name or a path from the user's files.
    Name(String),
    Figure(String),
}

impl<'a> Sheet<'a> {
    /// Adds a table, unless it has no rows.
    pub(crate) fn table(
        &mut self,
        title: &'static str,
        header: &'static [&'static str],
        rows: impl IntoIterator<Item = Vec<Field>>,
    ) {
        let rows: Vec<_> = rows.into_iter().collect();
        self.tables.extend((!rows.is_empty()).then_some(Table {
            title,
            header,
            rows,
            folded: false,
        }));
    }

    /// Folds the tables that `add` adds.
    pub(crate) fn folded(&mut self, add: impl FnOnce(&mut Self)) {
        let before = self.tables.len();
        add(self);
        self.tables[before..].iter_mut().for_each(|table| table.folded = true);
    }

    pub(crate) fn find(&mut self, level: Level, findings: &'a [Warning]) {
        self.findings.extend(findings.iter().map(|finding| (level, finding)));
    }
}

impl Field {
    pub(crate) fn words(text: impl Into<String>) -> Self {
        Self::Words(text.into())
    }

    pub(crate) fn name(text: impl Into<String>) -> Self {
        Self::Name(text.into())
    }

    pub(crate) fn count(count: u64) -> Self {
        Self::Figure(crate::words::grouped(count))
    }

    /// `66.7% (4/6)`.
    pub(crate) fn ratio(ratio: Ratio) -> Self {
        Self::Figure(if ratio.total == 0 {
            "-".into()
        } else {
            format!("{} ({ratio})", percent(ratio))
        })
    }

    pub(crate) fn place(file: Option<&str>, line: Option<u32>) -> Self {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        Self::Name(file.map(|file| format!("{file}{line}")).unwrap_or_default())
    }

    pub(crate) fn text(&self) -> &str {
        let (Self::Words(text) | Self::Name(text) | Self::Figure(text)) = self;
        text
    }
}

impl Table {
    pub(crate) fn holds_figures(&self, column: usize) -> bool {
        matches!(self.rows[0].get(column), Some(Field::Figure(_)))
    }
}
