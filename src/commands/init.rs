//! `spancov init`.

mod config;
mod documents;
mod repository;
mod skywalking;
mod stubs;

use std::{
    collections::BTreeMap,
    fmt::Write,
    path::{Path, PathBuf},
};

use clap::Args;
use model::{Inventory, Slug, counted};
use viz::Level;

use self::{documents::Document, skywalking::SkyWalking, stubs::Stubs};
use super::instrumentation::how_to_trace;
use crate::{
    failure::{Exit, Failure, Result},
    files, output, terminal,
};

#[derive(Args)]
#[command(
    about = "Look at a repository, and write its spancov.toml",
    after_help = "Example:\n  spancov init ~/shop"
)]
pub(crate) struct Init {
    /// The repository
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,

    /// Replace a spancov.toml that is there
    #[arg(long)]
    force: bool,
}

/// The file that gives a test runner away, and its command. The first that is found wins.
const RUNNERS: [(&str, &str); 12] = [
    ("playwright.config.ts", "npx playwright test"),
    ("playwright.config.js", "npx playwright test"),
    ("cypress.config.ts", "npx cypress run"),
    ("cypress.config.js", "npx cypress run"),
    ("mvnw", "./mvnw verify"),
    ("pom.xml", "mvn verify"),
    ("gradlew", "./gradlew check"),
    ("build.gradle", "gradle check"),
    ("build.gradle.kts", "gradle check"),
    ("pytest.ini", "pytest"),
    ("conftest.py", "pytest"),
    ("tests/conftest.py", "pytest"),
];

const COMPOSE_FILES: [&str; 4] =
    ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

/// What a repository holds.
struct Findings<'i> {
    inventory: &'i Inventory,
    skywalking: Option<SkyWalking>,
    documents: Vec<Document>,
    stubs: Vec<Stubs<'i>>,
}

impl Init {
    pub(crate) fn run(self) -> Result<Exit> {
        let path = self.folder.join("spancov.toml");
        if path.exists() && !self.force {
            let message = format!("{} is already there", path.display());
            return Err(Failure::new(
                Slug::ConfigExists,
                message,
                "edit it, or replace it with --force",
            ));
        }
        let inventory =
            analyzer::scan(std::slice::from_ref(&self.folder), &analyzer::ScanOptions::default())?;
        terminal::findings(Level::Warning, &inventory.warnings);
        let found = Findings {
            inventory: &inventory,
            skywalking: SkyWalking::find(&self.folder),
            documents: Document::find_all(&self.folder, &inventory),
            stubs: Stubs::find_all(&inventory),
        };
        let config = config::text(&found);
        files::write_atomically(&path, |out| out.write_all(config.as_bytes()))?;
        terminal::say(&format!("Wrote {}", path.display()));
        let steps = summary(&found) + &next_steps(&found, &self.folder);
        output::print(false, |out| out.write_all(steps.as_bytes()))?;
        Ok(Exit::Done)
    }
}

fn summary(found: &Findings<'_>) -> String {
    let Inventory { services, endpoints, unresolved, .. } = found.inventory;
    let figures = [counted(endpoints.len(), "endpoint"), counted(services.len(), "service")];
    let mut text = format!("Found {}", figures.join(" in "));
    if !unresolved.is_empty() {
        let _ = write!(text, ", and {}", counted(unresolved.len(), "unresolved item"));
    }
    text += "; `spancov scan` lists them.\n";
    for Document { file, unread_service } in &found.documents {
        if let Some(service) = unread_service {
            let (file, service) = (model::inert(file), model::inert(service));
            let _ = writeln!(
                text,
                "{file} supplies the endpoints of {service}, whose sources cannot be read."
            );
        }
    }
    let unused =
        found.documents.iter().filter(|document| document.unread_service.is_none()).count();
    if unused > 0 {
        let documents = counted(unused, "OpenAPI document");
        let _ = writeln!(text, "Found {documents} too. To use one, uncomment it in spancov.toml.");
    }
    for stubs in &found.stubs {
        let _ = writeln!(
            text,
            "{} routes GET {} in {} services look like stubs. To leave them out, uncomment their \
             [[exclude]] in spancov.toml.",
            stubs.endpoints,
            stubs.glob(),
            stubs.services,
        );
    }
    text + "\n"
}

fn next_steps(found: &Findings<'_>, folder: &Path) -> String {
    let is_supplied = found.documents.iter().any(|document| document.unread_service.is_some());
    if found.inventory.endpoints.is_empty() && !is_supplied {
        return "Name your sources or OpenAPI documents under [sources], then run:\n  spancov scan\n".into();
    }
    let has = |file: &str| folder.join(file).exists();
    let runner = RUNNERS.iter().find(|(file, _)| has(file));
    let command = runner.map_or("YOUR-TEST-COMMAND", |(_, command)| command);
    let place = if folder == "." { String::new() } else { format!(", in {}", folder.display()) };
    if let Some(skywalking) = &found.skywalking {
        return skywalking_steps(skywalking, &place, command);
    }
    let mut text = tracing_step(found.inventory);
    if COMPOSE_FILES.into_iter().any(has) {
        text += "   In containers, the endpoint is http://host.docker.internal:4318. Then add \
                 --listen 0.0.0.0 below,\n   on a network that you trust.\n";
    }
    text + &format!(
        "2. Run the end-to-end tests{place}:\n     spancov run -o report.html -- {command}\n\n\
         If the traces already reach a store, skip step 1 and add --traces URL.\n"
    )
}

/// Says how to turn tracing on, once for all the services that do it in the same way.
fn tracing_step(inventory: &Inventory) -> String {
    const NAMES_SHOWN: usize = 3;
    let mut services_by_way = BTreeMap::<_, Vec<_>>::new();
    for service in &inventory.services {
        let names = services_by_way.entry(how_to_trace(service.language)).or_default();
        names.push(model::inert(&service.name));
    }
    let mut text =
        "1. Turn tracing on in each service, with its name in OTEL_SERVICE_NAME and\n   \
                    OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318.\n"
            .to_owned();
    for (way, names) in services_by_way {
        let (shown, others) = names.split_at(names.len().min(NAMES_SHOWN));
        let others =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        let _ = writeln!(text, "   - {}{others}: {way}.", shown.join(", "));
    }
    text
}

fn skywalking_steps(skywalking: &SkyWalking, place: &str, command: &str) -> String {
    let (file, url) = (model::inert(&skywalking.file.to_string_lossy()), skywalking.url());
    let server =
        if skywalking.has_elasticsearch { "its Elasticsearch" } else { "its server (OAP)" };
    format!(
        "{file} sets up SkyWalking, so the services need no other agent.\n\
         1. Start the system, and check that spancov can read {server}, at this address or its own:\n     \
         spancov doctor --traces {url}\n\
         2. Run the end-to-end tests{place}:\n     \
         spancov run --traces {url} -o report.html -- {command}\n"
    )
}
