//! Dumps agents that run with `output=tcpserver`.

use std::{
    collections::BTreeMap,
    io::{self, BufReader, ErrorKind, Read, Write},
    net::{TcpStream, ToSocketAddrs},
    thread,
    time::{Duration, Instant},
};

use model::{Bias, Extent, Slug, Warning};

use super::{
    Executions,
    wire::{self, Session},
};

/// Every instance of some services, and what each has answered so far.
pub struct Agents {
    instances: Vec<Instance>,
    timeout: Duration,
    were_reset: bool,
}

struct Instance {
    service: String,
    address: String,
    /// Of its last answer, and whether that dump reset it.
    session: Option<(Session, bool)>,
    /// Why its last dump failed.
    failure: Option<String>,
    has_lost_counters: bool,
}

/// What ran in each service of which any instance answered.
pub type Dump = BTreeMap<String, Executions>;

impl Agents {
    /// Takes each instance's service and `HOST:PORT`.
    pub fn new(instances: impl IntoIterator<Item = (String, String)>, timeout: Duration) -> Self {
        let instance = |(service, address)| Instance {
            service,
            address,
            session: None,
            failure: None,
            has_lost_counters: false,
        };
        Self {
            instances: instances.into_iter().map(instance).collect(),
            timeout,
            were_reset: false,
        }
    }

    /// Asks all at once, and unites the instances of each service.
    pub fn dump(&mut self, reset: bool) -> Dump {
        self.were_reset |= reset;
        let timeout = self.timeout;
        let mut answers = vec![None; self.instances.len()];
        thread::scope(|scope| {
            for (instance, answer) in self.instances.iter_mut().zip(&mut answers) {
                scope.spawn(move || *answer = instance.dump(reset, timeout));
            }
        });
        let mut dump = Dump::new();
        for (instance, answer) in self.instances.iter().zip(answers) {
            if let Some(answer) = answer {
                dump.entry(instance.service.clone()).or_default().unite(&answer);
            }
        }
        dump
    }

    /// Whether any dump has cleared their counters.
    pub fn were_reset(&self) -> bool {
        self.were_reset
    }

    /// How much the dumps so far tell of what `service` has run by now.
    pub fn extent(&self, service: &str) -> Extent {
        let own = || self.instances.iter().filter(|instance| instance.service == service);
        if own().all(|instance| instance.failure.is_some()) {
            Extent::Unknown
        } else if own().any(|instance| instance.failure.is_some() || instance.has_lost_counters) {
            Extent::Partial
        } else {
            Extent::Whole
        }
    }

    /// The service, the address and the cause, for each instance that missed the last dump.
    pub fn silent(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        self.instances.iter().filter_map(|instance| {
            Some((&*instance.service, &*instance.address, instance.failure.as_deref()?))
        })
    }

    /// Names each instance that makes a service's figure less than whole.
    pub fn warnings(&self) -> Vec<Warning> {
        let down = self.silent().map(|(service, address, cause)| {
            let effect = if self.extent(service) == Extent::Unknown { "unknown" } else { "partial" };
            Warning::new(
                Slug::AgentDown,
                format!("the JaCoCo agent of `{service}` at {address} gave no dump ({cause}), so its lines are {effect}"),
                "start it with output=tcpserver, and keep it running until spancov ends",
            )
        });
        let restarted = self.instances.iter().filter(|instance| instance.has_lost_counters).map(|instance| {
            let Instance { service, address, .. } = instance;
            Warning::new(
                Slug::AgentRestarted,
                format!("the JaCoCo agent of `{service}` at {address} was restarted or reset during the run, so its lines are partial"),
                "keep it running, and let nothing else reset it",
            )
        });
        down.chain(restarted).map(|warning| warning.with_bias(Bias::Low)).collect()
    }
}

impl Instance {
    fn dump(&mut self, reset: bool, timeout: Duration) -> Option<Executions> {
        let answer = ask(&self.address, reset, Instant::now() + timeout);
        self.failure = answer.as_ref().err().map(|error| match error.kind() {
            ErrorKind::TimedOut | ErrorKind::WouldBlock => format!("no answer in {timeout:?}"),
            ErrorKind::UnexpectedEof => "it closed the connection".into(),
            _ => error.to_string(),
        });
        let (session, executions) = answer.ok()?;
        if let Some((earlier, was_reset)) = &self.session {
            self.has_lost_counters |=
                earlier.id != session.id || (!was_reset && *earlier != session);
        }
        self.session = Some((session, reset));
        Some(executions)
    }
}

/// An agent serves one connection at a time, so none is kept open.
fn ask(address: &str, reset: bool, deadline: Instant) -> io::Result<(Session, Executions)> {
    let mut connected = Err(ErrorKind::NotFound.into());
    for address in address.to_socket_addrs()? {
        connected = connected.or_else(|_| TcpStream::connect_timeout(&address, left(deadline)?));
    }
    let mut stream = connected?;
    stream.write_all(&wire::dump_request(reset))?;
    wire::read_dump(&mut BufReader::new(Until(stream, deadline)))
}

fn left(deadline: Instant) -> io::Result<Duration> {
    let left = deadline.saturating_duration_since(Instant::now());
    if left.is_zero() { Err(ErrorKind::TimedOut.into()) } else { Ok(left) }
}

/// A stream whose reads share one deadline.
struct Until(TcpStream, Instant);

impl Read for Until {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.set_read_timeout(Some(left(self.1)?))?;
        self.0.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    /// Answers once for each of `starts`, and gives the reset flag of each request.
    fn agent(starts: &'static [u8]) -> (String, thread::JoinHandle<Vec<u8>>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let serve = move |&start: &u8| {
            let (mut stream, mut request) = (listener.accept().unwrap().0, [0; 8]);
            stream.read_exact(&mut request).unwrap();
            let session = [&[0x10, 0, 1, b's'][..], &[start; 8], &[0; 8]].concat();
            stream.write_all(&[&request[..5], &session, &[0x20]].concat()).unwrap();
            request[7]
        };
        (address, thread::spawn(move || starts.iter().map(serve).collect()))
    }

    #[test]
    fn an_agent_that_hangs_is_named_and_the_rest_are_kept() {
        let hanging = TcpListener::bind("127.0.0.1:0").unwrap();
        let silent = hanging.local_addr().unwrap().to_string();
        let (sound, requests) = agent(&[1]);
        let named = [("a", &sound), ("a", &silent), ("b", &silent)];
        let named = named.map(|(service, address)| (service.to_owned(), address.clone()));
        let mut agents = Agents::new(named, Duration::from_secs(2));
        assert_eq!(agents.dump(false).keys().collect::<Vec<_>>(), ["a"]);
        assert_eq!([agents.extent("a"), agents.extent("b")], [Extent::Partial, Extent::Unknown]);
        assert!(
            agents.warnings()[0]
                .message
                .contains(&format!("{silent} gave no dump (no answer in 2s)"))
        );
        assert_eq!(agents.warnings()[0].code, "agent-down");
        assert_eq!(requests.join().unwrap(), [0]);
    }

    #[test]
    fn counters_that_began_anew_are_lost_unless_we_reset_them() {
        for (reset, extent) in [(false, Extent::Partial), (true, Extent::Whole)] {
            let (address, requests) = agent(&[1, 2]);
            let mut agents = Agents::new([("a".into(), address)], Duration::from_secs(60));
            agents.dump(reset);
            agents.dump(false);
            assert_eq!(agents.extent("a"), extent);
            assert_eq!(
                agents.warnings().iter().any(|warning| warning.code == "agent-restarted"),
                !reset
            );
            assert_eq!(requests.join().unwrap(), [reset.into(), 0]);
        }
    }
}
