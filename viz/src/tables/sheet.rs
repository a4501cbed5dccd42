//! A page of plain tables, which text, Markdown and HTML each write in their own way.

use std::fmt::Display;

use model::{Ratio, Warning};

use crate::wording::{Level, grouped, percent};

/// One report.
#[derive(Default)]
pub(crate) struct Sheet<'a> {
    /// The answer, in one line.
    pub(crate) headline: Vec<Field>,
    /// Sentences of our own that go with the headline.
    pub(crate) remarks: Vec<String>,
    pub(crate) findings: Vec<(Level, &'a Warning)>,
    pub(crate) tables: Vec<Table>,
    /// Whether it is meant to fit one screen, so that its findings are shortened too.
    pub(crate) is_brief: bool,
}

/// Rows under a title. A format leaves out a column that has no text.
pub(crate) struct Table {
    pub(crate) title: &'static str,
    pub(crate) header: &'static [&'static str],
    pub(crate) rows: Vec<Vec<Field>>,
    pub(crate) heading: Heading,
    /// How many rows a terminal shows without `--full`, unless it always shows all.
    pub(crate) limit: Option<usize>,
    /// Whether a format that can fold the table away starts with it folded.
    pub(crate) folded: bool,
}

/// What stands above a table in a terminal, where each line counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Heading {
    /// The title, and then the names of the columns.
    TitleAndColumns,
    /// Only the names of the columns, of which the first says what the table is about.
    Columns,
    /// Only the title with the number of rows, since the rows explain themselves.
    Title,
}

/// One cell. Its variant says whose text it is, and so how a format must escape it.
#[derive(Clone)]
pub(crate) enum Field {
    /// Our own words.
    Words(String),
    /// Our own words on something that makes a figure doubtful.
    Doubt(String),
    /// A name or a path from the user's files.
    Name(String),
    /// A file with its line, of which a narrow terminal may show only the file's name.
    Place(String),
    /// A test's name, of which a narrow terminal may leave out the package.
    Test(String),
    Figure(String),
    /// A bar that repeats a figure. Only a terminal draws it.
    Bar(Ratio),
}

impl<'a> Sheet<'a> {
    /// Adds a table, unless it has no rows.
    pub(crate) fn add(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.tables.push(table);
        }
    }

    /// Adds a table with a title and named columns, unless it has no rows.
    pub(crate) fn table(
        &mut self,
        title: &'static str,
        header: &'static [&'static str],
        rows: impl IntoIterator<Item = Vec<Field>>,
    ) {
        self.add(Table::new(title, header, rows));
    }

    pub(crate) fn add_findings(&mut self, level: Level, findings: &'a [Warning]) {
        self.findings.extend(findings.iter().map(|finding| (level, finding)));
    }
}

impl Table {
    /// How many rows a table shows without `--full`, unless it sets another limit.
    const USUAL_LIMIT: usize = 60;

    pub(crate) fn new(
        title: &'static str,
        header: &'static [&'static str],
        rows: impl IntoIterator<Item = Vec<Field>>,
    ) -> Self {
        let (rows, heading) = (rows.into_iter().collect(), Heading::TitleAndColumns);
        Self { title, header, rows, heading, limit: Some(Self::USUAL_LIMIT), folded: false }
    }

    /// A table whose rows explain themselves, so that a terminal does not name its columns.
    pub(crate) fn list(
        title: &'static str,
        header: &'static [&'static str],
        rows: impl IntoIterator<Item = Vec<Field>>,
    ) -> Self {
        Self { heading: Heading::Title, ..Self::new(title, header, rows) }
    }

    /// A table whose columns say what it is about, so that a terminal does not show its title.
    pub(crate) fn grid(
        title: &'static str,
        header: &'static [&'static str],
        rows: impl IntoIterator<Item = Vec<Field>>,
    ) -> Self {
        Self { heading: Heading::Columns, ..Self::new(title, header, rows) }
    }

    pub(crate) fn limited_to(self, limit: usize) -> Self {
        Self { limit: Some(limit), ..self }
    }

    pub(crate) fn whole(self) -> Self {
        Self { limit: None, ..self }
    }

    pub(crate) fn holds_figures(&self, column: usize) -> bool {
        matches!(self.rows[0].get(column), Some(Field::Figure(_)))
    }
}

impl Field {
    pub(crate) fn words(text: impl Into<String>) -> Self {
        Self::Words(text.into())
    }

    pub(crate) fn name(text: impl Display) -> Self {
        Self::Name(text.to_string())
    }

    pub(crate) fn count(count: u64) -> Self {
        Self::Figure(grouped(count))
    }

    /// `66.7% (4/6)`.
    pub(crate) fn ratio(ratio: Ratio) -> Self {
        Self::Figure(match ratio.total {
            0 => "-".into(),
            _ => format!("{} ({ratio})", percent(ratio)),
        })
    }

    /// `4/6`, `66.7%` and their bar.
    pub(crate) fn figures(ratio: Ratio) -> [Self; 3] {
        let counts = if ratio.total == 0 { "-".into() } else { ratio.to_string() };
        [Self::Figure(counts), Self::Figure(percent(ratio)), Self::Bar(ratio)]
    }

    pub(crate) fn place(file: Option<&str>, line: Option<u32>) -> Self {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let file = file.filter(|file| !file.is_empty());
        Self::Place(file.map(|file| format!("{file}{line}")).unwrap_or_default())
    }

    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Words(text)
            | Self::Doubt(text)
            | Self::Name(text)
            | Self::Place(text)
            | Self::Test(text)
            | Self::Figure(text) => text,
            Self::Bar(_) => "",
        }
    }
}
