//! What decoders assumed, skipped or could not see, gathered for the report's notices.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use model::{Logged, Slug, Warning, counted, some_of};

#[derive(Default)]
pub(crate) struct Remarks {
    /// The services whose requests came from access logs.
    logged: BTreeSet<String>,
    /// Those among them with a line that has no place for a test's id.
    without_tags: BTreeSet<String>,
    has_whole_seconds: bool,
    /// For each access log, the number of its lines that are no entry.
    other_lines: BTreeMap<String, u64>,
    /// The files that have an entry. The others are skipped as a whole.
    files: BTreeSet<String>,
    /// Whether times that ClickHouse printed were read as UTC.
    pub(super) has_assumed_zone: bool,
}

impl Remarks {
    pub(super) fn read_request(&mut self, file: &str, service: &str, logged: Logged) {
        let note = |names: &mut BTreeSet<String>, name: &str| {
            if !names.contains(name) {
                names.insert(name.to_owned());
            }
        };
        note(&mut self.files, file);
        note(&mut self.logged, service);
        if !logged.shows_tags {
            note(&mut self.without_tags, service);
        }
        self.has_whole_seconds |= logged.start_within >= Duration::from_secs(1);
    }

    pub(super) fn pass_over_line(&mut self, file: &str) {
        *self.other_lines.entry(file.to_owned()).or_default() += 1;
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.files.extend(other.files);
        self.logged.extend(other.logged);
        self.without_tags.extend(other.without_tags);
        self.has_whole_seconds |= other.has_whole_seconds;
        self.has_assumed_zone |= other.has_assumed_zone;
        for (file, lines) in other.other_lines {
            *self.other_lines.entry(file).or_default() += lines;
        }
    }

    pub(crate) fn notices(&self) -> impl Iterator<Item = Warning> {
        let in_logs = self.other_lines.iter().filter(|(file, _)| self.files.contains(*file));
        let passed_over = in_logs.map(|(file, &lines)| {
            Warning::new(
                Slug::LogLinesPassedOver,
                format!("{file}: skipped {} without a request", counted(lines, "line")),
                "if requests are among them, log those in the server's default format or as JSON",
            )
        });
        let zone = self.has_assumed_zone.then(|| {
            Warning::new(
                Slug::TracesZoneAssumed,
                "ClickHouse prints its times without a zone; UTC is assumed",
                "if its server or your session is in another zone, give it with --traces-zone",
            )
        });
        passed_over.chain(zone).chain(self.limits_of_logs())
    }

    fn limits_of_logs(&self) -> Option<Warning> {
        if self.logged.is_empty() {
            return None;
        }
        let names = |services: &BTreeSet<String>| some_of(&services.iter().collect::<Vec<_>>());
        let mut sentences = vec![format!(
            "the requests of {} come from access logs, which do not show which handler ran or \
             what caused a call between services, so the coverage of dependencies is too low",
            names(&self.logged)
        )];
        if self.has_whole_seconds {
            sentences.push(
                "A request without a test's id, in a second that two tests share, counts for the \
                 suite and for neither test"
                    .to_owned(),
            );
        }
        let mut help = "trace the services to credit each test with the calls that it causes";
        if !self.without_tags.is_empty() {
            sentences.push(format!(
                "The logs of {} have no user agent, so only time ties their requests to tests, and \
                 other people's requests count too",
                names(&self.without_tags)
            ));
            help = "log the user agent, which carries a test's id; in Spring Boot, set \
                    server.tomcat.accesslog.pattern=combined";
        }
        Some(Warning::new(Slug::ReadFromAccessLogs, sentences.join(". "), help))
    }
}
