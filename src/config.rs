//! `spancov.toml`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use matcher::{Exclusion, Glob, ServiceSetup, Setup};
use model::Slug;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    args::{
        Collecting, Gates, Injecting, Jacoco, Operations, Outputs, Reference, Running, Sources,
        Tests, Traces, Traffic, values,
    },
    failure::{Failure, Result},
    files,
};

const DEFAULT_FILE: &str = "spancov.toml";

/// The settings of spancov. Paths are relative to this file, and a flag replaces its value.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub(crate) sources: Sources,
    pub(crate) traces: Traces,
    pub(crate) tests: Tests,
    pub(crate) traffic: Traffic,
    pub(crate) reference: Reference,
    pub(crate) operations: Operations,
    pub(crate) gates: Gates,
    pub(crate) output: Outputs,
    pub(crate) collector: Collecting,
    pub(crate) run: Running,
    pub(crate) lines: Jacoco,
    pub(crate) faults: Injecting,
    /// What the sources cannot tell about each service, by its name in `spancov scan`.
    services: BTreeMap<String, Service>,
    /// Rules that take endpoints out of the total.
    exclude: Vec<Exclude>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Service {
    /// Its names in traces.
    #[serde(deserialize_with = "values::one_or_many")]
    aliases: Vec<String>,
    /// What precedes its endpoints' paths in a URL.
    base_path: Option<String>,
    /// If false, its endpoints are excluded.
    deployed: Option<bool>,
    /// If false, it has no agent and is judged by its callers' spans.
    traced: Option<bool>,
    /// If false, it keeps every trace where the tests run, whatever its sources say.
    sampled: Option<bool>,
    /// Whether it forwards requests. A gateway needs no sources.
    gateway: Option<bool>,
}

/// Every key that is given must match.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Exclude {
    /// A service's name; `*` matches any part of it.
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    service: Option<Glob>,
    /// A method as `spancov scan` lists it, such as `GET`, `ANY`, `GRPC` or `KAFKA`.
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    method: Option<MethodName>,
    /// A path as `spancov scan` lists it; `*` matches within a segment and `**` across segments.
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    path: Option<Glob>,
    /// A label that `spancov scan` shows: `deprecated`, `health`, `conditional`, `data-rest`, `profile` or `profile:NAME`.
    label: Option<String>,
    /// An annotation on the handler or its class, such as `Hidden`.
    annotation: Option<String>,
    /// A file or folder as `spancov scan` lists it. It takes what is declared or unresolved there.
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    file: Option<Glob>,
    /// Why, for the report.
    reason: Option<String>,
}

/// The first word of an endpoint's address.
struct MethodName(&'static str);

impl std::str::FromStr for MethodName {
    type Err = model::AddressError;

    fn from_str(word: &str) -> std::result::Result<Self, Self::Err> {
        model::Address::method_named(word).map(Self)
    }
}

impl Config {
    /// Reads the named file, else the nearest one if there is any.
    pub(crate) fn load(named: Option<&Path>) -> Result<Self> {
        let Some(path) = &named.map(Path::to_owned).or_else(nearest) else {
            return Ok(Self::default());
        };
        let text = files::read_text(path)?;
        let mut config: Self =
            toml::from_str(&text).map_err(|error| explain(&error, path, &text))?;
        config.check().map_err(|(cause, help)| {
            Failure::new(Slug::BadConfig, format!("{}: {cause}", path.display()), help)
        })?;
        let folder = path.parent().unwrap_or(path);
        config.sources.anchor(folder);
        config.traces.anchor(folder);
        config.tests.anchor(folder);
        config.traffic.anchor(folder);
        config.reference.anchor(folder);
        config.operations.anchor(folder);
        config.gates.anchor(folder);
        config.output.anchor(folder);
        config.run.anchor(folder);
        config.lines.anchor(folder);
        config.traces.settling = config.run.settling();
        Ok(config)
    }

    fn check(&self) -> Result<(), (String, &'static str)> {
        if let Some(position) = self.setup().exclusions.iter().position(Exclusion::matches_all) {
            let cause = format!("[[exclude]] number {} would exclude every endpoint", position + 1);
            return Err((
                cause,
                "give it a `service`, a `method`, a `path`, a `label`, an `annotation` or a `file`",
            ));
        }
        let mut owners = BTreeMap::new();
        for (name, service) in &self.services {
            for alias in &service.aliases {
                if let Some(other) = owners.insert(alias, name).filter(|&other| other != name) {
                    let cause = format!("`{alias}` is an alias of both `{other}` and `{name}`");
                    return Err((cause, "a traced name can stand for one service only"));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn setup(&self) -> Setup {
        let service = |service: &Service| ServiceSetup {
            aliases: service.aliases.clone(),
            base_path: service.base_path.clone(),
            deployed: service.deployed.unwrap_or(true),
            traced: service.traced.unwrap_or(true),
            sampled: service.sampled.unwrap_or(true),
            gateway: service.gateway,
        };
        let exclusion = |rule: &Exclude| Exclusion {
            service: rule.service.clone(),
            method: rule.method.as_ref().map(|method| method.0),
            path: rule.path.clone(),
            label: rule.label.clone(),
            annotation: rule.annotation.clone(),
            file: rule.file.clone(),
            reason: rule.reason.clone(),
        };
        Setup {
            services: self
                .services
                .iter()
                .map(|(name, own)| (name.clone(), service(own)))
                .collect(),
            exclusions: self.exclude.iter().map(exclusion).collect(),
            ..Setup::default()
        }
    }
}

/// The nearest `spancov.toml` from the working folder up to the root of its repository. Outside a
/// repository only the working folder counts, since a file above it may be anybody's.
fn nearest() -> Option<PathBuf> {
    let working = std::env::current_dir().unwrap_or_default();
    let is_root =
        |folder: &Path| [".git", ".hg", ".jj"].iter().any(|marker| folder.join(marker).exists());
    let depth = working.ancestors().position(is_root).unwrap_or(0);
    let above = |steps| PathBuf::from_iter(vec![".."; steps]).join(DEFAULT_FILE);
    (0..=depth).map(above).find(|file| file.exists())
}

/// Gives the place and not the line itself, which may hold a URL with a password.
fn explain(error: &toml::de::Error, path: &Path, text: &str) -> Failure {
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    let line = before.matches('\n').count() + 1;
    let cause = error.message().trim();
    let help = if let Some(key) = nearest_key(cause) {
        format!("did you mean `{key}`?")
    } else if cause.contains("escape") || cause.contains("unicode") {
        "write a path with backslashes in 'single quotes'".to_owned()
    } else {
        "each key is named after an option of `spancov report --help` or `spancov run --help`"
            .to_owned()
    };
    Failure::new(Slug::BadConfig, format!("{}:{line}: {cause}", path.display()), help)
}

/// serde words it as ``unknown field `a`, expected one of `b`, `c` ``.
fn nearest_key(cause: &str) -> Option<&str> {
    let mut names = cause.strip_prefix("unknown field")?.split('`').skip(1).step_by(2);
    let unknown = names.next()?.to_lowercase();
    let scored = names.map(|known| (strsim::jaro_winkler(&unknown, known), known));
    scored.filter(|(score, _)| *score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}
