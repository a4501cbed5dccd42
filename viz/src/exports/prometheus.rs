//! Gauges in Prometheus's text format, for a push gateway or a textfile collector.

use std::io::{self, Write};

use model::{Coverage, Metric, Ratio};

pub(crate) fn write(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let metrics: Vec<_> =
        Metric::known(coverage).map(|(metric, ratio)| (metric.name, ratio)).collect();
    gauges("spancov", "metric", "items of the whole system", &metrics, out)?;
    let services = coverage.services.iter().filter(|one| one.ratio.total > 0);
    let services: Vec<_> = services.map(|one| (one.service.name.as_str(), one.ratio)).collect();
    gauges("spancov_service", "service", "endpoints of a service", &services, out)?;
    writeln!(out, "# HELP spancov_warnings Warnings that put the figures in doubt.")?;
    writeln!(out, "# TYPE spancov_warnings gauge\nspancov_warnings {}", coverage.warnings.len())
}

fn gauges(
    prefix: &str,
    label: &str,
    what: &str,
    series: &[(&str, Ratio)],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut gauge = |name: &str, help: &str, value: fn(Ratio) -> f64| {
        writeln!(out, "# HELP {prefix}_{name} {help} {what}.\n# TYPE {prefix}_{name} gauge")?;
        series.iter().try_for_each(|(owner, ratio)| {
            let owner = owner.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
            writeln!(out, "{prefix}_{name}{{{label}=\"{owner}\"}} {}", value(*ratio))
        })
    };
    gauge("covered", "Covered", |ratio| ratio.covered as f64)?;
    gauge("coverable", "All", |ratio| ratio.total as f64)?;
    gauge("coverage_ratio", "The covered share of the", |ratio| {
        ratio.fraction().unwrap_or(f64::NAN)
    })
}
