//! A plain log, whose lines the user's regular expression takes apart.

use std::{path::Path, time::Duration};

use jiff::tz::TimeZone;
use model::{Action, Bias, LoggedOperation, Operation, Precision, Slug, Time, TimeRange, Warning};
use regex::Regex;

use super::{LogError, Logs, each_line};

const REQUIRED: [&str; 3] = ["time", "verb", "resource"];
const OPTIONAL: [&str; 3] = ["service", "system", "status"];

/// How to find an operation in a line.
#[derive(Clone, Debug)]
pub struct LinePattern {
    regex: Regex,
    service: Option<String>,
}

impl LinePattern {
    /// `service` stands in where a line names none.
    pub fn new(pattern: &str, service: Option<String>) -> Result<Self, LogError> {
        let refuse = |cause| Err(LogError::Pattern(cause));
        let regex = match Regex::new(pattern) {
            Ok(regex) => regex,
            Err(error) => return refuse(format!("is not valid: {error}")),
        };
        let groups: Vec<_> = regex.capture_names().flatten().collect();
        let known = [REQUIRED, OPTIONAL].concat();
        if let Some(unknown) = groups.iter().find(|group| !known.contains(group)) {
            return refuse(format!("has a group `{unknown}`, and may have {}", known.join(", ")));
        }
        if let Some(missing) = REQUIRED.iter().find(|group| !groups.contains(group)) {
            return refuse(format!("has no group `{missing}`"));
        }
        if service.is_none() && !groups.contains(&"service") {
            return refuse("has no group `service`, and --operations-service is not given".into());
        }
        Ok(Self { regex, service })
    }
}

impl Logs {
    /// Adds an operation for each line that `pattern` matches. Times without a zone are in `zone`.
    pub fn read_lines(
        &mut self,
        path: &Path,
        pattern: &LinePattern,
        zone: Option<&TimeZone>,
    ) -> Result<(), LogError> {
        let (name, first) = (path.display().to_string(), self.operations.len());
        each_line(path, |line, text| {
            let Some(found) = pattern.regex.captures(text.trim_end_matches(['\r', '\n'])) else {
                return Ok(());
            };
            let group = |name| found.name(name).map(|part| part.as_str().trim());
            let time = group("time").unwrap_or_default();
            let start = match Time::parse_with_precision(time, zone) {
                Ok((_, Precision::Day)) => {
                    Err(format!("`{time}` is not a date with a time of day"))
                }
                parsed => parsed.map(|(start, _)| start).map_err(|error| error.to_string()),
            };
            let start =
                start.map_err(|cause| LogError::Time { name: name.clone(), line, cause })?;
            let action = Action {
                system: group("system").unwrap_or("log"),
                verb: group("verb").unwrap_or("(unnamed)"),
                resource: group("resource").unwrap_or_default(),
                ..Action::default()
            };
            let service = group("service").or(pattern.service.as_deref()).unwrap_or("(unnamed)");
            let operation = self.shared(Operation::new(service, &action));
            let status = group("status").and_then(|code| code.parse().ok());
            let begins = TimeRange { start, end: start };
            self.operations.push(LoggedOperation { operation, begins, status });
            Ok(())
        })?;
        let added = &mut self.operations[first..];
        if added.is_empty() {
            let message = format!("no line of {name} matches the pattern for operations");
            let help = "try the pattern on one of its lines; it need not match all of the line";
            self.warnings.push(Warning::new(Slug::EmptyLog, message, help).with_bias(Bias::Low));
        }
        // A time in whole seconds stands for all of its second, in which a test may begin.
        let is_unit = |unit: &u32| {
            added.iter().all(|logged| logged.begins.start.micros() % i64::from(*unit) == 0)
        };
        let unit = [1_000_000, 1_000].into_iter().find(is_unit).unwrap_or(1);
        for logged in added {
            logged.begins.end = logged.begins.start.plus(Duration::from_micros(unit.into()));
        }
        Ok(())
    }
}
