//! Operations from logs: a Kubernetes audit log, or any text with the user's pattern.

mod audit;
mod pattern;

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
    sync::Arc,
};

use model::{Diagnostic, LoggedOperation, Operation, Slug, Warning};
pub use pattern::LinePattern;

const MAX_LINE: u64 = 256 << 20;

/// What logs say was done.
#[derive(Debug, Default)]
pub struct Logs {
    /// In no order.
    pub operations: Vec<LoggedOperation>,
    /// What makes the result doubtful.
    pub warnings: Vec<Warning>,
    /// What was skipped.
    pub notices: Vec<Warning>,
    known: BTreeSet<Arc<Operation>>,
}

/// Why a log could not be read. No variant quotes a line, which may hold a secret.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message explains it")]
pub enum LogError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("{name}:{line}: the line does not end within {} MiB", MAX_LINE >> 20)]
    LongLine { name: String, line: usize },
    #[error("{name}:{line}: not an event of a Kubernetes audit log")]
    NotAudit { name: String, line: usize },
    #[error("{name}:{line}: {cause}")]
    Time { name: String, line: usize, cause: String },
    #[error("the pattern for operations {0}")]
    Pattern(String),
}

impl Diagnostic for LogError {
    fn code(&self) -> Slug {
        match self {
            Self::Unreadable { .. } | Self::LongLine { .. } => Slug::UnreadableLog,
            Self::NotAudit { .. } => Slug::BadAuditLog,
            Self::Time { .. } => Slug::BadLogTime,
            Self::Pattern(_) => Slug::BadLogPattern,
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Unreadable { .. } => "give a file, or a glob for several",
            Self::LongLine { .. } => "give a log of text, with one event a line",
            Self::NotAudit { .. } => {
                "give the API server's --audit-log-path, in its format `json`: one event a line"
            }
            Self::Time { .. } => {
                "let the group `time` take the date and the time of day, and give the zone of \
                 times that name none with --operations-zone"
            }
            Self::Pattern(_) => {
                r"name its groups, as in '^(?<time>\S+) (?<service>\S+) (?<verb>\w+) (?<resource>\S+)'"
            }
        };
        Some(help.to_owned())
    }
}

impl Logs {
    /// Lets all occurrences of an operation share its names.
    fn shared(&mut self, operation: Operation) -> Arc<Operation> {
        self.known.get(&operation).cloned().unwrap_or_else(|| {
            let operation = Arc::new(operation);
            self.known.insert(Arc::clone(&operation));
            operation
        })
    }
}

/// Gives `take` each line that is not blank, with its number and its line end.
fn each_line(
    path: &Path,
    mut take: impl FnMut(usize, &str) -> Result<(), LogError>,
) -> Result<(), LogError> {
    let unreadable = |cause| LogError::Unreadable { name: path.display().to_string(), cause };
    let (_, bytes) = File::open(path).and_then(crate::framing::unpack).map_err(unreadable)?;
    let mut reader = BufReader::new(input::text::decoded(bytes));
    let (mut line, mut number) = (Vec::new(), 0);
    while reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line).map_err(unreadable)? > 0 {
        if line.len() as u64 == MAX_LINE {
            return Err(LogError::LongLine { name: path.display().to_string(), line: number + 1 });
        }
        // A lone carriage return ends a line too.
        for text in
            String::from_utf8_lossy(&line).split_inclusive('\r').filter(|text| *text != "\n")
        {
            number += 1;
            if !text.trim_ascii().is_empty() {
                take(number, text)?;
            }
        }
        line.clear();
    }
    Ok(())
}
