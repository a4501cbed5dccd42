//! The plain record that CSV and JSON share: `test`, `start`, `end`, `status`, `module`,
//! `trace_id` and `selector`.

use model::{TimeRange, TraceId};

use crate::{
    Fault,
    files::File,
    name::Name,
    report::{Attempt, status_of},
    time::Clock,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Test,
    Start,
    End,
    Status,
    Module,
    Trace,
    Selector,
}

impl Field {
    /// Its names, best first. A bare `name` is not one: spans and steps have names and times too.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Test => &["test", "testname", "testid", "testcase"],
            Self::Start => &["start", "starttime", "started", "startedat", "begin"],
            Self::End => &["end", "endtime", "ended", "endedat", "finished", "finishedat", "stop"],
            Self::Status => &["status", "result", "outcome"],
            Self::Module => &["module"],
            Self::Trace => &["traceid", "traceids"],
            Self::Selector => &["selector"],
        }
    }

    /// Its position among column headings or keys, whatever their case, spacing and punctuation.
    pub(super) fn position(self, headings: &[impl AsRef<str>]) -> Option<usize> {
        self.names().iter().find_map(|name| {
            headings.iter().position(|heading| {
                // A unit or a zone may follow in brackets.
                let heading = heading.as_ref().split(['(', '[']).next().unwrap_or_default();
                let letters = heading.chars().filter(|c| c.is_alphanumeric());
                letters.map(|c| c.to_ascii_lowercase()).eq(name.chars())
            })
        })
    }
}

/// Whether headings or keys are those of a record, if only of one that lacks a time.
pub(super) fn is_record(headings: &[impl AsRef<str>]) -> bool {
    let has = |field: Field| field.position(headings).is_some();
    has(Field::Test) && (has(Field::Start) || has(Field::End))
}

/// Reads one record, whose trimmed values `value` gives.
pub(super) fn attempt(
    value: impl Fn(Field) -> Option<String>,
    file: &File,
    clock: &mut Clock<'_>,
) -> Result<Attempt, Fault> {
    let value = |field| value(field).filter(|text| !text.is_empty());
    let id = value(Field::Test).ok_or(Fault::Missing("test"))?;
    let status = value(Field::Status).map(|word| status_of(&word)).unwrap_or_default();
    let mut time = |field, name| clock.read(name, &value(field).ok_or(Fault::Missing(name))?);
    let mut window = || {
        Ok(Some(TimeRange { start: time(Field::Start, "start")?, end: time(Field::End, "end")? }))
    };
    let window = Attempt::excusing(status, window())?;
    let mut attempt = Attempt::new(Name::whole(&id), status, window)?;
    attempt.origin.module = value(Field::Module).map(Into::into).or_else(|| file.built_module());
    // Several ids may come as a JSON array, or in one cell with any separator.
    let traces = value(Field::Trace).unwrap_or_default();
    let ids = traces.split(|c: char| c.is_whitespace() || ",;|[]\"".contains(c));
    attempt.traces = ids.filter(|id| !id.is_empty()).map(TraceId::parse).collect();
    // A column of this name may hold anything, such as the CSS selector of a step.
    attempt.selector = value(Field::Selector).and_then(|json| serde_json::from_str(&json).ok());
    Ok(attempt)
}
