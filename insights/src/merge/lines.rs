//! Unites the line coverage of several runs, one run at a time.

use std::collections::BTreeMap;

use model::{Extent, Lines, ServiceLines, Slug, Warning};

/// The lines of the runs so far.
#[derive(Default)]
pub(super) struct LineSum {
    runs: usize,
    /// The lines of the first run, until there is a second.
    only: Option<Lines>,
    services: BTreeMap<String, ServiceSum>,
    has_lines: bool,
    has_lines_of_tests: bool,
    has_run_without_reset: bool,
}

#[derive(Default)]
struct ServiceSum {
    lines: Option<ServiceLines>,
    /// How many runs have lines of the service.
    runs: usize,
    has_different_code: bool,
}

impl LineSum {
    pub(super) fn add(&mut self, run: Option<Lines>) {
        self.runs += 1;
        self.only = if self.runs == 1 { run.clone() } else { None };
        let Some(run) = run else { return };
        self.has_lines = true;
        self.has_lines_of_tests |= !run.tests.is_empty();
        self.has_run_without_reset |= !run.reset;
        for service in run.services {
            self.services.entry(service.name.clone()).or_default().add(service);
        }
    }

    /// The lines of all runs as one, and a notice for whatever could not be united.
    pub(super) fn finish(self) -> (Option<Lines>, Vec<Warning>) {
        let Self { runs, only, services, has_lines, has_lines_of_tests, has_run_without_reset } =
            self;
        if runs == 1 || !has_lines {
            return (only, Vec::new());
        }
        let mut notices = Vec::new();
        let mut notice = |message: String, help: &str| {
            notices.push(Warning::new(Slug::LinesNotMerged, message, help));
        };
        if has_lines_of_tests {
            notice("the lines of single tests are left out".into(), "each run's own file has them");
        }
        let services = services.into_iter().map(|(name, sum)| {
            if sum.has_different_code {
                let message =
                    format!("the lines of `{name}` are left out: the runs had different code");
                notice(message, "measure all against one build");
                return ServiceLines::unknown(name);
            }
            let Some(mut whole) = sum.lines else { return ServiceLines::unknown(name) };
            if sum.runs < runs {
                let message =
                    format!("{} of {runs} runs have no lines of `{name}`", runs - sum.runs);
                notice(message, "its line coverage may be too low; measure lines in every run");
                whole.extent = Extent::Partial;
            }
            whole
        });
        let services = services.collect();
        (Some(Lines { services, reset: !has_run_without_reset, ..Lines::default() }), notices)
    }
}

impl ServiceSum {
    fn add(&mut self, more: ServiceLines) {
        if more.extent == Extent::Unknown {
            return;
        }
        self.runs += 1;
        let Some(whole) = &mut self.lines else {
            self.lines = Some(more);
            return;
        };
        self.has_different_code |= whole.code != more.code;
        whole.extent = whole.extent.max(more.extent);
        whole.ran.unite(&more.ran);
        whole.added = whole.added.take().zip(more.added).map(|(mut added, more)| {
            added.unite(&more);
            added
        });
        whole.endpoints.extend(more.endpoints);
        whole
            .endpoints
            .sort_by_cached_key(|lines| (lines.address.clone(), lines.callees.is_none()));
        whole.endpoints.dedup_by(|a, b| a.address == b.address);
    }
}
