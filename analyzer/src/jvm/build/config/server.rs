//! The files that a Spring Cloud config server hands to its clients, where they lie in the project.

use std::{collections::BTreeMap, path::PathBuf};

use model::{Slug, Warning};

use super::{
    Config, applies, comma_separated,
    loader::{EXTENSIONS, RESOURCES},
};
use crate::jvm::build::{Module, ModuleId, Project, documents, name_of, relative, unreadable};

const SERVER: &str = "spring.cloud.config.server";
/// The signs of a client of other stores: endings of artifacts, and starts of imports.
const OTHER_STARTERS: [&str; 4] =
    ["alibaba-nacos-config", "starter-consul-config", "starter-zookeeper-config", "apollo-client"];
const OTHER_IMPORTS: [&str; 4] = ["nacos:", "consul:", "zookeeper:", "apollo:"];

/// Lays the files of the nearest config server over each client's own, and names the applications
/// whose further configuration is out of sight.
pub(crate) fn take_from_servers(
    project: &Project,
    configs: &mut BTreeMap<ModuleId, Config>,
    warnings: &mut Vec<Warning>,
    notices: &mut Vec<Warning>,
) {
    let servers = configs.iter().filter(|(_, config)| config.has_under(SERVER));
    let servers: BTreeMap<_, _> = servers.map(|(id, config)| (*id, locations(config))).collect();
    let mut unseen = Vec::new();
    for (id, config) in configs.iter_mut().filter(|(id, _)| !servers.contains_key(id)) {
        let module = &project.modules[*id];
        let is_client = !config.is("spring.cloud.config.enabled", "false")
            && (config.raw("spring.cloud.config.uri").is_some()
                || uses(
                    project,
                    module,
                    config,
                    &["cloud-starter-config", "cloud-config-client"],
                    &["configserver:"],
                ));
        let nearest = servers.iter().map(|(id, locations)| (&project.modules[*id], locations));
        let nearest = nearest.max_by_key(|(server, _)| module.closeness(server));
        let served = nearest.filter(|_| is_client);
        let files = served.map(|(server, locations)| files(server, locations, config));
        let files = files.unwrap_or_default();
        if (is_client && files.is_empty())
            || uses(project, module, config, &OTHER_STARTERS, &OTHER_IMPORTS)
        {
            config.is_partial = true;
            unseen.push(module.label());
        }
        for path in files {
            let name = project.roots.iter().find_map(|root| relative(&path, root));
            let name = name.unwrap_or_else(|| name_of(&path).to_owned());
            match documents::read(&path, &name, &BTreeMap::new()) {
                Ok(mut documents) => {
                    documents.retain(|document| applies(document, &config.active));
                    config.documents.extend(documents);
                }
                Err(error) => warnings.push(unreadable(&path, &error)),
            }
        }
    }
    if !unseen.is_empty() {
        notices.push(Warning::new(
            Slug::RemoteConfiguration,
            format!(
                "base paths and gateway routes may be set in a configuration store that is not among the sources, for: {}",
                unseen.join(", ")
            ),
            "if it sets a context path, write it under [services.NAME] as base_path",
        ));
    }
}

/// Whether an application has one of these starters, or imports from one of these stores.
fn uses(
    project: &Project,
    module: &Module,
    config: &Config,
    starters: &[&str],
    stores: &[&str],
) -> bool {
    let mut artifacts = module.classpath.iter().flat_map(|id| project.modules[*id].artifacts());
    let imports = config.items("spring.config.import");
    artifacts.any(|name| starters.iter().any(|starter| name.ends_with(starter)))
        || imports.iter().any(|import| stores.iter().any(|store| import.contains(store)))
}

/// Where a server looks, weakest first. A deployment often chooses the backend, so both count.
fn locations(config: &Config) -> Vec<String> {
    let listed = |key: &str| -> Vec<_> {
        let items = config.items(&format!("{SERVER}.{key}"));
        let filled = items.into_iter().map(|item| config.fill_or(item, &|_| String::new()));
        filled
            .flat_map(|item| comma_separated(&item).map(String::from).collect::<Vec<_>>())
            .collect()
    };
    let mut locations = Vec::new();
    for uri in listed("git.uri") {
        // A clone is named for its repository, which may also be the scanned one.
        let name = uri.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next();
        let name = name.unwrap_or_default();
        locations.push(name.to_owned());
        for path in listed("git.search-paths") {
            locations.extend([format!("{name}/{path}"), path]);
        }
    }
    let native = listed("native.search-locations");
    if native.is_empty() && config.active.iter().any(|profile| profile == "native") {
        locations.push("classpath:/config".to_owned());
    }
    [locations, native].concat()
}

/// The files that a client gets, weakest first: the shared one and its own, then those of profiles.
fn files(server: &Module, locations: &[String], client: &Config) -> Vec<PathBuf> {
    let given = |key| Some(client.list(key)).filter(|items| !items.is_empty());
    let names = given("spring.cloud.config.name").or_else(|| given("spring.application.name"));
    let names = names.unwrap_or_else(|| vec!["application".to_owned()]);
    let profiles = given("spring.cloud.config.profile").unwrap_or_else(|| client.active.clone());
    let mut folders = Vec::new();
    for location in locations {
        for name in &names {
            let own = |profile: &String| {
                location.replace("{application}", name).replace("{profile}", profile)
            };
            folders.extend(profiles.iter().filter_map(|profile| folder(server, &own(profile))));
        }
    }
    folders.dedup();
    let suffixes = profiles.iter().map(|profile| format!("-{profile}"));
    let mut files = Vec::new();
    for suffix in [String::new()].into_iter().chain(suffixes) {
        for folder in &folders {
            for stem in ["application"].into_iter().chain(names.iter().map(String::as_str)) {
                let paths =
                    EXTENSIONS.map(|ending| folder.join(format!("{stem}{suffix}.{ending}")));
                files.extend(paths.into_iter().filter(|path| path.is_file()));
            }
        }
    }
    files
}

/// The folder that a location means. A path on the disk depends on where the server starts or on
/// what its container mounts, so it is looked for beside the server and the folders above it.
fn folder(server: &Module, location: &str) -> Option<PathBuf> {
    let location = location.trim_start_matches("optional:");
    if let Some(resource) = location.strip_prefix("classpath:") {
        let resource = Some(resource.trim_matches('/')).filter(|name| !name.is_empty())?;
        let mut folders = RESOURCES.iter().map(|folder| server.path.join(folder).join(resource));
        return folders.find(|folder| folder.is_dir());
    }
    let path = location.trim_start_matches("file:").trim_matches('/');
    let last = path.rsplit('/').next().filter(|last| !matches!(*last, "" | "."))?;
    let above = || server.path.ancestors().take(4);
    let whole = above().map(|folder| folder.join(path));
    whole.chain(above().map(|folder| folder.join(last))).find(|folder| folder.is_dir())
}
