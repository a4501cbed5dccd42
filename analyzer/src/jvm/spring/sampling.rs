//! The setting, if any, by which a service keeps only some of its traces.

use super::setup::Setup;
use crate::workspace::Container;

const MICROMETER: &str = "management.tracing.sampling.probability";
const SLEUTH: [&str; 3] = [
    "spring.sleuth.sampler.probability",
    "spring.sleuth.sampler.percentage",
    "spring.sleuth.otel.config.trace-id-ratio-based",
];
/// The properties that hold the share of traces that is kept.
const SHARES: [&str; 7] = [
    MICROMETER,
    SLEUTH[0],
    SLEUTH[1],
    SLEUTH[2],
    "dd.trace.sample.rate",
    "elastic.apm.transaction_sample_rate",
    "opentracing.jaeger.probabilistic-sampler.sampling-rate",
];
/// The properties that hold how many traces are kept in a while, if they are above 0.
const RATES: [&str; 2] = ["sw.agent.sample", "skywalking.agent.sample_n_per_3_secs"];
/// The properties that name one of OpenTelemetry's samplers. Each has an `.arg` for its share.
const SAMPLERS: [&str; 2] = ["otel.traces.sampler", "quarkus.otel.traces.sampler"];
const MICROMETER_TRACERS: [&str; 3] = [
    "micrometer-tracing-bridge",
    "spring-boot-starter-opentelemetry",
    "spring-boot-starter-zipkin",
];
const SLEUTH_TRACERS: [&str; 3] =
    ["spring-cloud-starter-sleuth", "spring-cloud-starter-zipkin", "spring-cloud-sleuth-zipkin"];

/// A property's value, and the file that gives it.
struct Setting {
    value: String,
    file: String,
}

impl Setting {
    fn number(&self) -> Option<f64> {
        self.value.trim().parse().ok()
    }
}

struct Sampling<'s> {
    setup: &'s Setup<'s>,
    deployments: Vec<&'s Container>,
}

/// Says which setting samples the traces of `service`, in words that a message can quote.
pub(super) fn describe(setup: &Setup<'_>, service: &str) -> Option<String> {
    let environment = setup.index.project.environment(setup.module(), Some(service));
    let sampling = Sampling { setup, deployments: environment.containers_for_tests() };
    let share = |key: &&str| sampling.numeric(key, |share| share < 1.0);
    let rate = |key: &&str| sampling.numeric(key, |rate| rate > 0.0);
    SAMPLERS
        .iter()
        .find_map(|key| sampling.sampler(key))
        .or_else(|| SHARES.iter().find_map(share))
        .or_else(|| RATES.iter().find_map(rate))
        .or_else(|| sampling.by_default())
}

impl Sampling<'_> {
    /// What each deployment sets a property to, or else what the service's configuration does.
    fn settings(&self, key: &str) -> Vec<Setting> {
        let deployed = self.deployments.iter().filter_map(|deployment| {
            Some(Setting { value: deployment.get(key)?.to_owned(), file: deployment.file.clone() })
        });
        let mut settings: Vec<_> = deployed.collect();
        if settings.is_empty()
            && let Some((value, file)) = self.setup.config.get_with_file(key)
        {
            settings.push(Setting { value: value.unwrap_or_default(), file: file.to_owned() });
        }
        settings
    }

    /// Where files disagree, the tests may well run with the one that keeps every trace.
    fn numeric(&self, key: &str, samples: fn(f64) -> bool) -> Option<String> {
        let settings = self.settings(key);
        let first = settings.first()?;
        let all_sample = settings.iter().all(|setting| setting.number().is_some_and(samples));
        all_sample.then(|| self.phrase(key, first))
    }

    fn sampler(&self, key: &str) -> Option<String> {
        let settings = self.settings(key);
        let all_are = |names: &[&str]| {
            let name = |setting: &Setting| setting.value.replace("parentbased_", "");
            settings.iter().all(|setting| names.contains(&name(setting).as_str()))
        };
        let first = settings.first()?;
        if all_are(&["traceidratio"]) {
            self.numeric(&format!("{key}.arg"), |share| share < 1.0)
        } else {
            all_are(&["always_off", "jaeger_remote", "xray"]).then(|| self.phrase(key, first))
        }
    }

    fn phrase(&self, key: &str, Setting { value, file }: &Setting) -> String {
        let is_deployed = self.deployments.iter().any(|deployment| deployment.file == *file);
        let is_variable = ["otel.", "sw.", "dd."].iter().any(|start| key.starts_with(start));
        let name = if is_deployed && is_variable {
            key.replace('.', "_").to_uppercase()
        } else {
            key.to_owned()
        };
        format!("{name} is {} in {file}", value.trim())
    }

    /// Spring's own tracers sample unless they are told not to, as a remote store may tell them.
    fn by_default(&self) -> Option<String> {
        let setup = self.setup;
        let others = ["spring.sleuth.sampler.rate", SAMPLERS[0]];
        let mut keys = [MICROMETER].into_iter().chain(SLEUTH).chain(others);
        let is_off = ["management.tracing.enabled", "spring.sleuth.enabled"]
            .iter()
            .any(|key| setup.config.is(key, "false"));
        if is_off || setup.config.is_partial || keys.any(|key| !self.settings(key).is_empty()) {
            return None;
        }
        let label = setup.module().label();
        let phrase = if setup.uses(&MICROMETER_TRACERS) {
            format!("{MICROMETER} is not set for {label}, and its default is 0.1")
        } else if !setup.uses(&SLEUTH_TRACERS) {
            return None;
        } else if setup.module().build.boot.is_some_and(|boot| boot < (2, 2)) {
            format!("{} is not set for {label}, and its default is 0.1", SLEUTH[0])
        } else {
            format!("{} is not set for {label}, so Sleuth keeps 10 traces a second", SLEUTH[0])
        };
        let has_own_sampler = setup.functions_mentioning(&["Sampler", "AlwaysSampler"]);
        has_own_sampler.is_empty().then_some(phrase)
    }
}
