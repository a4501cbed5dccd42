//! A node of OpenSearch or Elasticsearch, which are run and filled alike.

use std::fmt::Write;
use std::fs;
use std::net::SocketAddr;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::loopback::{Http, free_address};
use crate::process::{self, Process};
use crate::scratch::{Scratch, current_user};
use crate::tools;

/// A version of OpenSearch: its packages, and the option that lets it confine its modules.
#[derive(Clone, Copy)]
struct Release {
    packages: &'static [&'static str],
    sandbox: &'static str,
}

const OPENSEARCH_2: Release = Release {
    packages: &["opensearch=2.19.1", "openjdk=21"],
    sandbox: "-Djava.security.manager=allow",
};
/// Its launcher runs it in the folder where it is installed.
const OPENSEARCH_3: Release = Release {
    packages: &["opensearch=3.5.0", "openjdk=21"],
    sandbox: "-javaagent:agent/opensearch-agent.jar",
};

/// The user and group `nobody`. Neither server runs as root.
const NOBODY: u32 = 65534;

/// For a short life on few cores, where the optimising compiler costs more than it saves.
const QUICK_START: &str = "-Xms512m\n-Xmx512m\n-XX:+UseSerialGC\n-XX:TieredStopAtLevel=1\n";
const FULL_SPEED: &str = "-Xms1g\n-Xmx1g\n";

const DOCUMENTS_PER_BULK: usize = 2000;

pub(crate) struct Node {
    pub(crate) http: Http,
    process: Process,
}

/// A document, and where it goes.
pub(crate) struct Document {
    pub(crate) index: String,
    pub(crate) id: String,
    pub(crate) source: Value,
}

/// A user of Elasticsearch, with rights on Data Prepper's indices and none on the cluster.
pub(crate) struct User {
    pub(crate) name: &'static str,
    pub(crate) password: &'static str,
    pub(crate) rights: &'static [&'static str],
}

/// The folder that holds a Java runtime, for the servers that come without one.
pub(super) fn java_home() -> Result<PathBuf> {
    Ok(tools::install(OPENSEARCH_2.packages)?.join("lib/jvm"))
}

impl Node {
    pub(crate) fn opensearch(scratch: &Scratch) -> Result<Self> {
        Self::alone(scratch, OPENSEARCH_2)
    }

    pub(crate) fn opensearch_3(scratch: &Scratch) -> Result<Self> {
        Self::alone(scratch, OPENSEARCH_3)
    }

    fn alone(scratch: &Scratch, release: Release) -> Result<Self> {
        // Zipkin accepts Snappy from OpenSearch, and then cannot read it.
        let alone = ["discovery.type=single-node", "http.compression=false"].map(str::to_owned);
        Self::spawn_opensearch(scratch, release, free_address()?, QUICK_START, &alone)?.ready(1)
    }

    /// A cluster of two. The first manages it, so it lives on without the second.
    pub(crate) fn opensearch_pair(scratch: &Scratch) -> Result<[Self; 2]> {
        let manager = free_address()?;
        let spawn = |transport, name: &str, roles: &str| {
            let settings = [
                format!("node.name={name}"),
                format!("node.roles={roles}"),
                format!("discovery.seed_hosts={manager}"),
                "cluster.initial_cluster_manager_nodes=first".to_owned(),
            ];
            Self::spawn_opensearch(scratch, OPENSEARCH_2, transport, FULL_SPEED, &settings)
        };
        let first = spawn(manager, "first", "cluster_manager,data")?;
        let second = spawn(free_address()?, "second", "data")?;
        Ok([first.ready(2)?, second])
    }

    /// With security on. A request without credentials may do anything, so that we can fill it.
    pub(crate) fn elasticsearch(scratch: &Scratch, version: &str, users: &[User]) -> Result<Self> {
        // The smallest distribution, and the only one on Maven Central.
        let group = "org.elasticsearch.distribution.integ-test-zip";
        let archive = tools::maven(&format!("{group}:elasticsearch:{version}:zip"))?;
        let (java, home) = (java_home()?, scratch.path(format!("elasticsearch-{version}")));
        let mut unpack = Command::new(java.join("bin/jar"));
        process::run(unpack.arg("xf").arg(archive).current_dir(scratch.path("")))?;
        process::run(Command::new("chmod").args(["-R", "+x"]).arg(home.join("bin")))?;
        fs::create_dir_all(home.join("tmp"))?;
        let jvm = format!("{QUICK_START}-Djava.io.tmpdir=${{ES_TMPDIR}}\n");
        fs::write(home.join("config/jvm.options"), jvm)?;

        let program = |name: &str| {
            let mut command = Command::new(home.join("bin").join(name));
            command.env("ES_JAVA_HOME", &java).env("ES_TMPDIR", home.join("tmp"));
            command
        };
        // This distribution cannot make the index that holds users and API keys, so files do.
        let role = |User { name, rights, .. }: &User| {
            format!("{name}:\n  indices: [{{names: ['otel-*'], privileges: {rights:?}}}]\n")
        };
        let roles: String = users.iter().map(role).collect();
        fs::write(home.join("config/roles.yml"), roles)?;
        for User { name, password, .. } in users {
            let add = ["useradd", name, "-p", password, "-r", name];
            process::run(program("elasticsearch-users").args(add))?;
        }

        let mut command = program("elasticsearch");
        let settings = [
            "discovery.type=single-node",
            "xpack.security.enabled=true",
            "xpack.security.authc.anonymous.roles=superuser",
        ];
        let settings = settings.map(str::to_owned);
        Self::spawn(&mut command, &home, free_address()?, &settings, &scratch.log("elasticsearch"))?
            .ready(1)
    }

    fn spawn_opensearch(
        scratch: &Scratch,
        release: Release,
        transport: SocketAddr,
        jvm: &str,
        settings: &[String],
    ) -> Result<Self> {
        let prefix = tools::install(release.packages)?;
        let home = prefix.join("libexec/opensearch");
        let name = format!("opensearch-{}", transport.port());
        let folder = scratch.path(&name);
        lay_out(&home, &folder)?;
        let jvm = format!("{jvm}{}\n-Djava.io.tmpdir=${{OPENSEARCH_TMPDIR}}\n", release.sandbox);
        fs::write(folder.join("config/jvm.options"), jvm)?;
        let mut command = Command::new(home.join("bin/opensearch"));
        command
            .env("OPENSEARCH_JAVA_HOME", prefix.join("lib/jvm"))
            .env("OPENSEARCH_PATH_CONF", folder.join("config"))
            .env("OPENSEARCH_TMPDIR", folder.join("tmp"));
        Self::spawn(&mut command, &folder, transport, settings, &scratch.log(&name))
    }

    fn spawn(
        command: &mut Command,
        folder: &Path,
        transport: SocketAddr,
        settings: &[String],
        log: &Path,
    ) -> Result<Self> {
        let http = Http(free_address()?);
        command
            .current_dir(folder)
            .args(settings.iter().map(|setting| format!("-E{setting}")))
            .arg("-Ecluster.routing.allocation.disk.threshold_enabled=false")
            .arg(format!("-Enetwork.host={}", http.0.ip()))
            .arg(format!("-Ehttp.port={}", http.0.port()))
            .arg(format!("-Etransport.port={}", transport.port()))
            .arg(format!("-Epath.data={}", folder.join("data").display()))
            .arg(format!("-Epath.logs={}", folder.join("logs").display()));
        if current_user()? == 0 {
            process::run(Command::new("chown").args(["-R", &NOBODY.to_string()]).arg(folder))?;
            command.uid(NOBODY).gid(NOBODY);
        }
        Ok(Self { http, process: Process::spawn(command, log)? })
    }

    fn ready(self, nodes: u32) -> Result<Self> {
        let health = format!("/_cluster/health?wait_for_status=yellow&wait_for_nodes={nodes}");
        self.process.wait_until(|| self.http.get(&health))?;
        Ok(self)
    }

    /// Waits until the indices that match `pattern` hold `expected` documents.
    pub(crate) fn wait_for(&self, pattern: &str, expected: usize) -> Result<()> {
        self.process.wait_until(|| {
            let stored = self.count(pattern)?;
            ensure!(stored == expected, "{pattern} holds {stored} documents, not {expected}");
            Ok(())
        })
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
    Ok(())
}
