//! Whether a coverage is good enough, and exactly what falls short.

use std::collections::BTreeSet;

use matcher::service_help;
use model::{
    Coverage, Diff, EndpointIdentity, ListedEndpoint, Metric, Percent, Ratio, Slug, Warning,
    details, quoted,
};

use crate::Error;

/// Leaves these declared status codes out of the metric `statuses`, in place of those that were.
pub fn ignore_statuses(coverage: &mut Coverage, statuses: &[u16]) {
    coverage.ignored_statuses = statuses.to_vec();
    coverage.ignored_statuses.sort_unstable();
    coverage.ignored_statuses.dedup();
    matcher::derive(coverage);
}

/// Why gates that the figure meets cannot pass, if one of `warnings` says that it may be too high.
pub fn withhold<'w>(warnings: impl Iterator<Item = &'w Warning>) -> Option<Warning> {
    let causes = warnings.filter(|warning| warning.direction().may_be_too_high());
    let codes: BTreeSet<_> = causes.map(|warning| warning.code.as_str()).collect();
    let codes = Vec::from_iter(codes);
    let in_config: Vec<_> = codes.iter().map(|code| quoted(code)).collect();
    (!codes.is_empty()).then(|| {
        Warning::new(
            Slug::GateWithheld,
            format!("no gate passes while the figure may be too high: {}", codes.join(", ")),
            format!(
                "fix or exclude what these warnings name; or accept them with `--allow {}`, \
                 or in spancov.toml:\n[gates]\nallow = [{}]",
                codes.join(","),
                in_config.join(", ")
            ),
        )
    })
}

/// Fails below `goal`. A metric that has no figure can neither pass nor fail.
pub fn minimum(
    coverage: &Coverage,
    metric: Metric,
    goal: Percent,
) -> Result<Option<Warning>, Error> {
    let Some(ratio) = (metric.of)(coverage).filter(|ratio| ratio.total > 0) else {
        let message = format!(
            "the gate on `{}` has no figure: nothing shows the {}",
            metric.name, metric.counts
        );
        return Err(Error::new(
            Slug::BadGate,
            message,
            "gate on another metric; `spancov report --help` lists them under --fail-under",
        ));
    };
    Ok((!ratio.reaches(goal)).then(|| {
        let message = format!("the suite covers {ratio} {}{}", metric.counts, below(ratio, goal));
        Warning::new(
            Slug::FailUnder,
            message,
            format!("cover {} more to pass", lacking(ratio, goal)),
        )
    }))
}

/// Fails if a service is below its own goal, or without one below the goal for `each`.
pub fn services(
    coverage: &Coverage,
    each: Option<Percent>,
    own: &[(&str, Percent)],
) -> Result<Option<Warning>, Error> {
    let names = || coverage.services.iter().map(|result| result.service.name.as_str());
    if let Some((name, _)) = own.iter().find(|(name, _)| names().all(|other| other != *name)) {
        let help = service_help(name, names());
        return Err(Error::new(
            Slug::BadGate,
            format!("a gate names a service `{name}` that the inventory lacks"),
            help,
        ));
    }
    let short = coverage.services.iter().filter_map(|result| {
        let (name, ratio) = (&result.service.name, result.ratio);
        let goal = own.iter().rfind(|(other, _)| other == name).map(|&(_, goal)| goal).or(each)?;
        let line = || {
            format!(
                "{name} covers {ratio}{}: {} more needed",
                below(ratio, goal),
                lacking(ratio, goal)
            )
        };
        (!ratio.reaches(goal)).then(line)
    });
    Ok(shortfall(
        Slug::FailUnderService,
        "services below their threshold",
        short.collect(),
        "`spancov explain SERVICE` lists what is not covered",
    ))
}

/// Fails if the suite's exact ratio is lower than the base's.
pub fn no_drop(diff: &Diff) -> Result<Option<Warning>, Error> {
    let Some((old, new)) = diff.old.zip(diff.new) else {
        return Err(Error::new(
            Slug::BadGate,
            "--no-drop needs a coverage on both sides, not an inventory",
            "give a file that `spancov report -o json` wrote",
        ));
    };
    if let Some(modes) = diff.warnings.iter().find(|warning| warning.code == Slug::DifferentModes) {
        return Err(Error::new(Slug::DifferentModes, &modes.message, &modes.help));
    }
    let causes = [
        (&diff.newly_uncovered, Some(false), "is no longer covered"),
        (&diff.added, Some(false), "is new and not covered"),
        (&diff.removed, Some(true), "was covered and is gone"),
        (&diff.newly_excluded, None, "is now excluded"),
    ];
    let lines = causes.iter().flat_map(|&(list, covered, cause)| {
        list.iter()
            .filter(move |listed| listed.covered == covered)
            .map(move |listed| format!("{listed} {cause}"))
    });
    Ok(new.compare(old).is_lt().then(|| {
        let message = format!(
            "coverage fell from {} to {}{}",
            shown(old),
            shown(new),
            details(lines.collect())
        );
        Warning::new(Slug::NoDrop, message, "cover them again, or others in their place")
    }))
}

/// Fails if an endpoint that the base lacks is not covered.
pub fn no_new_gaps(diff: &Diff) -> Result<Option<Warning>, Error> {
    if diff.new.is_none() {
        return Err(Error::new(
            Slug::BadGate,
            "--no-new-gaps needs a coverage on the new side, not an inventory",
            "give a file that `spancov report -o json` wrote",
        ));
    }
    let gaps = diff.added.iter().filter(|listed| listed.covered == Some(false));
    Ok(shortfall(
        Slug::NoNewGaps,
        "new endpoints without a test",
        gaps.map(located).collect(),
        "test them, or exclude them in spancov.toml",
    ))
}

/// Fails if an endpoint is not covered and not among the `known` gaps, which `file` lists.
pub fn ratchet(
    coverage: &Coverage,
    known: &BTreeSet<EndpointIdentity>,
    file: &str,
) -> Option<Warning> {
    let gaps = coverage
        .endpoints
        .iter()
        .filter(|result| !result.covered && !known.contains(&result.endpoint.identity()));
    let lines = gaps.map(|result| located(&ListedEndpoint::new(&result.endpoint, None)));
    let title = format!("uncovered endpoints that {file} does not list");
    shortfall(
        Slug::KnownGaps,
        &title,
        lines.collect(),
        "test them, or add them to that file by hand",
    )
}

fn shortfall(code: Slug, title: &str, lines: Vec<String>, help: &str) -> Option<Warning> {
    (!lines.is_empty())
        .then(|| Warning::new(code, format!("{title}: {}{}", lines.len(), details(lines)), help))
}

fn located(endpoint: &ListedEndpoint) -> String {
    match endpoint.file.as_ref().zip(endpoint.line) {
        Some((file, line)) => format!("{endpoint}  {file}:{line}"),
        None => endpoint.to_string(),
    }
}

fn shown(ratio: Ratio) -> String {
    ratio.percent().map_or_else(|| ratio.to_string(), |percent| format!("{ratio} ({percent:.2})"))
}

fn below(ratio: Ratio, goal: Percent) -> String {
    let percent = ratio.percent().map(|percent| format!(" ({percent:.2})")).unwrap_or_default();
    format!("{percent}, below {}%", goal.value())
}

fn lacking(ratio: Ratio, goal: Percent) -> usize {
    (ratio.covered..ratio.total)
        .take_while(|&covered| !Ratio { covered, ..ratio }.reaches(goal))
        .count()
}
