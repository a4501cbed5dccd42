//! Gauges in Prometheus's text format, for a push gateway or a textfile collector.

use std::io::{self, Write};

use model::{Bias, Coverage, Doubt, EndpointCoverage, Flag, Metric, Ratio};

use crate::wording::{
    caveats, inert,
    notes::{flag_slug, is_untagged_only},
};

pub(crate) fn write(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let metrics: Vec<_> = Metric::known(coverage)
        .map(|(metric, ratio)| (label("metric", metric.name), ratio))
        .collect();
    ratios("spancov", "items of the whole system", &metrics, out)?;
    let services = coverage.services.iter().filter(|service| service.ratio.total > 0);
    let services: Vec<_> =
        services.map(|service| (label("service", &service.service.name), service.ratio)).collect();
    ratios("spancov_service", "endpoints of a service", &services, out)?;
    doubts(coverage, out)?;
    flagged_endpoints(coverage, out)
}

fn ratios(
    prefix: &str,
    what: &str,
    series: &[(String, Ratio)],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut part = |name: &str, help: &str, value: fn(Ratio) -> f64| {
        let samples = series.iter().map(|(labels, ratio)| (labels.clone(), value(*ratio)));
        gauge(&format!("{prefix}_{name}"), &format!("{help} {what}."), samples, out)
    };
    part("covered", "Covered", |ratio| ratio.covered as f64)?;
    part("coverable", "All", |ratio| ratio.total as f64)?;
    part("coverage_ratio", "The covered share of the", |ratio| ratio.fraction().unwrap_or(f64::NAN))
}

fn doubts(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let Doubt { unresolved, bias } = coverage.into();
    for (name, help, count) in [
        ("warnings", "Warnings that put the figures in doubt.", coverage.warnings.len() as u64),
        ("unresolved", "Unresolved items, which the total lacks.", unresolved),
        ("failed_tests", "Tests that failed.", caveats::failed_tests(coverage)),
    ] {
        gauge(&format!("spancov_{name}"), help, [(String::new(), count as f64)], out)?;
    }
    let directions = [("high", Bias::High), ("low", Bias::Low)].map(|(name, direction)| {
        let may_be = bias == Some(direction) || bias == Some(Bias::Either);
        (label("direction", name), f64::from(may_be))
    });
    gauge("spancov_bias", "1 if the figures may be off in this direction.", directions, out)?;
    let mode = format!(
        r#"{{count="{}",tagged_only="{}",count_untagged="{}"}}"#,
        coverage.count.as_str(),
        coverage.tagged_only,
        coverage.count_untagged
    );
    gauge("spancov_mode_info", "How requests were counted.", [(mode, 1.0)], out)
}

fn flagged_endpoints(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let sample = |name: &str, has_it: &dyn Fn(&EndpointCoverage) -> bool| {
        let count = coverage.endpoints.iter().filter(|endpoint| has_it(endpoint)).count();
        (label("flag", name), count as f64)
    };
    let flags = [Flag::TurnedAway, Flag::DeniedOnly, Flag::ErrorOnly]
        .map(|flag| sample(flag_slug(flag), &|endpoint| endpoint.flag == Some(flag)));
    let others = [
        sample("inferred", &|endpoint| endpoint.inferred_hits > 0),
        sample("untagged-only", &is_untagged_only),
        sample("shadowed", &|endpoint| endpoint.endpoint.shadowed_by.is_some()),
    ];
    let help = "Endpoints that can never run, or whose requests prove less than they seem to.";
    gauge("spancov_flagged_endpoints", help, flags.into_iter().chain(others), out)
}

/// Writes a gauge with its samples, each of which is its labels in braces and its value.
fn gauge(
    name: &str,
    help: &str,
    samples: impl IntoIterator<Item = (String, f64)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "# HELP {name} {help}\n# TYPE {name} gauge")?;
    samples.into_iter().try_for_each(|(labels, value)| writeln!(out, "{name}{labels} {value}"))
}

fn label(name: &str, value: &str) -> String {
    // The format has an escape for a line feed, and none for other control characters.
    let escape = |line| inert(line).replace('\\', r"\\").replace('"', "\\\"");
    format!(r#"{{{name}="{}"}}"#, value.split('\n').map(escape).collect::<Vec<_>>().join(r"\n"))
}
