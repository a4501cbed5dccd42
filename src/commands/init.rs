//! `spancov init`.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use clap::Args;
use model::Inventory;
use viz::Level;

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
        files::write_atomically(&path, |out| out.write_all(config(&inventory).as_bytes()))?;
        terminal::say(&format!("Wrote {}", path.display()));
        output::print(false, |out| out.write_all(next_steps(&inventory, &self.folder).as_bytes()))?;
        Ok(Exit::Done)
    }
}

fn config(inventory: &Inventory) -> String {
    let mut text = String::from(TABLES);
    for service in &inventory.services {
        let endpoints =
            inventory.endpoints.iter().filter(|one| one.service == service.name).count();
        let role = if service.gateway { "a gateway; " } else { "" };
        // A JSON string is a TOML string too, and always stays on its line.
        let [name, base_path] =
            [&service.name, &service.base_path].map(|text| serde_json::Value::from(text.as_str()));
        let _ = write!(
            text,
            "\n# [services.{name}] # {role}endpoints: {endpoints}\n# aliases = []\n# base_path = {base_path}\n"
        );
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
# paths = ["http://localhost:9200"]

[tests]
# `spancov run` finds the reports that its command leaves. For `spancov report`, name them:
# paths = ["**/target/surefire-reports"]

[gates]
# strict = true                         # fail on any warning
# fail_under = 60

# [[exclude]]
# label = "health"
# reason = "probes, not features"

# The services that were found. Where traces have another name for one, or its deployment adds a
# path prefix, a warning will hold the lines to put here. `deployed = false` leaves one out.
"#;

fn next_steps(inventory: &Inventory, folder: &Path) -> String {
    let Inventory { services, endpoints, unresolved, .. } = inventory;
    if endpoints.is_empty() {
        return "No Spring endpoint was found. Name your sources or OpenAPI documents under [sources], then run:\n  spancov scan\n".into();
    }
    let runner = RUNNERS.iter().find(|(file, _)| folder.join(file).exists());
    let command = runner.map_or("YOUR-TEST-COMMAND", |(_, command)| command);
    let unresolved = if unresolved.is_empty() {
        String::new()
    } else {
        format!(" Unresolved: {}; `spancov scan` lists them.", unresolved.len())
    };
    let place = if folder == "." { String::new() } else { format!(", in {}", folder.display()) };
    format!(
        "Services: {}. Endpoints: {}.{unresolved}\n\
         Start the services under the OpenTelemetry agent, which sends to port 4318. Then{place}:\n  \
         spancov run -o report.html -- {command}\n",
        services.len(),
        endpoints.len()
    )
}
