//! A single OpenSearch node.

use std::fmt::Write;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::loopback::{Http, free_address};
use crate::process::{self, Process};
use crate::scratch::{Scratch, current_user};
use crate::tools;

const PACKAGES: &[&str] = &["opensearch=2.19.1", "openjdk=21"];

/// The user and group `nobody`. OpenSearch refuses to run as root.
const NOBODY: u32 = 65534;

/// For a short life on few cores, where the optimising compiler costs more than it saves.
const JVM_OPTIONS: &str = "-Xms512m\n-Xmx512m\n-XX:+UseSerialGC\n-XX:TieredStopAtLevel=1\n\
    -Djava.security.manager=allow\n-Djava.io.tmpdir=${OPENSEARCH_TMPDIR}\n";

const DOCUMENTS_PER_BULK: usize = 2000;

pub(crate) struct OpenSearch {
    pub(crate) http: Http,
    _process: Process,
}

/// A document, and where it goes.
pub(crate) struct Document {
    pub(crate) index: String,
    pub(crate) id: String,
    pub(crate) source: Value,
}

impl OpenSearch {
    pub(crate) fn start(scratch: &Scratch) -> Result<Self> {
        let prefix = tools::install(PACKAGES)?;
        let home = prefix.join("libexec/opensearch");
        let (http, transport) = (Http(free_address()?), free_address()?);
        let node = scratch.path(format!("opensearch-{}", http.0.port()));
        lay_out(&home, &node)?;

        let mut command = Command::new(home.join("bin/opensearch"));
        command
            .current_dir(&node)
            .env("OPENSEARCH_JAVA_HOME", prefix.join("lib/jvm"))
            .env("OPENSEARCH_PATH_CONF", node.join("config"))
            .env("OPENSEARCH_TMPDIR", node.join("tmp"))
            .arg("-Ediscovery.type=single-node")
            .arg("-Ecluster.routing.allocation.disk.threshold_enabled=false")
            .arg(format!("-Enetwork.host={}", http.0.ip()))
            .arg(format!("-Ehttp.port={}", http.0.port()))
            .arg(format!("-Etransport.port={}", transport.port()))
            .arg(format!("-Epath.data={}", node.join("data").display()))
            .arg(format!("-Epath.logs={}", node.join("logs").display()));
        if current_user()? == 0 {
            process::run(Command::new("chown").args(["-R", &NOBODY.to_string()]).arg(&node))?;
            command.uid(NOBODY).gid(NOBODY);
        }
        let process = Process::spawn(&mut command, &scratch.log("opensearch"))?;
        process.wait_until(|| http.get("/_cluster/health?wait_for_status=yellow"))?;
        Ok(Self { http, _process: process })
    }

    /// Stores documents and makes them searchable.
    pub(crate) fn load(&self, documents: &[Document]) -> Result<()> {
        for batch in documents.chunks(DOCUMENTS_PER_BULK) {
            let mut body = String::new();
            for Document { index, id, source } in batch {
                writeln!(body, "{}\n{source}", json!({"index": {"_index": index, "_id": id}}))?;
            }
            let reply = self.http.send("POST", "/_bulk?filter_path=errors,**.error", &body)?;
            ensure!(reply["errors"] == false, "a document was refused: {}", reply["items"][0]);
        }
        self.http.get("/_refresh").map(drop)
    }

    /// How many documents the indices that match `pattern` hold.
    pub(crate) fn count(&self, pattern: &str) -> Result<usize> {
        self.http.get(&format!("/{pattern}/_refresh"))?;
        let mut reply = self.http.get(&format!("/{pattern}/_count"))?;
        Ok(serde_json::from_value(reply["count"].take())?)
    }

    pub(crate) fn delete(&self, pattern: &str) -> Result<()> {
        self.http.send("DELETE", &format!("/{pattern}"), "").map(drop)
    }

    /// How many scrolls are open on the shards that exist.
    pub(crate) fn open_scrolls(&self) -> Result<u64> {
        let statistics = self.http.get("/_stats/search")?;
        let open = &statistics["_all"]["total"]["search"]["scroll_current"];
        open.as_u64().with_context(|| format!("no count of scrolls in {statistics}"))
    }
}

/// Gives a node its own configuration and data, so that the installation stays read-only.
fn lay_out(home: &Path, node: &Path) -> Result<()> {
    // The package leaves out these empty folders, and the node may not be allowed to make them.
    for folder in ["plugins", "extensions"] {
        fs::create_dir_all(home.join(folder))?;
    }
    for folder in ["config", "data", "logs", "tmp"] {
        fs::create_dir_all(node.join(folder))?;
    }
    for file in ["config/opensearch.yml", "config/log4j2.properties"] {
        fs::copy(home.join(file), node.join(file))?;
    }
    Ok(fs::write(node.join("config/jvm.options"), JVM_OPTIONS)?)
}
