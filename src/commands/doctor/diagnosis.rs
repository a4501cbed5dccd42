//! What the doctor found, in the words that it is shown in.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use model::counted;
use model::{Coverage, Inventory, TestRuns, Time, TimeRange, Tracing, Warning};
use tracer::{Reading, StoreFacts};
use viz::Level;

use super::trace_summary::TraceSummary;
use crate::{
    commands::instrumentation::how_to_trace,
    failure::{Exit, Failure, Result},
    output,
};

#[derive(Default)]
pub(super) struct Diagnosis {
    /// A label, or none where the last one goes on, and a fact.
    rows: Vec<(&'static str, String)>,
    errors: Vec<Failure>,
    warnings: BTreeSet<Warning>,
    notices: BTreeSet<Warning>,
}

impl Diagnosis {
    pub(super) fn attempt<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|failure| self.errors.push(failure)).ok()
    }

    pub(super) fn note(&mut self, warnings: &[Warning], notices: &[Warning]) {
        self.warnings.extend(warnings.iter().cloned());
        self.notices.extend(notices.iter().cloned());
    }

    pub(super) fn unchecked(&mut self, label: &'static str, given: bool) {
        self.row(label, if given { "cannot be read: see below" } else { "not given" }.to_owned());
    }

    fn row(&mut self, label: &'static str, fact: String) {
        self.rows.push((label, fact));
    }

    pub(super) fn sources(&mut self, inventory: Option<&Inventory>, given: bool) {
        let Some(inventory) = inventory else { return self.unchecked("Sources", given) };
        let endpoints = counted(inventory.endpoints.len(), "endpoint");
        let services = counted(inventory.services.len(), "service");
        self.row("Sources", format!("{endpoints} in {services}"));
        self.note(&inventory.warnings, &inventory.notices);
    }

    pub(super) fn tests(&mut self, runs: Option<&TestRuns>, given: bool) {
        let Some(runs) = runs else { return self.unchecked("Tests", given) };
        let tests = counted(runs.tests.len(), "test");
        let when =
            runs.period().map_or_else(|| "with no times".to_owned(), |period| period.to_string());
        self.row("Tests", format!("{tests}, {when}"));
        self.note(&runs.warnings, &runs.notices);
    }

    pub(super) fn traces(&mut self, reading: &Reading, summary: &TraceSummary) {
        reading.stores.iter().for_each(|store| self.store(store));
        let (spans, requests) =
            (counted(summary.spans(), "span"), counted(summary.requests, "request"));
        self.row("Traces", format!("{spans}: {requests}, {} with a test tag", summary.tagged));
        if let Some(period) = summary.period {
            self.row("", format!("requests from {period}"));
        }
    }

    fn store(&mut self, store: &StoreFacts) {
        self.row("Store", format!("{} at {}", store.product, store.name));
        self.row("", format!("layout: {}", store.layout));
        if let Some(held) = store.held {
            let last = held.end.minus(std::time::Duration::from_micros(1));
            self.row("", format!("spans seen from {} to {last}", held.start));
        }
        if let Some(asked) = store.asked {
            self.row("", format!("read: {asked}"));
        }
        match store.clock_offset.map(|offset| offset.as_secs()) {
            // A `Date` header has whole seconds.
            Some(-1..=1) => self.row("", "its clock agrees with this machine's".to_owned()),
            Some(seconds) => {
                let gap = gap(SignedDuration::from_secs(seconds), ["behind", "ahead of"]);
                self.row("", format!("its clock is {gap} this machine's"));
            }
            None => {}
        }
    }

    /// Gaps that point the same way at both ends are a clock offset.
    pub(super) fn clocks(&mut self, tests: Option<TimeRange>, summary: &TraceSummary) {
        let Some((tests, requests)) = tests.zip(summary.period) else { return };
        let apart = |request: Time, test: Time| {
            gap(Timestamp::from(request).duration_since(test.into()), ["before", "after"])
        };
        let (first, last) = (apart(requests.start, tests.start), apart(requests.end, tests.end));
        self.row("Clocks", format!("the first request comes {first} the tests begin"));
        self.row("", format!("the last request comes {last} they end"));
    }

    pub(super) fn services(&mut self, summary: &TraceSummary, coverage: Option<&Coverage>) {
        let mut unlisted = summary.services.clone();
        let mut facts = Vec::new();
        for declared in coverage.iter().flat_map(|coverage| &coverage.services) {
            let name = &declared.service.name;
            let names = declared.traced_as.iter().chain([name]);
            let spans: u64 = names.filter_map(|name| unlisted.remove(name)).sum();
            let matched = if declared.traced_as.iter().all(|traced| traced == name) {
                "matched".to_owned()
            } else {
                format!("matched as {}", declared.traced_as.join(", "))
            };
            let state = match declared.tracing {
                Tracing::NotDeployed => "not deployed".to_owned(),
                Tracing::Inferred => "has no agent, so its callers' spans count".to_owned(),
                Tracing::NoTracesSeen => format!(
                    "not matched: no span has its name. If it is not traced yet, {}",
                    how_to_trace(declared.service.language)
                ),
                Tracing::Traced => format!("{matched}, {}", counted(spans, "span")),
                Tracing::NotCalled => {
                    format!("{matched}; its agent is alive, and no test called it")
                }
            };
            facts.push(format!("{name}: {state}"));
        }
        let state = if coverage.is_some() { "not matched: only in the traces, " } else { "" };
        facts.extend(
            unlisted
                .iter()
                .map(|(name, &spans)| format!("{name}: {state}{}", counted(spans, "span"))),
        );
        for (position, fact) in facts.into_iter().enumerate() {
            self.row(if position == 0 { "Services" } else { "" }, fact);
        }
        if let Some(Coverage { suite, spans, .. }) = coverage {
            self.row("Coverage", format!("{suite} endpoints, from {}", counted(spans.hits, "hit")));
        }
    }

    pub(super) fn print(self) -> Result<Exit> {
        let (errors, warnings) = (self.errors.len(), self.warnings.len());
        let (verdict, exit) = match (errors, warnings) {
            (0, 0) => ("What was given is sound.".to_owned(), Exit::Done),
            (0, _) => (
                format!("Coverage would be doubtful: {}.", counted(warnings, "warning")),
                Exit::GateFailed,
            ),
            _ => (format!("A report would fail: {}.", counted(errors, "error")), Exit::BadInput),
        };
        let findings = [(Level::Notice, &self.notices), (Level::Warning, &self.warnings)];
        output::print(true, |out| {
            for (label, fact) in &self.rows {
                writeln!(out, "{label:10}{}", fact.replace(char::is_control, "\u{fffd}"))?;
            }
            for (level, finding) in findings
                .into_iter()
                .flat_map(|(level, all)| all.iter().map(move |finding| (level, finding)))
            {
                writeln!(out, "\n{}", viz::styled_finding(level, finding))?;
            }
            for Failure { code, message, help } in &self.errors {
                writeln!(out, "\n{}", viz::finding(Level::Error, *code, message, help.as_deref()))?;
            }
            writeln!(out, "\n{verdict}")
        })?;
        Ok(exit)
    }
}

fn gap(length: SignedDuration, [negative, positive]: [&str; 2]) -> String {
    let shown = SignedDuration::new(length.as_secs(), length.subsec_millis() * 1_000_000).abs();
    format!("{shown:#} {}", if length.is_negative() { negative } else { positive })
}
