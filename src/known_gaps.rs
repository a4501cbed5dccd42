//! The ratchet: a committed list of the endpoints that are known to be uncovered.

use std::{collections::BTreeSet, path::Path};

use model::{Address, Coverage, EndpointIdentity, Slug};

use crate::{
    failure::{Failure, Result},
    files, terminal,
};

const HEADER: &str = "\
# Endpoints that no test covers yet, as SERVICE METHOD PATH. Any other gap fails the build.
# `--update-known-gaps` takes out what has since been covered or removed, and never adds.
";

pub(crate) struct KnownGaps {
    /// Each line as it was written, with its ending, and the endpoint that it names.
    lines: Vec<(String, Option<EndpointIdentity>)>,
}

impl KnownGaps {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path).map_err(|mut failure| {
            if !path.exists() {
                failure.help = Some("--update-known-gaps writes the first list".into());
            }
            failure
        })?;
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        let lines = text.split_inclusive(line_end).zip(1..).map(|(line, number)| {
            let named = parse(line).ok_or_else(|| {
                let message = format!(
                    "{}:{number}: `{}` is not SERVICE METHOD PATH",
                    path.display(),
                    line.trim()
                );
                Failure::new(
                    Slug::BadKnownGaps,
                    message,
                    "write it as `orders GET /orders/{id}`, or begin it with #",
                )
            })?;
            Ok((line.to_owned(), named))
        });
        Ok(Self { lines: lines.collect::<Result<_>>()? })
    }

    /// Every gap of `coverage`, for a team's first list.
    pub(crate) fn first(coverage: &Coverage) -> Self {
        let gaps = coverage
            .endpoints
            .iter()
            .filter(|result| !result.covered)
            .map(|result| &result.endpoint);
        let gaps = gaps.map(|endpoint| (format!("{endpoint}\n"), Some(endpoint.identity())));
        Self { lines: [(HEADER.to_owned(), None)].into_iter().chain(gaps).collect() }
    }

    /// The endpoints that it lists, with their services spelled as in `coverage`.
    pub(crate) fn identities(&self, coverage: &Coverage) -> BTreeSet<EndpointIdentity> {
        let named = self.lines.iter().filter_map(|(_, named)| named.as_ref());
        named.map(|named| respelled(named, coverage)).collect()
    }

    /// Drops the lines that are no longer gaps, and gives how many there were.
    pub(crate) fn shrink(&mut self, coverage: &Coverage) -> usize {
        let gaps = Self::first(coverage).identities(coverage);
        let before = self.lines.len();
        self.lines.retain(|(_, named)| {
            named.as_ref().is_none_or(|named| gaps.contains(&respelled(named, coverage)))
        });
        before - self.lines.len()
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, |out| {
            self.lines.iter().try_for_each(|(line, _)| out.write_all(line.as_bytes()))
        })?;
        terminal::say(&format!("Wrote {}", path.display()));
        Ok(())
    }
}

fn respelled((service, method, path): &EndpointIdentity, coverage: &Coverage) -> EndpointIdentity {
    let names = coverage.services.iter().map(|result| &result.service.name);
    let alike = names.filter(|name| name.eq_ignore_ascii_case(service));
    (alike.max_by_key(|name| *name == service).unwrap_or(service).clone(), method, path.clone())
}

#[expect(clippy::option_option, reason = "a broken line, a comment, or an endpoint")]
fn parse(line: &str) -> Option<Option<EndpointIdentity>> {
    let words: Vec<_> = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
    if words.is_empty() {
        return Some(None);
    }
    // A service's name and a regex in a path may both hold spaces.
    (1..words.len() - 1).find_map(|at| {
        let address = Address::parse(words[at], &words[at + 1..].join(" ")).ok()?;
        Some(Some(address.identity_in(&words[..at].join(" "))))
    })
}
