//! The text of a new `spancov.toml`.
//!
//! Names and paths are written with `quoted`: a JSON string is a TOML string too, and always stays
//! on its line.

use std::fmt::Write;

use model::{Inventory, counted, quoted};

use super::{Findings, documents::Document, skywalking::SkyWalking, stubs::Stubs};

pub(super) fn text(found: &Findings<'_>) -> String {
    let store = found.skywalking.as_ref().map_or("http://localhost:9200", SkyWalking::url);
    let (inventories, exclusions) = (inventories(&found.documents), exclusions(&found.stubs));
    let services = services(found.inventory);
    format!(
        r#"# spancov's settings. Paths are relative to this file, and a flag replaces its value.

[sources]
paths = ["."]
# profiles = ["staging"]                # the Spring profiles that are active in the tested system
{inventories}
[traces]
# `spancov run` receives the traces itself. For `spancov report`, name a file or a store:
# paths = ["{store}"]

[tests]
# `spancov run` finds the reports that its command leaves. For `spancov report`, name them:
# paths = ["**/target/surefire-reports"]

[gates]
# strict = true                         # fail on any warning
# fail_under = 60

# [[exclude]]
# label = "health"
# reason = "probes, not features"
{exclusions}{services}"#
    )
}

/// A document is in use only where it stands in for sources. Any other may be stale, or describe
/// another party's API.
fn inventories(documents: &[Document]) -> String {
    if documents.is_empty() {
        return "# inventories = [\"news=openapi.yaml\"]   # services whose sources cannot be read\n".into();
    }
    let mut text = "inventories = [\n".to_owned();
    for document in documents {
        let comment = if document.unread_service.is_some() { "" } else { "# " };
        let _ = writeln!(text, "    {comment}{},", quoted(&document.as_input()));
    }
    text + "]\n"
}

fn exclusions(groups: &[Stubs<'_>]) -> String {
    let mut text = String::new();
    for stubs in groups {
        let _ = write!(
            text,
            "\n# {} short handlers in {} services have the same name.\n\
             # [[exclude]]\n# method = \"GET\"\n# path = {}\n# reason = \"stubs, not features\"\n",
            stubs.endpoints,
            stubs.services,
            quoted(&stubs.glob()),
        );
    }
    text
}

fn services(inventory: &Inventory) -> String {
    let Some(first) = inventory.endpoints.first() else { return String::new() };
    let mut text = format!(
        "\n# What the sources cannot tell about a service. A warning holds the lines when one is needed.\n\
         # [services.{}]\n{SERVICE_KEYS}\n# The services that were found:\n",
        quoted(&first.service)
    );
    for service in &inventory.services {
        let own = inventory.endpoints.iter().filter(|endpoint| endpoint.service == service.name);
        let mut facts = vec![counted(own.count(), "endpoint")];
        facts.extend(service.gateway.then(|| "a gateway".to_owned()));
        let base_path = Some(&service.base_path).filter(|path| !path.is_empty());
        facts.extend(base_path.map(|path| format!("under {}", quoted(path))));
        let _ = writeln!(text, "#   {}: {}", quoted(&service.name), facts.join(", "));
    }
    text
}

const SERVICE_KEYS: &str = r#"# aliases = ["its-name-in-traces"]
# base_path = "/prefix"                 # where only the deployment sets it
# deployed = false                      # leave its endpoints out
"#;
