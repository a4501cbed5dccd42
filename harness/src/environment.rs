//! The variables that the test command, and the services that it starts, are given.

use std::{collections::BTreeMap, env, ffi::OsString, net::SocketAddr, path::PathBuf};

use model::{Slug, Warning};
use url::{Host, Url};

const ENDPOINT: &str = "OTEL_EXPORTER_OTLP_ENDPOINT";
const TRACES_ENDPOINT: &str = "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT";
const EXPORTER: &str = "OTEL_TRACES_EXPORTER";
const METRICS_INTERVAL: &str = "OTEL_METRIC_EXPORT_INTERVAL";
const SAMPLER: &str = "OTEL_TRACES_SAMPLER";
const ZIPKIN_ENDPOINT: &str = "OTEL_EXPORTER_ZIPKIN_ENDPOINT";

/// Every request, soon, with spans that name its handler, its GraphQL fields and its gRPC method.
const DEFAULTS: [(&str, &str); 6] = [
    (SAMPLER, "always_on"),
    ("OTEL_BSP_SCHEDULE_DELAY", "500"),
    ("OTEL_BSP_MAX_QUEUE_SIZE", "32768"),
    ("OTEL_INSTRUMENTATION_COMMON_EXPERIMENTAL_CONTROLLER_TELEMETRY_ENABLED", "true"),
    ("OTEL_INSTRUMENTATION_GRAPHQL_DATA_FETCHER_ENABLED", "true"),
    ("OTEL_DOTNET_EXPERIMENTAL_ASPNETCORE_ENABLE_GRPC_INSTRUMENTATION", "true"),
];

const COPIED_BAGGAGE: &str = "OTEL_JAVA_EXPERIMENTAL_SPAN_ATTRIBUTES_COPY_FROM_BAGGAGE_INCLUDE";
/// The lists of request headers to capture: Java's and Datadog's, Python's, and .NET's. Go and
/// Node.js have none, so there a test's id travels in the user agent.
const CAPTURED_HEADERS: [&str; 3] = [
    "OTEL_INSTRUMENTATION_HTTP_SERVER_CAPTURE_REQUEST_HEADERS",
    "OTEL_INSTRUMENTATION_HTTP_CAPTURE_HEADERS_SERVER_REQUEST",
    "OTEL_DOTNET_AUTO_TRACES_ASPNETCORE_INSTRUMENTATION_CAPTURE_REQUEST_HEADERS",
];
/// The Java agent's list of the keys to capture from a gRPC call's metadata.
const CAPTURED_METADATA: &str = "OTEL_INSTRUMENTATION_GRPC_CAPTURE_METADATA_SERVER_REQUEST";
const TEST_HEADERS: [&str; 2] = ["x-test-id", "x-test-run"];
/// Each names a file that replaces all other `OTEL_*` variables.
const CONFIG_FILES: [&str; 2] = ["OTEL_CONFIG_FILE", "OTEL_EXPERIMENTAL_CONFIG_FILE"];

const DIVERTED_HELP: &str =
    "--forward URL passes them on, and --traces URL reads your store instead";

/// What is added to our own environment. The user's choices stand, unless no span would reach us.
#[derive(Clone)]
pub struct Environment {
    inherited: BTreeMap<String, String>,
    pub(crate) variables: BTreeMap<&'static str, OsString>,
    /// The command's working folder, if it is not ours.
    pub folder: Option<PathBuf>,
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
        let mut environment =
            Self { inherited, variables: BTreeMap::new(), folder: None, notices: Vec::new() };
        for (name, value) in DEFAULTS {
            environment.suggest(name, value);
        }
        environment.add_to_list(COPIED_BAGGAGE, &["test.id", "test.run"]);
        environment.capture_headers(&TEST_HEADERS);
        environment.add_to_list(CAPTURED_METADATA, &TEST_HEADERS);
        if let Some(sampler) =
            environment.chosen(SAMPLER).filter(|name| !name.ends_with("always_on"))
        {
            let message = format!("{SAMPLER} is {sampler}, which may drop requests");
            environment.notice(message, "unset it to trace them all");
        }
        if environment
            .chosen("OTEL_SDK_DISABLED")
            .is_some_and(|value| value.eq_ignore_ascii_case("true"))
        {
            environment.set("OTEL_SDK_DISABLED", "false");
            let message =
                "OTEL_SDK_DISABLED is false for the command, or its agents would send no span";
            environment
                .notice(message, "to keep one program untraced, set it again for that program");
        }
        if let Some(name) = CONFIG_FILES.iter().find(|name| environment.chosen(name).is_some()) {
            let message =
                format!("{name} is set, so agents follow that file and ignore spancov's settings");
            let help = "unset it, or give the file's span exporter the endpoint \
                        ${OTEL_EXPORTER_OTLP_ENDPOINT}/v1/traces and the sampler always_on";
            environment.notice(message, help);
        }
        if !addresses.is_empty() {
            environment.point_at(addresses);
        }
        environment
    }

    /// Sets a variable, whatever the user chose.
    pub fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.insert(name, value.into());
    }

    /// Asks the agents to record these request headers too.
    pub fn capture_headers(&mut self, headers: &[impl AsRef<str>]) {
        for name in CAPTURED_HEADERS {
            self.add_to_list(name, headers);
        }
    }

    /// Appends to a list with commas what it lacks.
    fn add_to_list(&mut self, name: &'static str, items: &[impl AsRef<str>]) {
        let ours = self.variables.get(name).and_then(|list| list.to_str());
        let mut list: Vec<_> =
            ours.or(self.chosen(name)).iter().flat_map(|list| list.split(',')).collect();
        for item in items.iter().map(AsRef::as_ref) {
            if !list.iter().any(|listed| listed.trim().eq_ignore_ascii_case(item)) {
                list.push(item);
            }
        }
        self.set(name, list.join(","));
    }

    fn notice(&mut self, message: impl Into<String>, help: &str) {
        self.notices.push(Warning::new(Slug::AgentSettings, message, help));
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
        // Without this, Datadog's tracers ignore `OTEL_*` and send to Datadog's own agent.
        self.suggest("DD_TRACE_OTEL_ENABLED", "true");
        // Zipkin's exporter sends to its standard port on this machine, unless told otherwise.
        let zipkin = self.chosen(ZIPKIN_ENDPOINT).unwrap_or("http://localhost:9411");
        match self.chosen(EXPORTER) {
            Some(list) if list.contains("otlp") => {}
            Some(list) if list.contains("zipkin") && leads_to(zipkin, addresses) => {}
            Some(list) if list.contains("zipkin") => {
                // A service may have no other exporter installed, so this one is turned to us.
                self.set(ZIPKIN_ENDPOINT, format!("http://{address}/api/v2/spans"));
                self.notice("the command's traces go to spancov, not to Zipkin", DIVERTED_HELP);
            }
            Some("none") | None => self.set(EXPORTER, "otlp"),
            Some(list) => self.set(EXPORTER, format!("{list},otlp")),
        }
        match self.chosen(TRACES_ENDPOINT).or(self.chosen(ENDPOINT)) {
            None => {
                // Every port takes gRPC and HTTP, so each agent keeps the protocol that it has.
                self.set(ENDPOINT, format!("http://{address}"));
                if self.chosen("OTEL_EXPORTER_OTLP_LOGS_ENDPOINT").is_none() {
                    self.suggest("OTEL_LOGS_EXPORTER", "none");
                }
                // Metrics show that the agent of a service that no test calls is alive.
                let choices = ["OTEL_EXPORTER_OTLP_METRICS_ENDPOINT", METRICS_INTERVAL];
                if choices.iter().all(|name| self.chosen(name).is_none()) {
                    self.set(METRICS_INTERVAL, "5000");
                    // Node.js objects to a timeout that is longer than the interval.
                    self.suggest("OTEL_METRIC_EXPORT_TIMEOUT", "5000");
                }
            }
            Some(endpoint) if leads_to(endpoint, addresses) => {}
            // Metrics and logs still go to the user's backend.
            Some(endpoint) => {
                let protocols =
                    ["OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL"];
                let protocol = protocols.iter().find_map(|name| self.chosen(name));
                if protocol.map_or(endpoint.contains(":4317"), |protocol| protocol == "grpc") {
                    self.set(TRACES_ENDPOINT, format!("http://{address}"));
                } else {
                    self.set(TRACES_ENDPOINT, format!("http://{address}/v1/traces"));
                    self.suggest(protocols[0], "http/protobuf");
                }
                let message = "the command's traces go to spancov, not to the endpoint in OTEL_EXPORTER_OTLP_*";
                self.notice(message, DIVERTED_HELP);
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
            ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"),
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
        assert!(!environment.variables.contains_key("OTEL_METRIC_EXPORT_INTERVAL"));
        assert_eq!(environment.notices.len(), 1);
        let grpc =
            given(&[(ENDPOINT, "https://otel.example"), ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")]);
        assert_eq!(grpc.variables[TRACES_ENDPOINT], "http://127.0.0.1:4318");
    }

    #[test]
    fn our_headers_are_added_to_the_users() {
        let [java, python, dotnet] = CAPTURED_HEADERS;
        let mut environment = given(&[(java, "x-tenant, X-Test-Id")]);
        environment.capture_headers(&["accept"]);
        assert_eq!(environment.variables[java], "x-tenant, X-Test-Id,x-test-run,accept");
        assert_eq!(environment.variables[python], "x-test-id,x-test-run,accept");
        assert_eq!(environment.variables[dotnet], environment.variables[python]);
    }

    #[test]
    fn a_choice_that_would_lose_every_span_is_overridden_or_named() {
        let environment = given(&[
            (EXPORTER, "zipkin"),
            (ZIPKIN_ENDPOINT, "http://zipkin:9411/api/v2/spans"),
            ("OTEL_SDK_DISABLED", "TRUE"),
            ("OTEL_CONFIG_FILE", "otel.yaml"),
        ]);
        assert_eq!(environment.variables[ZIPKIN_ENDPOINT], "http://127.0.0.1:4318/api/v2/spans");
        assert_eq!(environment.variables["OTEL_SDK_DISABLED"], "false");
        assert_eq!(environment.notices.len(), 3);
    }
}
