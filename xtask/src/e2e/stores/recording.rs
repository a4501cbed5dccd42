//! A run of some tests, and the report that its trace file gives.

use anyhow::{Result, ensure};
use jiff::SignedDuration;
use serde_json::Value;

use crate::in_repository;
use crate::scratch::Scratch;
use crate::shop;
use crate::spancov::{Report, Spancov};
use crate::traffic::{self, jaeger, zipkin};

pub(super) struct Recording<'a> {
    spancov: &'a Spancov,
    /// The options that name its sources and its tests.
    inputs: Vec<String>,
    /// Its spans in Zipkin's form, which both Zipkin and Jaeger take.
    pub(super) spans: Vec<Value>,
    from_file: Report,
}

impl<'a> Recording<'a> {
    /// Every seventh trace of the made-up traffic: more than one search of a query API returns.
    pub(super) fn made_up(spancov: &'a Spancov, scratch: &Scratch) -> Result<Self> {
        let traces: Vec<_> = traffic::during_suite().into_iter().step_by(7).collect();
        let file = scratch.write("traces.json", &jaeger::export(&traces).to_string())?;
        let tests = scratch.write("tests.csv", &traffic::tests_csv(SignedDuration::ZERO))?;
        let sources = in_repository(traffic::SOURCES).display().to_string();
        Self::new(
            spancov,
            &["--source", &sources, "--tests", &tests],
            &file,
            zipkin::spans(&traces),
        )
    }

    /// The shop's Selenium run, as the real agent recorded it.
    pub(super) fn of_shop(spancov: &'a Spancov) -> Result<Self> {
        let [config, file] = ["spancov.toml", "recording/traces.jsonl"]
            .map(|name| in_repository(shop::SOURCES).join(name).display().to_string());
        Self::new(spancov, &["--config", &config], &file, shop::recording::zipkin_spans()?)
    }

    fn new(spancov: &'a Spancov, inputs: &[&str], file: &str, spans: Vec<Value>) -> Result<Self> {
        let from_file = spancov.report(&[inputs, &["--traces", file]].concat())?;
        let read = &from_file.0["spans"]["read"];
        ensure!(*read == spans.len(), "{read} of the {} spans in {file} were read", spans.len());
        Ok(Self {
            spancov,
            inputs: inputs.iter().map(|input| (*input).to_owned()).collect(),
            spans,
            from_file,
        })
    }

    /// `options`, and those that name its sources and its tests.
    pub(super) fn with<'o>(&'o self, options: &[&'o str]) -> Vec<&'o str> {
        self.inputs.iter().map(String::as_str).chain(options.iter().copied()).collect()
    }

    /// Checks that these options for the traces give the file's report, down to the span account.
    pub(super) fn is_given_by(&self, options: &[&str]) -> Result<()> {
        self.spancov.report(&self.with(options))?.equals(&self.from_file, &["notices", "revision"])
    }

    /// Checks that `doctor` finds the set-up sound and says each of `facts`.
    pub(super) fn is_described(&self, options: &[&str], facts: &[&str]) -> Result<()> {
        let sheet = self.spancov.doctor(&self.with(options))?;
        ensure!(facts.iter().all(|fact| sheet.contains(fact)), "not all of {facts:?} in\n{sheet}");
        Ok(())
    }
}
