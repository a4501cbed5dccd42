//! One RabbitMQ node, from conda-forge.

use std::env;
use std::net::{SocketAddr, TcpStream};
use std::process::Command;

use anyhow::Result;

use crate::loopback::free_address;
use crate::process::Process;
use crate::scratch::Scratch;
use crate::tools;

pub(crate) struct RabbitMq {
    pub(crate) address: SocketAddr,
    _node: Process,
    _port_mapper: Process,
}

impl RabbitMq {
    pub(crate) fn start(scratch: &Scratch) -> Result<Self> {
        let prefix = tools::install(&["rabbitmq-server=4.2.5"])?;
        let (address, mapper, distribution) = (free_address()?, free_address()?, free_address()?);
        let path = env::var_os("PATH").unwrap_or_default();
        let path =
            env::join_paths([prefix.join("bin")].into_iter().chain(env::split_paths(&path)))?;
        let command = |program: &str| {
            let mut command = Command::new(prefix.join(program));
            command.env("PATH", &path).env("HOME", scratch.path(""));
            command.env("ERL_EPMD_ADDRESS", mapper.ip().to_string());
            command.env("ERL_EPMD_PORT", mapper.port().to_string());
            command
        };

        // Erlang would start its port mapper as a daemon, which outlives the node.
        let port_mapper = Process::spawn(&mut command("bin/epmd"), &scratch.log("epmd"))?;
        port_mapper.wait_until(|| Ok(TcpStream::connect(mapper)?))?;

        let settings = format!("listeners.tcp.1 = {address}\nlog.console = true\n");
        let mut server = command("lib/rabbitmq/sbin/rabbitmq-server");
        server
            .env("RABBITMQ_CONFIG_FILE", scratch.write("rabbitmq.conf", &settings)?)
            .env("RABBITMQ_ENABLED_PLUGINS_FILE", scratch.write("enabled_plugins", "[].")?)
            .env("RABBITMQ_MNESIA_BASE", scratch.path("rabbitmq"))
            .env("RABBITMQ_LOG_BASE", scratch.path("rabbitmq"))
            .env("RABBITMQ_NODENAME", "rabbit@localhost")
            .env("RABBITMQ_DIST_PORT", distribution.port().to_string())
            // Every Erlang process that the server starts reads these flags.
            .env("ERL_FLAGS", "-kernel inet_dist_use_interface {127,0,0,1} +sbwt none");
        let node = Process::spawn(&mut server, &scratch.log("rabbitmq"))?;
        node.wait_until(|| Ok(TcpStream::connect(address)?))?;
        Ok(Self { address, _node: node, _port_mapper: port_mapper })
    }
}
