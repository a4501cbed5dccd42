//! The agents, with what it takes to turn their dumps into lines.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Instant,
};

use harness::jacoco::{self, Agents, Analysis, Dump, Executions, Tool};
use model::{Bias, Diagnostic, Extent, Inventory, LineSet, Service, Slug, Warning};

use super::known_service;
use crate::{
    args::{Jacoco, Sources},
    failure::{Failure, Result},
    files, terminal,
};

pub(crate) struct Meter {
    pub(crate) agents: Agents,
    tool: Tool,
    classes: BTreeMap<String, Vec<PathBuf>>,
}

impl Meter {
    /// None if no agent is named.
    pub(crate) fn prepare(
        options: &Jacoco,
        sources: &Sources,
        inventory: &Inventory,
    ) -> Result<Option<Self>> {
        if options.agents.is_empty() {
            return Ok(None);
        }
        for classes in &options.classes {
            known_service(&classes.service, inventory, "--jacoco-classes")?;
        }
        let mut classes = BTreeMap::new();
        for agent in &options.agents {
            let service = known_service(&agent.service, inventory, "--jacoco-agent")?;
            classes.insert(service.name.clone(), classes_of(service, inventory, options, sources)?);
        }
        let instances =
            options.agents.iter().map(|agent| (agent.service.clone(), agent.value.0.clone()));
        let agents = Agents::new(instances.collect::<BTreeSet<_>>(), options.timeout());
        Ok(Some(Self { agents, tool: Tool::find(options.cli.as_deref())?, classes }))
    }

    pub(crate) fn services(&self) -> impl Iterator<Item = &str> {
        self.classes.keys().map(String::as_str)
    }

    pub(crate) fn dump_and_tell(&mut self, reset: bool) -> Dump {
        let began = Instant::now();
        let dump = self.agents.dump(reset);
        let (answered, all, seconds) =
            (dump.len(), self.classes.len(), began.elapsed().as_secs_f64());
        terminal::say(&format!(
            "Dumped JaCoCo's counters of {answered} of {all} services in {seconds:.2} s"
        ));
        dump
    }

    /// What all of a service's dumps come to, how far that can be trusted, and why not further.
    pub(crate) fn analyze_service(
        &self,
        service: &str,
        ran: Option<&Executions>,
    ) -> (Extent, Option<Analysis>, Option<Warning>) {
        let extent = self.agents.extent(service);
        let Some(ran) = ran.filter(|_| extent != Extent::Unknown) else {
            return (Extent::Unknown, None, None);
        };
        let analysis = match self.tool.analyze(ran, &self.classes[service]) {
            Ok(analysis) => analysis,
            Err(error) => return (Extent::Unknown, None, Some(analysis_failed(service, &error))),
        };
        let help =
            format!("give the very class files that run with --jacoco-classes {service}=PATH");
        if let Some(first) = analysis.mismatched.first() {
            let count = analysis.mismatched.len();
            let message = format!(
                "class files of `{service}` differ from those that ran, so their lines count as missed: {count}, such as {first}"
            );
            let warning =
                Some(Warning::new(Slug::ClassesDiffer, message, help).with_bias(Bias::Either));
            let is_useless = analysis.ran.is_empty();
            return if is_useless {
                (Extent::Unknown, None, warning)
            } else {
                (Extent::Partial, Some(analysis), warning)
            };
        }
        // Without a reset, at least its start-up has run.
        if analysis.ran.is_empty() && !self.agents.were_reset() {
            let message = format!("the agent of `{service}` has seen none of its class files run");
            let help = format!("check the agent's address and `includes`, or {help}");
            return (
                Extent::Unknown,
                None,
                Some(Warning::new(Slug::ClassesDiffer, message, help).with_bias(Bias::Either)),
            );
        }
        (extent, Some(analysis), None)
    }

    /// The lines of one dump. `whole` is any analysis of the same service.
    pub(crate) fn ran(
        &self,
        service: &str,
        dump: &Executions,
        whole: &Analysis,
    ) -> Result<LineSet, jacoco::Error> {
        let own = dump.of_classes_in(whole);
        if own == Executions::default() {
            return Ok(LineSet::default());
        }
        Ok(self.tool.analyze(&own, &self.classes[service])?.ran)
    }
}

/// One service's trouble does not cost the others their figures.
pub(crate) fn analysis_failed(service: &str, error: &jacoco::Error) -> Warning {
    let message = format!("the lines of `{service}` cannot be worked out: {error}");
    Warning::new(error.code(), message, error.help().unwrap_or_default()).with_bias(Bias::Low)
}

fn classes_of(
    service: &Service,
    inventory: &Inventory,
    options: &Jacoco,
    sources: &Sources,
) -> Result<Vec<PathBuf>> {
    let name = &service.name;
    let named = options.classes.iter().filter(|classes| classes.service == *name);
    let named: Vec<_> = named.map(|classes| classes.value.clone()).collect();
    let mut classes = files::expand(&named, "--jacoco-classes")?;
    if classes.is_empty() {
        let mut roots = files::expand(&sources.paths, "--source")?;
        // A folder is relative to its own root, which the service's files tell from the others.
        let own = inventory.endpoints.iter().filter(|endpoint| endpoint.service == *name);
        let own: Vec<_> = own.filter_map(|endpoint| endpoint.file.as_ref()).collect();
        roots.retain(|root| own.is_empty() || own.iter().any(|file| root.join(file).exists()));
        let modules = roots.iter().filter_map(|root| Some(root.join(service.folder.as_ref()?)));
        let found = modules.map(|module| jacoco::usual_classes(&module));
        if let [only] = &found.filter(|classes| !classes.is_empty()).collect::<Vec<_>>()[..] {
            classes.clone_from(only);
        }
    }
    let message = match classes.iter().find(|path| !path.exists()) {
        Some(missing) => format!("the class files of `{name}` are not at {}", missing.display()),
        None if classes.is_empty() => {
            format!("found no target/classes or build/classes that is certainly of `{name}`")
        }
        None => return Ok(classes),
    };
    let help = format!(
        "build it first, or give the class files that run with --jacoco-classes {name}=PATH"
    );
    Err(Failure::new(Slug::NoClasses, message, help))
}
