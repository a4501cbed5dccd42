//! Puts a coverage through the gates, writes it, and gives the exit status.

use std::collections::BTreeSet;

use insights::{Side, gates};
use model::{Coverage, Diff, Metric, Percent, Slug, Warning};
use viz::{Kind, Level, Subject};

use crate::{
    args::{Allowed, Gates, Outputs, metric_names},
    failure::{Exit, Failure, Result},
    file_uses,
    known_gaps::KnownGaps,
    output::Plan,
    stored::Stored,
    terminal,
};

/// Checked gate and output settings. Built before the tests start, so that a bad flag fails early.
pub(crate) struct GatePlan {
    plan: Plan,
    gates: Gates,
    metrics: Vec<(Metric, Percent)>,
    base: Option<Stored>,
    known_gaps: Option<KnownGaps>,
}

impl GatePlan {
    pub(crate) fn prepare(outputs: &Outputs, gates: &Gates) -> Result<Self> {
        let refuse = |message, help| Err(Failure::new(Slug::BadGate, message, help));
        match (&gates.base, gates.no_drop || gates.no_new_gaps) {
            (None, true) => {
                return refuse(
                    "--no-drop and --no-new-gaps need a base",
                    "give a saved coverage with --base FILE",
                );
            }
            (Some(_), false) => {
                return refuse("no gate uses the base", "add --no-drop or --no-new-gaps");
            }
            _ => {}
        }
        if gates.update_known_gaps && gates.known_gaps.is_none() {
            return refuse(
                "--update-known-gaps needs their file",
                "name it with --known-gaps FILE",
            );
        }
        let metrics = gates.fail_under.iter().map(|goal| {
            let name = goal.name.as_deref().unwrap_or(Metric::ENDPOINTS.name);
            let help =
                format!("the metrics are {}; --fail-under-service is for services", metric_names());
            let unknown =
                || Failure::new(Slug::BadGate, format!("there is no metric `{name}`"), help);
            Ok((Metric::named(name).ok_or_else(unknown)?, goal.percent))
        });
        let goals = gates.fail_under.iter().chain(&gates.fail_under_service);
        let fractions: Vec<_> = goals.filter_map(|goal| fraction(goal.percent)).collect();
        terminal::findings(Level::Notice, &fractions);
        // The known gaps may not exist yet, and so are not always read.
        file_uses::note_inputs(gates.known_gaps.as_slice())?;
        let known_gaps =
            gates.known_gaps.as_deref().filter(|path| path.exists() || !gates.update_known_gaps);
        Ok(Self {
            plan: Plan::renewing(outputs, Kind::Coverage, gates.base.as_deref())?,
            gates: gates.clone(),
            metrics: metrics.collect::<Result<_>>()?,
            base: gates.base.as_deref().map(Stored::read).transpose()?,
            known_gaps: known_gaps.map(KnownGaps::read).transpose()?,
        })
    }

    /// Writes the outputs whatever the gates say, even if one cannot be judged. Only a coverage that
    /// passes may replace the base or shrink the known gaps.
    pub(crate) fn deliver(mut self, mut coverage: Coverage) -> Result<Exit> {
        model::fill_in_biases(&mut coverage.warnings);
        if !self.gates.ignore_statuses.is_empty() {
            gates::ignore_statuses(&mut coverage, &self.gates.ignore_statuses);
        }
        let (warnings, allowed) = (&coverage.warnings, &self.gates.allow);
        let outcome = self.check_gates(&coverage).map(|failed| {
            if self.gates.any() {
                Outcome::of_gates(failed, warnings, allowed)
            } else {
                Outcome::Passed
            }
        });
        let strictness =
            if self.gates.strict { refuse_warnings(warnings, allowed) } else { Ok(()) };
        let has_passed = matches!((&outcome, &strictness), (Ok(Outcome::Passed), Ok(())));

        let mut notices = allowed.unused(warnings);
        if let Some(base) = &self.gates.base
            && !has_passed
            && self.plan.spare(base)
        {
            let message = format!("{} is the base, and stays as it was", base.display());
            let help = "only a coverage that passes the gates renews it; to renew it anyway, run \
                        once without them (--no-gates turns off those of spancov.toml)";
            notices.push(Warning::new(Slug::BaseKept, message, help));
        }
        coverage.failed_gates = outcome.iter().flat_map(Outcome::findings).cloned().collect();
        self.plan.write(Subject::Coverage(&coverage))?;
        terminal::findings(Level::Notice, &notices);

        let exit = outcome?.announce();
        strictness?;
        if has_passed {
            self.update_known_gaps(&coverage)?;
        }
        Ok(exit)
    }

    /// The gates that fail.
    fn check_gates(&self, coverage: &Coverage) -> Result<Vec<Warning>> {
        let mut failed = Vec::new();
        for &(metric, goal) in &self.metrics {
            failed.extend(gates::minimum(coverage, metric, goal)?);
        }
        let goals = || self.gates.fail_under_service.iter();
        let each = goals().rfind(|goal| goal.name.is_none()).map(|goal| goal.percent);
        let own: Vec<_> =
            goals().filter_map(|goal| Some((goal.name.as_deref()?, goal.percent))).collect();
        failed.extend(gates::services(coverage, each, &own)?);
        if let Some(base) = &self.base {
            let diff = insights::diff(base.side(), Side::Coverage(coverage));
            failed.extend(against_base(&diff, self.gates.no_drop, self.gates.no_new_gaps)?);
        }
        if let Some((known, path)) = self.known_gaps.as_ref().zip(self.gates.known_gaps.as_ref()) {
            failed.extend(gates::ratchet(
                coverage,
                &known.identities(coverage),
                &path.to_string_lossy(),
            ));
        }
        Ok(failed)
    }

    fn update_known_gaps(&mut self, coverage: &Coverage) -> Result<()> {
        let Some(path) = &self.gates.known_gaps else { return Ok(()) };
        let Some(known) = &mut self.known_gaps else {
            return KnownGaps::first(coverage).write(path);
        };
        match (known.shrink(coverage), self.gates.update_known_gaps) {
            (0, _) => {}
            (_, true) => known.write(path)?,
            (stale, false) => {
                let message =
                    format!("lines of {} that are no longer gaps: {stale}", path.display());
                let help = "--update-known-gaps takes them out, so that they cannot come back";
                terminal::findings(
                    Level::Notice,
                    &[Warning::new(Slug::StaleKnownGaps, message, help)],
                );
            }
        }
        Ok(())
    }
}

/// JaCoCo's rules write 80 % as 0.8, which here would pass nearly everything.
fn fraction(goal: Percent) -> Option<Warning> {
    let value = goal.value();
    let help = format!("thresholds are percentages: for {0:.0}%, write {0:.0}", value * 100.0);
    (value > 0.0 && value < 1.0)
        .then(|| Warning::new(Slug::TinyGoal, format!("a gate's threshold is only {value}%"), help))
}

pub(crate) fn against_base(diff: &Diff, no_drop: bool, no_new_gaps: bool) -> Result<Vec<Warning>> {
    let dropped = if no_drop { gates::no_drop(diff)? } else { None };
    let gaps = if no_new_gaps { gates::no_new_gaps(diff)? } else { None };
    Ok(dropped.into_iter().chain(gaps).collect())
}

/// What came of a command's gates.
pub(crate) enum Outcome {
    /// Every gate passed, or there is none.
    Passed,
    /// These gates failed.
    Failed(Vec<Warning>),
    /// The figure meets every gate, but it may be too high.
    Withheld(Warning),
}

impl Outcome {
    /// The outcome of one gate or more, of which these `failed`, on a figure with these `warnings`.
    pub(crate) fn of_gates(failed: Vec<Warning>, warnings: &[Warning], allowed: &Allowed) -> Self {
        if failed.is_empty() {
            gates::withhold(allowed.others(warnings)).map_or(Self::Passed, Self::Withheld)
        } else {
            Self::Failed(failed)
        }
    }

    /// Why the gates did not pass.
    fn findings(&self) -> &[Warning] {
        match self {
            Self::Passed => &[],
            Self::Failed(gates) => gates,
            Self::Withheld(reason) => std::slice::from_ref(reason),
        }
    }

    /// Tells the user of the gates that did not pass, and gives the exit status.
    pub(crate) fn announce(&self) -> Exit {
        terminal::findings(Level::Error, self.findings());
        match self {
            Self::Passed => Exit::Done,
            Self::Failed(_) => Exit::GateFailed,
            Self::Withheld(_) => Exit::BadInput,
        }
    }
}

/// The warnings that a command other than a measurement accepts. The config's list is written for
/// measurements, so only a flag that names none of `warnings` is remarked on.
pub(crate) fn allowed(flags: Allowed, config: Allowed, warnings: &[Warning]) -> Allowed {
    terminal::findings(Level::Notice, &flags.unused(warnings));
    flags.or(config)
}

/// What `--strict` makes of `warnings`.
pub(crate) fn refuse_warnings(warnings: &[Warning], allowed: &Allowed) -> Result<()> {
    let codes: BTreeSet<_> = allowed.others(warnings).map(|warning| &warning.code[..]).collect();
    if codes.is_empty() {
        return Ok(());
    }
    let codes = Vec::from_iter(codes);
    let message = format!("--strict allows no warning: {}", codes.join(", "));
    let help = format!("fix what the warnings name, or accept them: --allow {}", codes.join(","));
    Err(Failure::new(Slug::Strict, message, help))
}
