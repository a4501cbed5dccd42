//! The pipeline from JaCoCo's agents and reports to the lines of a coverage.

mod meter;
mod per_test;
mod reports;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

use harness::jacoco::{Analysis, Dump, Executions};
use model::{Coverage, Inventory, LineSet, Lines, Service, ServiceLines, Signature, Slug, Warning};
use rayon::prelude::*;

pub(crate) use self::meter::Meter;
use self::per_test::Interval;
use crate::{
    args::{Jacoco, Of, Sources},
    failure::{Failure, Result},
    files,
};

/// The measurement of lines, from before the tests until after them.
pub(crate) struct LineMeasurement {
    meter: Option<Meter>,
    reports: Vec<Of<PathBuf>>,
    /// When the tests began, if spancov started them.
    began: Option<SystemTime>,
    has_last_dump: bool,
    reset: bool,
    per_test: bool,
    /// Of the services that gave a whole dump before the tests.
    before: Dump,
    /// Everything that any dump has shown, which a reset or a restart cannot take away.
    after: Dump,
    intervals: Vec<Interval>,
    notices: Vec<Warning>,
}

impl LineMeasurement {
    /// Checks the options, so that a mistake costs no test run. It asks no agent yet.
    pub(crate) fn prepare(
        options: &Jacoco,
        sources: &Sources,
        inventory: &Inventory,
    ) -> Result<Self> {
        for report in &options.reports {
            known_service(&report.service, inventory, "--jacoco-xml")?;
        }
        Ok(Self {
            meter: Meter::prepare(options, sources, inventory)?,
            reports: options.reports.clone(),
            began: None,
            has_last_dump: false,
            reset: options.reset,
            per_test: options.per_test,
            before: Dump::new(),
            after: Dump::new(),
            intervals: Vec::new(),
            notices: Vec::new(),
        })
    }

    /// For tests that have already run. A service's report is of that time, and its agent is not.
    pub(crate) fn afterwards(
        options: &Jacoco,
        sources: &Sources,
        inventory: &Inventory,
    ) -> Result<Self> {
        let mut own = Jacoco { reset: false, per_test: false, ..options.clone() };
        own.agents
            .retain(|agent| options.reports.iter().all(|report| report.service != agent.service));
        Self::prepare(&own, sources, inventory)
    }

    /// Dumps before `tests` and, if asked, whenever their listeners end one in `folder`.
    pub(crate) fn around<T>(&mut self, folder: &Path, tests: impl FnOnce() -> T) -> T {
        self.began = Some(SystemTime::now());
        let Some(meter) = &mut self.meter else { return tests() };
        self.before = meter.dump_and_tell(self.reset);
        if self.reset {
            self.before.values_mut().for_each(|ran| *ran = Executions::default());
        }
        self.after = self.before.clone();
        for (service, address, cause) in meter.agents.silent() {
            self.before.remove(service);
            self.notices.push(Warning::new(
                Slug::NoLineBaseline,
                format!("the JaCoCo agent of `{service}` at {address} gave no dump before the tests ({cause})"),
                "start the service before spancov, to tell its start-up from what the tests gained",
            ));
        }
        let outcome = if self.per_test {
            per_test::watch(&mut meter.agents, self.reset, folder, &mut self.intervals, tests)
        } else {
            tests()
        };
        for interval in &self.intervals {
            unite(&mut self.after, &interval.dump);
        }
        outcome
    }

    /// Takes the last dump, unless that has been done.
    pub(crate) fn take_last_dump(&mut self) {
        if let Some(meter) = self.meter.as_mut().filter(|_| !self.has_last_dump) {
            unite(&mut self.after, &meter.dump_and_tell(false));
        }
        self.has_last_dump = true;
    }

    /// Takes the last dump, reads the reports, and gives `coverage` its lines, if any were asked for.
    pub(crate) fn finish(mut self, sources: &Sources, coverage: &mut Coverage) -> Result<()> {
        let mut lines = Lines::default();
        self.take_last_dump();
        if let Some(meter) = &self.meter {
            let names: Vec<_> = meter.services().collect();
            let measured: Vec<_> =
                names.into_par_iter().map(|name| self.measure(meter, name)).collect();
            let mut analyses = BTreeMap::new();
            for (service, analysis, warning) in measured {
                analyses.extend(analysis.map(|analysis| (service.name.clone(), analysis)));
                coverage.warnings.extend(warning);
                lines.services.push(service);
            }
            coverage.warnings.extend(meter.agents.warnings());
            lines.reset = self.reset;
            if self.per_test {
                let start = (!self.reset).then_some(&self.before);
                lines.tests =
                    per_test::count(meter, &analyses, start, &self.intervals, &mut self.notices)?;
            }
        }
        for report in &self.reports {
            for path in files::expand(std::slice::from_ref(&report.value), "--jacoco-xml")? {
                reports::add(&mut lines, &report.service, &path)?;
                coverage
                    .warnings
                    .extend(self.began.and_then(|began| reports::staleness(&path, began)));
            }
        }
        if !lines.services.is_empty() {
            let callees = callees(sources, coverage, &lines)?;
            matcher::add_lines(coverage, lines, &callees);
            coverage.notices.append(&mut self.notices);
            coverage.notices.sort();
            coverage.warnings.sort();
        }
        Ok(())
    }

    fn measure(
        &self,
        meter: &Meter,
        name: &str,
    ) -> (ServiceLines, Option<Analysis>, Option<Warning>) {
        let (extent, analysis, warning) = meter.analyze_service(name, self.after.get(name));
        let Some(analysis) = analysis else { return (ServiceLines::unknown(name), None, warning) };
        let before = self.before.get(name).map(|before| meter.ran(name, before, &analysis));
        let (before, warning) = match before.transpose() {
            Ok(before) => (before, warning),
            Err(error) => (None, Some(meter::analysis_failed(name, &error))),
        };
        let service = ServiceLines {
            extent,
            code: analysis.code.clone(),
            ran: analysis.ran.clone(),
            added: before.map(|before: LineSet| analysis.ran.without(&before)),
            ..ServiceLines::unknown(name)
        };
        (service, Some(analysis), warning)
    }
}

/// It reads method bodies, which a plain scan leaves unread.
fn callees(
    sources: &Sources,
    coverage: &Coverage,
    lines: &Lines,
) -> Result<BTreeMap<Signature, LineSet>> {
    let roots = files::expand(&sources.paths, "--source")?;
    if roots.is_empty() {
        return Ok(BTreeMap::new());
    }
    let services = coverage.services.iter().map(|service| &service.service);
    let measured =
        services.filter(|service| lines.services.iter().any(|own| own.name == service.name));
    let with_endpoints = measured.map(|service| {
        let endpoints = coverage.endpoints.iter().map(|result| &result.endpoint);
        (service, endpoints.filter(|endpoint| endpoint.service == service.name).collect())
    });
    Ok(analyzer::callees(&roots, &with_endpoints.collect::<Vec<_>>())?)
}

pub(crate) fn unite(whole: &mut Dump, more: &Dump) {
    for (service, executions) in more {
        whole.entry(service.clone()).or_default().unite(executions);
    }
}

pub(crate) fn known_service<'s>(
    name: &str,
    inventory: &'s Inventory,
    flag: &str,
) -> Result<&'s Service> {
    let services = &inventory.services;
    services.iter().find(|service| service.name == name).ok_or_else(|| {
        let help = matcher::service_help(name, services.iter().map(|service| &*service.name));
        Failure::new(
            Slug::NoSuchService,
            format!("{flag} names `{name}`, which the inventory lacks"),
            help,
        )
    })
}
