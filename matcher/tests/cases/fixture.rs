//! Reads a case and prints its coverage, a line for each item.
//!
//! An endpoint is `SERVICE METHOD PATH [handler=Class.method] [VARIABLE:TYPE|?QUERY|status=CODE]…`,
//! perhaps with `group=NAME` or `bound=EXCHANGE:KEY` for a listener, with `place=N`, `also=PATH,…`,
//! `order=N`, `late=N`, `resource=PATH` or `base=PATH` for its routing, `label=…` and
//! `@Name`, and with `redirects`, `errors`, `forwards=PATH` and `if=CONDITION` for its handler. Two
//! lines of one endpoint are two handlers. A span is `SERVICE METHOD TARGET STATUS [KEY=VALUE]…`,
//! with `-` for what it lacks; `route=` is a recorded route, and `named=` one in the span's name.
//! The first of `rpc=NAME`, `topic=NAME`, `broker=NAME`, `field=NAME` and `operation=ROOT` that a span has
//! makes it one of that protocol, and `links=TRACE:ID,…` gives its links.
//! A test is `ID [START END]…`, in seconds.

use std::{borrow::Cow, collections::BTreeMap, fmt::Write, sync::Arc, time::Duration};

use expect_test::Expect;
use matcher::{Scope, ServiceSetup, Setup, Spill, System};
use model::*;

#[derive(Default)]
pub(crate) struct Case<'a> {
    pub(crate) endpoints: &'a str,
    pub(crate) spans: &'a str,
    /// The spans of the baseline.
    pub(crate) idle: &'a str,
    pub(crate) tests: Option<TestRuns>,
    /// What it holds besides the endpoints.
    pub(crate) inventory: Inventory,
    pub(crate) setup: Setup,
    pub(crate) scope: Scope<'a>,
    pub(crate) spill: Option<Arc<dyn Spill>>,
}

pub(crate) fn case<'a>(endpoints: &'a str, spans: &'a str) -> Case<'a> {
    let scope =
        Scope { count: Counting::Handled, margin: Duration::from_secs(120), ..Scope::default() };
    Case { endpoints, spans, scope, ..Case::default() }
}

pub(crate) fn seconds(start: i64, end: i64) -> TimeRange {
    TimeRange { start: Time::from_millis(start * 1000), end: Time::from_millis(end * 1000) }
}

fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>())
        .filter(|row| !row.is_empty())
}

impl Case<'_> {
    pub(crate) fn tests(mut self, table: &str) -> Self {
        let test = |row: Vec<&str>| {
            let times: Vec<_> = row[1..].iter().map(|time| time.parse().unwrap()).collect();
            let (module, id) =
                row[0].split_once(':').map_or((None, row[0]), |(m, id)| (Some(m), id));
            let windows = times.chunks(2).map(|pair| seconds(pair[0], pair[1])).collect();
            TestRun { id: id.into(), module: module.map(Into::into), windows, ..TestRun::default() }
        };
        self.tests =
            Some(TestRuns { tests: rows(table).map(test).collect(), ..TestRuns::default() });
        self
    }

    pub(crate) fn service(mut self, name: &str, change: impl FnOnce(&mut ServiceSetup)) -> Self {
        change(self.setup.services.entry(name.into()).or_default());
        self
    }

    /// Changes what the sources say of a service.
    pub(crate) fn declared(mut self, name: &str, change: impl FnOnce(&mut Service)) -> Self {
        let mut service = Service::named(name);
        change(&mut service);
        self.inventory.services.push(service);
        self
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub(crate) fn measure(&self, workers: usize) -> Result<Coverage, matcher::Error> {
        let endpoints = rows(self.endpoints).map(|row| endpoint(&row)).collect();
        let system = System::new(Inventory { endpoints, ..self.inventory.clone() }, &self.setup);
        let read = |spans| {
            let mut recorders = system.recorders(workers, self.spill.as_ref());
            for (number, row) in rows(spans).enumerate() {
                feed(&mut recorders[number % workers], number, &row);
            }
            recorders
        };
        let mut scope = Scope { tests: self.tests.as_ref(), ..self.scope.clone() };
        scope.baseline.learn(&system, read(self.idle), &Scope::default())?;
        matcher::measure(&system, read(self.spans), &scope)
    }

    /// The inventory with the endpoints that the spans show of the services that were not read.
    pub(crate) fn with_observed(&self) -> Inventory {
        let endpoints = rows(self.endpoints).map(|row| endpoint(&row)).collect();
        let inventory = Inventory { endpoints, ..self.inventory.clone() };
        let system = System::new(inventory.clone(), &self.setup);
        let mut recorders = system.recorders(1, None);
        for (number, row) in rows(self.spans).enumerate() {
            feed(&mut recorders[0], number, &row);
        }
        let scope = Scope { anonymous: true, ..Scope::default() };
        matcher::with_observed(
            inventory,
            matcher::observed_endpoints(&system, recorders, &scope).unwrap(),
        )
    }

    /// The slugs of the warnings.
    pub(crate) fn warnings(&self) -> Vec<String> {
        self.measure(2).unwrap().warnings.into_iter().map(|warning| warning.code).collect()
    }

    /// The paths of the covered endpoints, in one line.
    pub(crate) fn covered(&self) -> String {
        let coverage = self.measure(2).unwrap();
        let covered = coverage.endpoints.iter().filter(|result| result.covered);
        covered.map(|result| result.endpoint.address.path()).collect::<Vec<_>>().join(" ")
    }

    #[expect(clippy::needless_pass_by_value, reason = "`expect![…]` reads better without an `&`")]
    pub(crate) fn check(&self, expected: Expect) {
        expected.assert_eq(&match self.measure(2) {
            Ok(coverage) => print(&coverage),
            Err(error) => format!("{}: {error}\n{}\n", error.code(), error.help().unwrap()),
        });
    }
}

fn endpoint(row: &[&str]) -> Endpoint {
    let mut handler = Handler { trailing_slash: row[2].ends_with('/'), ..Handler::default() };
    let mut endpoint = Endpoint::at(row[0], Address::parse(row[1], row[2]).unwrap());
    for word in &row[3..] {
        if let Some(name) = word.strip_prefix("handler=") {
            let (class, method) = name.rsplit_once('.').unwrap();
            (handler.class, handler.method) = (class.into(), method.into());
        } else if *word == "redirects" {
            handler.redirects = true;
        } else if *word == "errors" {
            handler.handles_errors = true;
        } else if let Some(path) = word.strip_prefix("forwards=") {
            handler.forwards_to = Some(path.into());
        } else if let Some(condition) = word.strip_prefix("if=") {
            handler.conditions.push(condition.into());
        } else if let Some(group) = word.strip_prefix("group=") {
            handler.subscription.get_or_insert_default().group = Some(group.into());
        } else if let Some((exchange, key)) =
            word.strip_prefix("bound=").and_then(|rest| rest.split_once(':'))
        {
            let binding = QueueBinding { exchange: exchange.into(), routing_key: key.into() };
            handler.subscription.get_or_insert_default().bindings.push(binding);
        } else if let Some(label) = word.strip_prefix("label=") {
            endpoint.labels.push(label.into());
        } else if let Some(name) = word.strip_prefix('@') {
            endpoint.annotations.push(name.into());
        } else if let Some(status) = word.strip_prefix("status=") {
            handler.statuses.push(status.parse().unwrap());
        } else if let Some((key, value)) = word.split_once('=') {
            endpoint.routing = match key {
                "resource" => Routing::JaxRs { resource: PathTemplate::parse(value).unwrap() },
                "base" => Routing::DataRest { base: PathTemplate::parse(value).unwrap() },
                "place" => Routing::Ordered { order: value.parse().unwrap() },
                "also" => Routing::Conventional {
                    other_paths: value
                        .split(',')
                        .map(|path| PathTemplate::parse(path).unwrap())
                        .collect(),
                },
                _ => Routing::Functional {
                    order: value.parse().unwrap(),
                    after_controllers: key == "late",
                },
            };
        } else if let Some(name) = word.strip_prefix('?') {
            handler.parameters.push(Parameter {
                name: name.into(),
                location: ParameterLocation::Query,
                type_name: "String".into(),
                required: false,
                values: Vec::new(),
            });
        } else {
            let (name, type_name) = word.split_once(':').unwrap();
            handler.parameters.push(Parameter {
                name: name.into(),
                location: ParameterLocation::Path,
                type_name: type_name.into(),
                required: true,
                values: type_name.split('|').skip(1).map(Into::into).collect(),
            });
        }
    }
    let name = Some(format!("{}.{}", handler.class, handler.method)).filter(|name| name != ".");
    Endpoint { handler: name, handlers: vec![handler], ..endpoint }
}

fn feed(sink: &mut impl SpanSink, number: usize, row: &[&str]) {
    let more: BTreeMap<_, _> = row[4..].iter().map(|word| word.split_once('=').unwrap()).collect();
    let get = |key| more.get(key).copied();
    let own_id = format!("f{number}");
    let header = get("header").and_then(|header| header.split_once(':'));
    let headers = Vec::from_iter(header.map(|(name, value)| (name.into(), value.into())));
    let place = get("in").map(|value| Attribute { key: "deployment.environment", value });
    let links = get("links").into_iter().flat_map(|links| links.split(','));
    let links =
        links.map(|link| link.split_once(':').and_then(|(trace, span)| Link::parse(trace, span)));
    let links: Vec<_> = links.map(Option::unwrap).collect();
    let fields = get("fields").unwrap_or_default().replace(',', " ");
    let label = get("label").zip(get("trace")).map(|(label, trace)| format!("{label}.{trace}"));
    let span = Span {
        trace: TraceId::parse(get("trace").unwrap_or(&own_id)),
        trace_label: label.as_deref(),
        id: SpanId::parse(get("id").unwrap_or(&own_id)),
        parent: get("parent").map(SpanId::parse),
        service: row[0],
        kind: match get("kind") {
            None => SpanKind::Server,
            Some("client") => SpanKind::Client,
            Some("consumer") => SpanKind::Consumer,
            Some("producer") => SpanKind::Producer,
            Some(_) => SpanKind::Internal,
        },
        start: Some(Time::from_millis(get("at").map_or(0, |at| at.parse::<i64>().unwrap() * 1000))),
        activity: activity(row, &more, &headers, &fields),
        links: &links,
        error: get("failed").is_some(),
        peer: get("peer"),
        environment: [place, None, None],
        exception: get("threw"),
        instrumentation: get("by"),
        is_proxy: get("by") == Some("proxy"),
        is_application_work: get("work").is_some(),
        handler: get("handler").map(|name| match name.rsplit_once('.') {
            Some((class, method)) => HandlerName { class: Some(class), method },
            None => HandlerName { class: None, method: name },
        }),
        logged: get("log").map(|format| Logged {
            start_within: Duration::from_secs(1),
            shows_tags: format != "common",
        }),
        caller: get("caller"),
        test: get("test"),
        run: get("run"),
        version: get("version"),
        name: get("name").unwrap_or_default(),
        selected: get("env") == Some("ours"),
        ..Span::default()
    };
    match get("bucket") {
        Some(length) => sink.tally(&span, Duration::from_secs(length.parse().unwrap())),
        None => sink.span(&span),
    }
}

fn activity<'a>(
    row: &[&'a str],
    more: &BTreeMap<&str, &'a str>,
    headers: &'a [(Cow<'a, str>, Cow<'a, str>)],
    fields: &'a str,
) -> Activity<'a> {
    let get = |key| more.get(key).copied();
    let root = |key| ["Query", "Mutation"].into_iter().find(|root| get(key) == Some(root));
    if let Some((interface, method)) = get("rpc").and_then(|name| name.split_once('/')) {
        Activity::Rpc(RpcCall {
            system: "GRPC",
            interface,
            method,
            status: GrpcStatus::parse(row[3]),
        })
    } else if get("topic").or(get("broker")).is_some() {
        Activity::Message(Messaging {
            broker: get("broker").unwrap_or("KAFKA"),
            step: match (get("kind"), get("step")) {
                (Some("producer"), _) => MessageStep::Send,
                (_, Some("receive")) => MessageStep::Receive,
                _ => MessageStep::Process,
            },
            destination: get("topic"),
            queue: get("queue"),
            routing_key: get("key"),
            group: get("group"),
            count: get("count").map(|count| count.parse().unwrap()),
            is_temporary: false,
        })
    } else if let Some(name) = get("field") {
        Activity::GraphQl(GraphQlStep::Field { root: root("root"), name })
    } else if let Some(root) = root("operation") {
        Activity::GraphQl(GraphQlStep::Operation {
            root,
            fields,
            is_complete: get("partial").is_none(),
        })
    } else if row[1..4] == ["-"; 3] && get("kind").is_some() {
        Activity::Other
    } else {
        Activity::Http(HttpExchange {
            method: Some(row[1]).filter(|&method| method != "-"),
            target: Some(row[2]).filter(|&target| target != "-"),
            status: row[3].parse().ok(),
            route: get("route").or(get("named")),
            route_is_from_name: get("route").is_none(),
            query: get("query"),
            headers,
            user_agent: get("agent"),
        })
    }
}

fn print(coverage: &Coverage) -> String {
    let spans = &coverage.spans;
    assert_eq!(spans.read, spans.hits + spans.set_aside.values().sum::<u64>());
    let mut text = String::new();
    let mut line = |words: String| writeln!(text, "{}", words.trim_end()).unwrap();
    for result in
        coverage.endpoints.iter().filter(|result| result.traffic.hits > 0 || result.flag.is_some())
    {
        let Endpoint { service, address, .. } = &result.endpoint;
        let notes = [
            result.flag.map(|flag| format!("{flag:?}")),
            (!result.covered).then(|| "uncovered".into()),
            (result.inferred_hits > 0).then(|| "inferred".into()),
            (!result.handlers_ran.is_empty()).then(|| format!("{:?}", result.handlers_ran)),
        ];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        line(format!("{service} {address} x{} {}", result.traffic.hits, notes.join(" ")));
    }
    for test in coverage.tests.iter().filter(|test| test.id != "(all)") {
        let most = test.ratio.covered + test.ambiguous;
        let most = if test.ambiguous > 0 { format!(" up to {most}") } else { String::new() };
        let module = test.module.as_ref().map(|module| format!("{module}:")).unwrap_or_default();
        line(format!("test {module}{} {}{most} by {:?}", test.id, test.ratio, test.attribution));
    }
    for edge in &coverage.edges {
        line(format!("{} -> {} x{}", edge.from, edge.to, edge.traffic.hits));
    }
    for Excluded { endpoint, reason, .. } in &coverage.excluded {
        line(format!(
            "excluded {} {} {}: {reason}",
            endpoint.service,
            endpoint.address.method(),
            endpoint.address.path()
        ));
    }
    for Unmatched { service, method, path, reason, hits } in &coverage.unmatched {
        line(format!("unmatched {service} {method} {path} {reason} x{hits}"));
    }
    for (reason, count) in &spans.set_aside {
        line(format!("set aside {reason} x{count}"));
    }
    for Warning { code, bias, message, help } in &coverage.warnings {
        let config: Vec<_> = help.lines().skip(1).collect();
        line(format!("warning {code} ({:?}): {message} {}", bias.unwrap(), config.join(" ")));
    }
    for notice in &coverage.notices {
        line(format!("notice {}", notice.code));
    }
    text
}
