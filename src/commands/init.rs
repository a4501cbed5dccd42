//! `spancov init`.

mod skywalking;

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use clap::Args;
use model::{Inventory, counted, quoted};
use viz::Level;

use self::skywalking::SkyWalking;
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
const RUNNERS: [(&str, &str); 10] = [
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
];

const COMPOSE_FILES: [&str; 4] =
    ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

impl Init {
    pub(crate) fn run(self) -> Result<Exit> {
        let path = self.folder.join("spancov.toml");
        if path.exists() && !self.force {
            let message = format!("{} is already there", path.display());
            return Err(Failure::new(
                "config-exists",
                message,
                "edit it, or replace it with --force",
            ));
        }
        let inventory =
            analyzer::scan(std::slice::from_ref(&self.folder), &analyzer::ScanOptions::default())?;
        terminal::findings(Level::Warning, &inventory.warnings);
        let skywalking = SkyWalking::find(&self.folder);
        let config = config(&inventory, skywalking.as_ref());
        files::write_atomically(&path, |out| out.write_all(config.as_bytes()))?;
        terminal::say(&format!("Wrote {}", path.display()));
        let steps = next_steps(&inventory, &self.folder, skywalking.as_ref());
        output::print(false, |out| out.write_all(steps.as_bytes()))?;
        Ok(Exit::Done)
    }
}

fn config(inventory: &Inventory, skywalking: Option<&SkyWalking>) -> String {
    // A JSON string is a TOML string too, and always stays on its line.
    let mut text =
        TABLES.replace("STORE", skywalking.map_or("http://localhost:9200", SkyWalking::url));
    let Some(first) = inventory.endpoints.first() else { return text };
    let _ = write!(
        text,
        "\n# What the sources cannot tell about a service. A warning holds the lines when one is needed.\n\
         # [services.{}]\n{SERVICE_KEYS}\n# The services that were found:\n",
        quoted(&first.service)
    );
    for service in &inventory.services {
        let own = inventory.endpoints.iter().filter(|one| one.service == service.name);
        let mut facts = vec![counted(own.count(), "endpoint")];
        facts.extend(service.gateway.then(|| "a gateway".to_owned()));
        let base_path = Some(&service.base_path).filter(|path| !path.is_empty());
        facts.extend(base_path.map(|path| format!("under {}", quoted(path))));
        let _ = writeln!(text, "#   {}: {}", quoted(&service.name), facts.join(", "));
    }
    text
}

const TABLES: &str = r#"# spancov's settings. Paths are relative to this file, and a flag replaces its value.

[sources]
paths = ["."]
# profiles = ["staging"]                # the Spring profiles that are active in the tested system
# inventories = ["news=openapi.yaml"]   # services in other languages

[traces]
# `spancov run` receives the traces itself. For `spancov report`, name a file or a store:
# paths = ["STORE"]

[tests]
# `spancov run` finds the reports that its command leaves. For `spancov report`, name them:
# paths = ["**/target/surefire-reports"]

[gates]
# strict = true                         # fail on any warning
# fail_under = 60

# [[exclude]]
# label = "health"
# reason = "probes, not features"
"#;

const SERVICE_KEYS: &str = r#"# aliases = ["its-name-in-traces"]
# base_path = "/prefix"                 # where only the deployment sets it
# deployed = false                      # leave its endpoints out
"#;

fn next_steps(inventory: &Inventory, folder: &Path, skywalking: Option<&SkyWalking>) -> String {
    let Inventory { services, endpoints, unresolved, .. } = inventory;
    if endpoints.is_empty() {
        return "No Spring endpoint was found. Name your sources or OpenAPI documents under [sources], then run:\n  spancov scan\n".into();
    }
    let has = |file: &str| folder.join(file).exists();
    let found = [counted(endpoints.len(), "endpoint"), counted(services.len(), "service")];
    let mut text = format!("Found {}", found.join(" in "));
    if !unresolved.is_empty() {
        let _ = write!(text, ", and {}", counted(unresolved.len(), "unresolved mapping"));
    }
    text += "; `spancov scan` lists them.\n\n";
    let runner = RUNNERS.iter().find(|(file, _)| has(file));
    let command = runner.map_or("YOUR-TEST-COMMAND", |(_, command)| command);
    let place = if folder == "." { String::new() } else { format!(", in {}", folder.display()) };
    if let Some(skywalking) = skywalking {
        return text + &skywalking_steps(skywalking, &place, command);
    }
    text +=
        "1. Start the services with -javaagent:opentelemetry-javaagent.jar. It sends to port 4318";
    text += if COMPOSE_FILES.into_iter().any(has) {
        ".\n   In containers, also set OTEL_EXPORTER_OTLP_ENDPOINT=http://host.docker.internal:4318,\n   \
         and add --listen 0.0.0.0 below, on a network that you trust.\n"
    } else {
        ".\n"
    };
    text + &format!(
        "2. Run the end-to-end tests{place}:\n     spancov run -o report.html -- {command}\n\n\
         If the traces already reach a store, skip step 1 and add --traces URL.\n"
    )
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
