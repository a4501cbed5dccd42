//! Notices that a repository deploys SkyWalking, whose traces need no second agent.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::files;

/// What starts the agent or the server, in lower case.
const SIGNS: [&str; 5] = [
    "skywalking-agent.jar",
    "skywalking-java-agent",
    "skywalking-oap",
    "sw_agent_collector_backend_services",
    "skywalking.collector.backend_service",
];

/// Folders of other people's files, and of what a build makes.
const PASSED_OVER: [&str; 5] = ["node_modules", "target", "build", "vendor", "src"];
const DEEPEST_FOLDER: usize = 6;
const LARGEST_FILE: u64 = 1 << 20;

pub(super) struct SkyWalking {
    /// The first file that shows it, relative to the repository.
    pub(super) file: PathBuf,
    /// Whether its server is set to store in Elasticsearch or OpenSearch.
    pub(super) has_elasticsearch: bool,
}

impl SkyWalking {
    pub(super) fn find(repository: &Path) -> Option<Self> {
        let mut paths = Vec::new();
        list_deployment_files(repository, DEEPEST_FOLDER, &mut paths);
        paths.sort();
        let (mut first, mut has_elasticsearch) = (None, false);
        for path in &paths {
            let text = files::read_text(path).unwrap_or_default().to_lowercase();
            let lines = || text.lines().filter(|line| !line.trim_start().starts_with('#'));
            let has = |words: &str| lines().any(|line| line.contains(words));
            if SIGNS.into_iter().any(has) {
                first = first.or(path.strip_prefix(repository).ok());
            }
            has_elasticsearch |= has("sw_storage_es_cluster_nodes");
        }
        Some(Self { file: first?.to_owned(), has_elasticsearch })
    }

    /// The usual address to read. The indices give a large run sooner than GraphQL does.
    pub(super) fn url(&self) -> &'static str {
        if self.has_elasticsearch { "http://localhost:9200" } else { "http://localhost:12800" }
    }
}

/// Adds the Compose files, manifests, Dockerfiles and scripts up to `depth` folders down.
fn list_deployment_files(folder: &Path, depth: usize, paths: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let Ok(metadata) = entry.metadata() else { continue };
        if metadata.is_dir() {
            if depth > 0 && !name.starts_with('.') && !PASSED_OVER.contains(&&*name) {
                list_deployment_files(&entry.path(), depth - 1, paths);
            }
        } else if metadata.is_file() && metadata.len() <= LARGEST_FILE && deploys(&name) {
            paths.push(entry.path());
        }
    }
}

fn deploys(file_name: &str) -> bool {
    let ending = file_name.rsplit('.').next().unwrap_or_default();
    file_name.contains("dockerfile") || ["yml", "yaml", "sh", "env", "bat"].contains(&ending)
}
