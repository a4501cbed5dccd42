//! The variables that the test command, and the services that it starts, are given.

use std::{collections::BTreeMap, env, ffi::OsString, net::SocketAddr};

use model::Warning;
use url::{Host, Url};

const ENDPOINT: &str = "OTEL_EXPORTER_OTLP_ENDPOINT";
const TRACES_ENDPOINT: &str = "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT";
const PROTOCOL: &str = "OTEL_EXPORTER_OTLP_PROTOCOL";
const EXPORTER: &str = "OTEL_TRACES_EXPORTER";
const SAMPLER: &str = "OTEL_TRACES_SAMPLER";

/// Every request, soon, with the test's id where the agent can copy it.
const DEFAULTS: [(&str, &str); 5] = [
    (SAMPLER, "always_on"),
    ("OTEL_BSP_SCHEDULE_DELAY", "500"),
    ("OTEL_BSP_MAX_QUEUE_SIZE", "32768"),
    ("OTEL_JAVA_EXPERIMENTAL_SPAN_ATTRIBUTES_COPY_FROM_BAGGAGE_INCLUDE", "test.id,test.run"),
    ("OTEL_INSTRUMENTATION_HTTP_SERVER_CAPTURE_REQUEST_HEADERS", "x-test-id,x-test-run"),
];

/// What is added to our own environment. The user's choices stand, unless no span would reach us.
pub struct Environment {
    inherited: BTreeMap<String, String>,
    pub(crate) variables: BTreeMap<&'static str, OsString>,
    /// The user's choices that were overridden, or that may cost spans.
    pub notices: Vec<Warning>,
}

impl Environment {
    /// Points agents at the first of a collector's `addresses`. With none, they keep their backend.
    pub fn new(addresses: &[SocketAddr]) -> Self {
        let text = |(name, value): (OsString, OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        Self::over(env::vars_os().filter_map(text).collect(), addresses)
    }

    fn over(inherited: BTreeMap<String, String>, addresses: &[SocketAddr]) -> Self {
        let mut this = Self { inherited, variables: BTreeMap::new(), notices: Vec::new() };
        for (name, value) in DEFAULTS {
            this.suggest(name, value);
        }
        if let Some(sampler) = this.chosen(SAMPLER).filter(|name| !name.ends_with("always_on")) {
            let message = format!("{SAMPLER} is {sampler}, which may drop requests");
            this.notices.push(Warning::new(
                "agent-settings",
                message,
                "unset it to trace them all",
            ));
        }
        if !addresses.is_empty() {
            this.point_at(addresses);
        }
        this
    }

    /// Sets a variable, whatever the user chose.
    pub fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.insert(name, value.into());
    }

    fn suggest(&mut self, name: &'static str, value: &str) {
        if self.chosen(name).is_none() {
            self.set(name, value);
        }
    }

    /// OpenTelemetry takes an empty variable as unset.
    fn chosen(&self, name: &str) -> Option<&str> {
        self.inherited.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    fn point_at(&mut self, addresses: &[SocketAddr]) {
        let mut address = addresses[0];
        if address.ip().is_unspecified() {
            address.set_ip([127, 0, 0, 1].into());
        }
        self.suggest("SW_AGENT_COLLECTOR_BACKEND_SERVICES", &address.to_string());
        match self.chosen(EXPORTER) {
            Some(list) if list.contains("otlp") || list.contains("zipkin") => {}
            Some("none") | None => self.set(EXPORTER, "otlp"),
            Some(list) => self.set(EXPORTER, format!("{list},otlp")),
        }
        match self.chosen(TRACES_ENDPOINT).or(self.chosen(ENDPOINT)) {
            None => {
                self.set(ENDPOINT, format!("http://{address}"));
                self.suggest(PROTOCOL, "http/protobuf");
                for (exporter, endpoint) in [
                    ("OTEL_METRICS_EXPORTER", "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT"),
                    ("OTEL_LOGS_EXPORTER", "OTEL_EXPORTER_OTLP_LOGS_ENDPOINT"),
                ] {
                    if self.chosen(endpoint).is_none() {
                        self.suggest(exporter, "none");
                    }
                }
            }
            Some(endpoint) if leads_to(endpoint, addresses) => {}
            // Metrics and logs still go to the user's backend.
            Some(_) => {
                self.set(TRACES_ENDPOINT, format!("http://{address}/v1/traces"));
                self.set("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "http/protobuf");
                let message = "the command's traces go to spancov, not to the endpoint in OTEL_EXPORTER_OTLP_*";
                let help =
                    "--forward URL passes them on, and --traces URL reads your store instead";
                self.notices.push(Warning::new("agent-settings", message, help));
            }
        }
    }
}

/// Whether `endpoint` names one of `addresses`, as this machine or a container on it would.
fn leads_to(endpoint: &str, addresses: &[SocketAddr]) -> bool {
    let Ok(url) = Url::parse(endpoint) else { return false };
    addresses.iter().filter(|own| url.port() == Some(own.port())).any(|own| match url.host() {
        Some(Host::Domain(name)) => {
            matches!(name, "localhost" | "host.docker.internal" | "host.containers.internal")
        }
        // Docker's bridge gives this machine a private address.
        Some(Host::Ipv4(ip)) => {
            ip == own.ip()
                || own.ip().is_unspecified() && (ip.is_loopback() || ip.octets() == [172, 17, 0, 1])
        }
        Some(Host::Ipv6(ip)) => ip == own.ip() || ip.is_loopback(),
        None => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(chosen: &[(&str, &str)]) -> Environment {
        let chosen = chosen.iter().map(|&(name, value)| (name.into(), value.into()));
        Environment::over(chosen.collect(), &["0.0.0.0:4318".parse().unwrap()])
    }

    #[test]
    fn agents_are_pointed_at_loopback() {
        let environment = given(&[(ENDPOINT, ""), (EXPORTER, "console")]);
        assert_eq!(environment.variables[ENDPOINT], "http://127.0.0.1:4318");
        assert_eq!(environment.variables[EXPORTER], "console,otlp");
        assert!(environment.notices.is_empty());
    }

    #[test]
    fn choices_that_reach_us_stand() {
        let chosen = [
            (ENDPOINT, "http://host.docker.internal:4318"),
            (PROTOCOL, "grpc"),
            (EXPORTER, "otlp,console"),
            ("OTEL_BSP_SCHEDULE_DELAY", "10"),
        ];
        let environment = given(&chosen);
        assert!(chosen.iter().all(|(name, _)| !environment.variables.contains_key(name)));
        assert!(!environment.variables.contains_key(TRACES_ENDPOINT));
    }

    #[test]
    fn only_traces_are_taken_from_another_backend() {
        let environment = given(&[(ENDPOINT, "https://otel.example:4318")]);
        assert_eq!(environment.variables[TRACES_ENDPOINT], "http://127.0.0.1:4318/v1/traces");
        assert!(!environment.variables.contains_key(ENDPOINT));
        assert!(!environment.variables.contains_key("OTEL_METRICS_EXPORTER"));
        assert_eq!(environment.notices.len(), 1);
    }
}
