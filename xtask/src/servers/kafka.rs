//! One Kafka broker that is its own controller, from the jars on Maven Central.

use std::fs;
use std::net::{SocketAddr, TcpStream};
use std::process::Command;

use anyhow::Result;

use crate::loopback::free_address;
use crate::process::{self, Process};
use crate::scratch::Scratch;
use crate::shop::maven;

const POM: &str = "<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>spancov</groupId><artifactId>kafka</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>3.9.1</version>
  </dependency></dependencies>
</project>";

/// Kafka wants 16 bytes in Base64, and any will do.
const CLUSTER_ID: &str = "c3BhbmNvdi1rYWZrYS0wMQ";

pub(crate) struct Kafka {
    pub(crate) address: SocketAddr,
    _process: Process,
}

impl Kafka {
    pub(crate) fn start(scratch: &Scratch) -> Result<Self> {
        let home = scratch.path("kafka");
        fs::create_dir(&home)?;
        scratch.write("kafka/pom.xml", POM)?;
        process::run(
            maven::command(&home)
                .arg("org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"),
        )?;

        let (address, controller) = (free_address()?, free_address()?);
        let settings = format!(
            "process.roles=broker,controller
node.id=1
controller.quorum.voters=1@{controller}
listeners=PLAINTEXT://{address},CONTROLLER://{controller}
controller.listener.names=CONTROLLER
log.dirs=data
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
log.cleaner.enable=false
"
        );
        let settings = scratch.write("kafka/server.properties", &settings)?;
        let java = |class| {
            let mut java = Command::new("java");
            java.current_dir(&home).args(maven::QUICK_START);
            java.args(["-Xmx384m", "-cp", "target/dependency/*", class]);
            java
        };
        let format = ["format", "--cluster-id", CLUSTER_ID, "--config", &settings];
        process::run(java("kafka.tools.StorageTool").args(format))?;
        let process = Process::spawn(java("kafka.Kafka").arg(&settings), &scratch.log("kafka"))?;
        process.wait_until(|| Ok(TcpStream::connect(address)?))?;
        Ok(Self { address, _process: process })
    }
}
