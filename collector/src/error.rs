//! Why a collector cannot start.

use std::{io, net::SocketAddr, path::PathBuf};

use model::{Diagnostic, Slug};

use crate::Port;

/// Why a collector cannot start.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("cannot listen on {address}: another program has that port")]
    PortInUse { address: SocketAddr, port: Option<Port> },
    #[error("cannot listen on {address}: {cause}")]
    CannotListen { address: SocketAddr, cause: io::Error },
    #[error("every port is switched off")]
    NoPorts,
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("{} exists, and is not OTLP JSON lines that spans can be added to", path.display())]
    NotARecording { path: PathBuf },
    #[error("cannot forward spans: {0}")]
    BadBackend(String),
    #[error("cannot start the collector: {0}")]
    Runtime(io::Error),
}

impl Diagnostic for Error {
    fn code(&self) -> Slug {
        match self {
            Self::PortInUse { .. } => Slug::PortInUse,
            Self::CannotListen { .. } | Self::NoPorts | Self::Runtime(_) => Slug::CannotListen,
            Self::Unwritable { .. } => Slug::UnwritableFile,
            Self::NotARecording { .. } => Slug::NotARecording,
            Self::BadBackend(_) => Slug::BadForward,
        }
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::PortInUse { port: Some(port), .. } => format!(
                "stop that program; or move the port with --port {port}=NUMBER and point the \
                 agents there; or, if no agent uses it, give --port {port}=off"
            ),
            Self::PortInUse { port: None, .. } => {
                "stop that program, or give --listen another port".into()
            }
            Self::CannotListen { .. } => {
                "give --listen an address of this machine, or 0.0.0.0 for all of them".into()
            }
            Self::NoPorts => "leave at least one port on".into(),
            Self::Unwritable { .. } => {
                "give a file in a folder that you may write to, on a disk with room".into()
            }
            Self::NotARecording { .. } => "give --out a new file, or an earlier recording".into(),
            Self::BadBackend(_) => "give --forward the backend's OTLP/HTTP address, such as \
                                    http://collector:4318, and any headers as NAME=VALUE,NAME=VALUE"
                .into(),
            Self::Runtime(_) => "check the limits on threads and open files".into(),
        })
    }
}
