use model::{Activity, GraphQlStep, HandlerName, Span, SpanKind};

use super::*;
use crate::ReadOptions;

fn check(name: &str, tags: &[(&str, &str)], assert: impl FnOnce(Span<'_>)) {
    let options = ReadOptions { test_tags: vec!["X-Case".to_owned()], ..Default::default() };
    let mut attributes = Attributes::new(&options);
    for (key, value) in tags.iter().chain(&[("span.kind", "server")]) {
        attributes.add(key, || Some((*value).into()));
    }
    assert(attributes.complete(Span { name, ..Span::default() }));
}

#[test]
fn a_name_gives_a_route_only_where_it_is_one() {
    for name in ["GET /a/{id}", "HTTP GET /a/{id}", "GET:/a/{id}", "{GET}/a/{id}"] {
        assert_eq!(names::request(name), (Some("GET"), Some("/a/{id}")), "{name}");
    }
    assert_eq!(names::request("http get /a"), (Some("get"), Some("/a")));
    assert_eq!(names::request("{GET,POST}/a"), (None, Some("/a")));
    assert_eq!(names::request("/a"), (None, Some("/a")));
    assert_eq!(names::request("HTTP PUT"), (Some("PUT"), None));
    for name in
        ["a.ns.svc.cluster.local:80/*", "Kafka/t/Consumer", "http:/a", "delete", "Get/x", ""]
    {
        assert_eq!(names::request(name), (None, None), "{name}");
    }
}

#[test]
fn each_tracer_gives_the_same_request() {
    for (name, keys) in [
        ("GET", ["http.request.method", "http.route", "url.path", "http.response.status_code"]),
        ("GET", ["http.method", "http.route", "http.target", "http.status_code"]),
        ("http get", ["method", "uri", "http.url", "status"]),
        ("get /a/{id}", ["http.method", "other", "http.path", "http.status_code"]),
        ("{GET}/a/{id}", ["http.method", "other", "url", "status_code"]),
    ] {
        let tags: Vec<_> = keys.into_iter().zip(["GET", "/a/{id}", "/a/7", "404"]).collect();
        check(name, &tags, |span| {
            let http = span.http().unwrap();
            let got = (span.kind, http.method, http.route, http.target, http.status);
            assert_eq!(
                got,
                (SpanKind::Server, Some("GET"), Some("/a/{id}"), Some("/a/7"), Some(404))
            );
        });
    }
    check("GET", &[("uri", "REDIRECTION")], |span| assert_eq!(span.http().unwrap().route, None));
    check("http get", &[("uri", "NOT_FOUND")], |span| {
        assert_eq!(span.http().unwrap().route, Some("/**"));
    });
}

#[test]
fn handlers_come_from_controllers_only() {
    let (internal, servlet) = (("span.kind", "internal"), ("component", "java-web-servlet"));
    let handler = |class, method| Some(HandlerName { class, method });
    check("Orders.one", &[internal], |span| {
        assert_eq!(span.handler, handler(Some("Orders"), "one"));
    });
    let apart = [internal, ("code.namespace", "a.Orders"), ("code.function", "one")];
    for tags in [&apart[..], &[internal, ("code.function.name", "a.Orders.one")]] {
        check("handle", tags, |span| assert_eq!(span.handler, handler(Some("a.Orders"), "one")));
    }
    let repository = [internal, ("otel.scope.name", "io.opentelemetry.spring-data-1.8")];
    check("OrderRepository.save", &repository, |span| assert_eq!(span.handler, None));
    check("one", &[servlet], |span| assert_eq!(span.handler, handler(None, "one")));
    check("GET", &[servlet], |span| assert_eq!(span.handler, None));
}

#[test]
fn a_test_id_is_found_in_each_carrier() {
    for tag in [
        ("test.id", "A.b[1]"),
        ("test.case.name", "A.b[1]"),
        ("test-id", "A.b[1]"),
        ("http.request.header.baggage", r#"["a=1","b=2, test.id=A.b%5B1%5D;p=1"]"#),
        ("http.headers", "sw8-correlation=[YQ==:Yg==,dGVzdC5pZA==:QS5iWzFd]"),
        ("http.request.header.x-test-id", r#"["A.b[1]"]"#),
        ("http.request.header.x_test_id", "[A.b[1]]"),
        ("http.request.header.x_case", r#"["A.b[1]"]"#),
        ("http.headers", "accept=[*/*]\nX-Test-Id=[A.b[1]]"),
        ("user_agent", "Mozilla/5.0 (X11) test.id/A.b%5B1%5D other/1"),
        ("rpc.grpc.request.metadata.x-test-id", r#"["A.b[1]"]"#),
        ("messaging.header.x_test_id", r#"["A.b[1]"]"#),
        ("http.useragent", "test.id/A.b%5B1%5D"),
    ] {
        check("GET", &[tag], |span| assert_eq!(span.test, Some("A.b[1]"), "{tag:?}"));
    }
    let both = [("http.user_agent", "test.id/weak"), ("test.id", "strong")];
    check("GET", &both, |span| assert_eq!(span.test, Some("strong")));
    check("GET", &[("user_agent", "latest.id/7")], |span| assert_eq!(span.test, None));
    check("GET", &[("x-test-id", "[e:j]/[c:A]")], |span| {
        assert_eq!(span.test, Some("[e:j]/[c:A]"));
    });
}

#[test]
fn a_run_id_is_found_in_each_carrier() {
    for tag in [
        ("test.run", "r 1"),
        ("baggage.test.run", "r 1"),
        ("http.request.header.x-test-run", r#"["r 1"]"#),
        ("http.headers", "baggage=[test.id=t,test.run=r%201]"),
        ("user_agent.original", "curl/8 test.id/t test.run/r%201"),
    ] {
        check("GET", &[tag], |span| assert_eq!(span.run, Some("r 1"), "{tag:?}"));
    }
}

#[test]
fn every_key_of_the_filters_must_be_met_by_one_of_its_values() {
    let filters = [("env", "qa"), ("env", "ci"), ("service.namespace", "shop")];
    let filters = filters.map(|(key, value)| (key.to_owned(), value.to_owned())).into();
    let options = ReadOptions { filters, ..Default::default() };
    let selected = |service, env: &str, namespace: &str| {
        let mut attributes = Attributes::new(&options);
        attributes.add("env", || Some(env.into()));
        attributes.add_of_process("service.namespace", || Some(namespace.into()));
        attributes.complete(Span { service, ..Span::default() }).selected
    };
    assert!(selected("orders", "ci", "shop"));
    assert!(selected("orders|shop|", r#"["x","qa"]"#, ""));
    assert!(selected("shop::orders", "qa", "") && selected("orders.shop", "qa", ""));
    assert!(!selected("orders", "prod", "shop"));
    assert!(!selected("orders|bank|", "qa", ""));
}

#[test]
fn an_environment_is_given_with_the_key_that_the_span_has() {
    let tags = [("env", "old"), ("deployment.environment", "qa"), ("k8s.namespace.name", "shop")];
    check("GET", &tags, |span| {
        let pairs: Vec<_> = span
            .environment
            .iter()
            .flatten()
            .map(|attribute| (attribute.key, attribute.value))
            .collect();
        assert_eq!(pairs, [("deployment.environment", "qa"), ("k8s.namespace.name", "shop")]);
    });
}

#[test]
fn a_captured_header_has_its_name_on_the_wire() {
    check("GET", &[("http.request.header.API_Version", r#"["2"]"#)], |span| {
        assert_eq!(span.http().unwrap().headers, [("api-version".into(), "2".into())]);
    });
}

/// Each case is `KIND|NAME|KEY=VALUE|…`, and its activity in words.
fn check_activities(cases: &[(&str, &str)]) {
    for (case, expected) in cases {
        let parts: Vec<_> = case.split('|').collect();
        let tags = parts[2..].iter().map(|tag| tag.split_once('=').unwrap());
        let tags: Vec<_> = tags.chain([("span.kind", parts[0])]).collect();
        check(parts[1], &tags, |span| assert_eq!(in_words(span.activity), *expected, "{case}"));
    }
}

fn in_words(activity: Activity<'_>) -> String {
    let labelled = |label: &str, value: Option<&str>| value.map(|value| format!("{label}{value}"));
    let words = match activity {
        Activity::Other => vec![],
        Activity::Http(_) => vec![Some("HTTP".into())],
        Activity::Rpc(call) => vec![
            Some(format!("{} {}/{}", call.system, call.interface, call.method)),
            call.status.map(|status| status.as_str().into()),
        ],
        Activity::Message(message) => vec![
            Some(format!("{} {:?}", message.broker, message.step)),
            labelled("", message.destination),
            labelled("queue=", message.queue),
            labelled("key=", message.routing_key),
            labelled("group=", message.group),
            message.count.map(|count| format!("x{count}")),
        ],
        Activity::GraphQl(GraphQlStep::Field { root, name }) => {
            vec![Some(format!("field {}.{name}", root.unwrap_or("?")))]
        }
        Activity::GraphQl(GraphQlStep::Operation { root, fields, is_complete }) => {
            vec![Some(format!("{root} [{fields}]")), (!is_complete).then(|| "and more".into())]
        }
    };
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_tracer_s_rpc_is_named_as_on_the_wire() {
    let (found, not_found) = ("GRPC shop.Stock/Get", "GRPC shop.Stock/Get NOT_FOUND");
    check_activities(&[
        (
            "server|Stock/Get|rpc.system=grpc|rpc.service=shop.Stock|rpc.method=Get|rpc.grpc.status_code=5",
            not_found,
        ),
        (
            "server|x|rpc.system.name=grpc|rpc.method=shop.Stock/Get|rpc.response.status_code=NOT_FOUND",
            not_found,
        ),
        (
            "server|x|rpc.system.name=grpc|rpc.method=_OTHER|rpc.method_original=shop.Stock/Get",
            found,
        ),
        (
            "client|x|rpc.system.name=grpc|rpc.method=shop.Stock/Get|rpc.status_code=NotFound",
            not_found,
        ),
        ("server|grpc.request|grpc.method.path=/shop.Stock/Get|grpc.status.code=5", not_found),
        (
            "server|ingress|http.method=POST|http.url=http://stock/shop.Stock/Get|grpc.status_code=5",
            not_found,
        ),
        ("server|grpc.shop.Stock/Get|grpc.status_code=1", found),
        ("server|/shop.Stock/Get", found),
        ("server|Recv.shop.Stock.Get", found),
        ("server|grpc.health.v1.Health/Check", "GRPC grpc.health.v1.Health/Check"),
        ("server|shop.Stock.get|sw8.span_layer=RPCFramework", "GRPC shop.Stock/get"),
        (
            "internal|shop.Stock.get/server/Response/onClose|rpc.status_code=OK",
            "GRPC shop.Stock/get OK",
        ),
        (
            "server|eu/shop.Wallets.pay(String,int)|sw8.span_layer=RPCFramework|url=dubbo://h/a",
            "DUBBO shop.Wallets/pay",
        ),
        (
            "server|x|rpc.system=apache_dubbo|rpc.service=shop.Wallets|rpc.method=pay",
            "DUBBO shop.Wallets/pay",
        ),
        ("server|/shop.Stock/Get|http.method=GET", "HTTP"),
        ("server|/example.org/index", "HTTP"),
        (
            "client|S3.GetObject|rpc.system=aws-api|rpc.service=S3|rpc.method=GetObject|url.full=https://s3/a",
            "HTTP",
        ),
        ("server|BUILD nightly", ""),
    ]);
}

#[test]
fn a_message_s_step_comes_from_its_operation_and_not_its_kind() {
    check_activities(&[
        (
            "consumer|paid process|messaging.system=kafka|messaging.destination.name=paid|messaging.operation=process|messaging.kafka.consumer.group=mail|messaging.batch.message_count=3",
            "KAFKA Process paid group=mail x3",
        ),
        (
            "consumer|paid receive|messaging.system=kafka|messaging.destination=paid",
            "KAFKA Receive paid",
        ),
        (
            "client|poll paid|messaging.system=kafka|messaging.destination.name=paid",
            "KAFKA Receive paid x0",
        ),
        ("client|ack|messaging.system=kafka|messaging.operation.type=settle", ""),
        ("producer|x|messaging.system=aws_sqs|messaging.destination.name=paid", "SQS Send paid"),
        ("consumer|poll|kafka.topic=paid", "KAFKA Receive paid"),
        (
            "consumer|Kafka/paid;sent/Consumer/mail|mq.topic=paid;sent",
            "KAFKA Process paid;sent group=mail",
        ),
        ("consumer|ActiveMQ/Queue/paid/Consumer|mq.queue=paid", "JMS Process paid"),
        ("producer|RocketMQ/paid/Producer", "ROCKETMQ Send paid"),
        ("server|POST /push|http.method=POST|messaging.system=gcp_pubsub", "HTTP"),
    ]);
}

#[test]
fn a_queue_of_rabbitmq_is_given_only_where_it_is_certain() {
    let old = |name: &str, destination: &str, more: &str| {
        format!(
            "consumer|{name} process|messaging.system=rabbitmq|messaging.destination.name={destination}{more}"
        )
    };
    let key = "|messaging.rabbitmq.destination.routing_key=paid";
    let new = format!("{key}|messaging.operation.type=process");
    check_activities(&[
        (&old("mail", "shop", key), "RABBITMQ Process shop queue=mail key=paid"),
        (&old("paid", "<default>", key), "RABBITMQ Process queue=paid key=paid"),
        (&old("paid", "paid", ""), "RABBITMQ Process paid"),
        (
            &old("shop", "shop", "|otel.scope.name=io.opentelemetry.rabbitmq-2.7"),
            "RABBITMQ Process shop queue=shop",
        ),
        (&old("x", "shop:paid:mail", &new), "RABBITMQ Process shop queue=mail key=paid"),
        (&old("x", "shop:paid", &new), "RABBITMQ Process shop queue=paid key=paid"),
        ("consumer|RabbitMQ/Topic/shopQueue/paid/Consumer", "RABBITMQ Process shop key=paid"),
        ("consumer|RabbitMQ/Topic/Queue/paid/Consumer", "RABBITMQ Process queue=paid key=paid"),
    ]);
}

#[test]
fn only_a_root_field_of_graphql_is_a_way_in() {
    check_activities(&[
        ("internal|book|graphql.field.name=book|graphql.field.path=/first", "field ?.book"),
        ("internal|title|graphql.field.name=title|graphql.field.path=/book/title", ""),
        (
            "internal|x|graphql.field.name=books|graphql.field.path=all|graphql.parent.name=Query",
            "field Query.books",
        ),
        (
            "internal|x|graphql.field.name=books|graphql.field.path=pay.query.books|graphql.parent.name=Query",
            "",
        ),
        (
            "internal|GraphQL Resolving: login|graphql.parentType=Mutation|graphql.path=in",
            "field Mutation.login",
        ),
        ("internal|book|sw8.component_id=92", "field ?.book"),
        ("internal|query|graphql.operation.type=query|graphql.document={a b}", "Query [a b]"),
        (
            "internal|query|graphql.operation.type=query|graphql.document={a ...F}",
            "Query [a] and more",
        ),
        ("internal|query|graphql.operation.type=query", "Query [] and more"),
        ("internal|graphql.parse|graphql.source={a}", ""),
    ]);
}

#[test]
fn what_filters_and_session_stores_do_is_not_the_application_s_work() {
    let (internal, client) = (("span.kind", "internal"), ("span.kind", "client"));
    for (name, tags, expected) in [
        ("INSERT shop.users", &[client, ("db.system", "h2"), ("db.sql.table", "users")][..], true),
        ("POST", &[client, ("url.full", "http://mail/letters")], true),
        ("query", &[client, ("db.system", "h2")], true),
        ("Signups.register", &[internal], true),
        ("connection", &[client, ("db.system", "h2")], false),
        ("INSERT", &[client, ("db.system", "h2"), ("db.sql.table", "SPRING_SESSION")], false),
        ("HMSET", &[client, ("db.system", "redis")], false),
        ("ResponseFacade.sendRedirect", &[internal], false),
        ("security filterchain before", &[internal], false),
        ("middleware - session", &[internal], false),
    ] {
        check(name, tags, |span| assert_eq!(span.is_application_work, expected, "{name}"));
    }
}
