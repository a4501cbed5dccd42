//! Notices that a repository deploys SkyWalking, whose traces need no second agent.

use std::path::{Path, PathBuf};

use super::repository;
use crate::files;

/// What starts the agent or the server, in lower case.
const SIGNS: [&str; 5] = [
    "skywalking-agent.jar",
    "skywalking-java-agent",
    "skywalking-oap",
    "sw_agent_collector_backend_services",
    "skywalking.collector.backend_service",
];

pub(super) struct SkyWalking {
    /// The first file that shows it, relative to the repository.
    pub(super) file: PathBuf,
    /// Whether its server is set to store in Elasticsearch or OpenSearch.
    pub(super) has_elasticsearch: bool,
}

impl SkyWalking {
    pub(super) fn find(folder: &Path) -> Option<Self> {
        let (mut first, mut has_elasticsearch) = (None, false);
        for path in repository::files(folder, deploys) {
            let text = files::read_text(&folder.join(&path)).unwrap_or_default().to_lowercase();
            let lines = || text.lines().filter(|line| !line.trim_start().starts_with('#'));
            let has = |words: &str| lines().any(|line| line.contains(words));
            if SIGNS.into_iter().any(has) {
                first = first.or(Some(path));
            }
            has_elasticsearch |= has("sw_storage_es_cluster_nodes");
        }
        Some(Self { file: first?, has_elasticsearch })
    }

    /// The usual address to read. The indices give a large run sooner than GraphQL does.
    pub(super) fn url(&self) -> &'static str {
        if self.has_elasticsearch { "http://localhost:9200" } else { "http://localhost:12800" }
    }
}

/// Whether a file is a Compose file, a manifest, a Dockerfile or a script.
fn deploys(file_name: &str) -> bool {
    let ending = file_name.rsplit('.').next().unwrap_or_default();
    file_name.contains("dockerfile") || ["yml", "yaml", "sh", "env", "bat"].contains(&ending)
}
