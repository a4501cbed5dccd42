//! The addresses that a collector listens on.

use std::{
    collections::BTreeMap,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
};

use model::{Slug, Warning};

use crate::{Error, Port};

/// Where to listen. Port 0 is any free one.
#[derive(Clone, Debug, Default)]
pub struct Listen {
    /// The interface, if not loopback.
    pub host: Option<IpAddr>,
    /// One port instead of the standard ones.
    pub only: Option<u16>,
    /// The ports that are moved, or switched off.
    pub moved: BTreeMap<Port, Option<u16>>,
}

pub(crate) struct Bound {
    pub(crate) port: Option<Port>,
    pub(crate) address: SocketAddr,
    pub(crate) sockets: Vec<TcpListener>,
}

impl Listen {
    pub(crate) fn bind(&self, notices: &mut Vec<Warning>) -> Result<Vec<Bound>, Error> {
        let number = |port: Port| {
            let standard = self.only.is_none().then_some(port.standard());
            Some((Some(port), self.moved.get(&port).copied().unwrap_or(standard)?))
        };
        let only = self.only.map(|number| (None, number));
        let mut open: Vec<Bound> = Vec::new();
        for (port, number) in only.into_iter().chain(Port::ALL.into_iter().filter_map(number)) {
            if let Some(shared) = open.iter().find(|bound| bound.address.port() == number) {
                open.push(Bound { port, address: shared.address, sockets: Vec::new() });
                continue;
            }
            match self.bind_one(port, number) {
                Ok(bound) => open.push(bound),
                Err(error) if port.is_some_and(|port| self.is_optional(port)) => {
                    let help = "agents that send there do not reach spancov; --port moves a port";
                    notices.push(Warning::new(Slug::PortInUse, error.to_string(), help));
                }
                Err(error) => return Err(error),
            }
        }
        if open.is_empty() { Err(Error::NoPorts) } else { Ok(open) }
    }

    /// Someone who runs Zipkin or SkyWalking's server may well need only OTLP of us.
    fn is_optional(&self, port: Port) -> bool {
        !matches!(port, Port::OtlpHttp | Port::OtlpGrpc) && !self.moved.contains_key(&port)
    }

    fn bind_one(&self, port: Option<Port>, number: u16) -> Result<Bound, Error> {
        let wanted = SocketAddr::new(self.host.unwrap_or(Ipv4Addr::LOCALHOST.into()), number);
        let explain = |cause: io::Error| match cause.kind() {
            io::ErrorKind::AddrInUse => Error::PortInUse { address: wanted, port },
            _ => Error::CannotListen { address: wanted, cause },
        };
        let socket = TcpListener::bind(wanted).map_err(explain)?;
        let address = socket.local_addr().map_err(explain)?;
        let mut sockets = vec![socket];
        // Some agents take `localhost` to be ::1 and try nothing else. A machine may have no IPv6.
        if self.host.is_none() {
            sockets.extend(TcpListener::bind((Ipv6Addr::LOCALHOST, address.port())));
        }
        Ok(Bound { port, address, sockets })
    }
}
