use super::*;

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
            let got = (span.kind, span.method, span.route, span.target, span.status);
            assert_eq!(
                got,
                (SpanKind::Server, Some("GET"), Some("/a/{id}"), Some("/a/7"), Some(404))
            );
        });
    }
    check("http get", &[("uri", "REDIRECTION")], |span| assert_eq!(span.route, None));
    check("http get", &[("uri", "NOT_FOUND")], |span| assert_eq!(span.route, Some("/**")));
}

#[test]
fn a_server_span_that_is_not_http_is_a_consumer() {
    check("shop.Stock/Get", &[], |span| assert_eq!(span.kind, SpanKind::Consumer));
    let proxied = [("http.method", "POST"), ("grpc.status_code", "0")];
    check("ingress", &proxied, |span| assert_eq!(span.kind, SpanKind::Consumer));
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
        let pairs: Vec<_> =
            span.environment.iter().flatten().map(|it| (it.key, it.value)).collect();
        assert_eq!(pairs, [("deployment.environment", "qa"), ("k8s.namespace.name", "shop")]);
    });
}

#[test]
fn a_captured_header_has_its_name_on_the_wire() {
    check("GET", &[("http.request.header.API_Version", r#"["2"]"#)], |span| {
        assert_eq!(span.headers, [("api-version".into(), "2".into())]);
    });
}

#[test]
fn a_way_in_that_is_not_http_is_named_as_on_the_wire() {
    let consumer = ("span.kind", "consumer");
    let old_grpc = [("rpc.system", "grpc"), ("rpc.service", "shop.Stock"), ("rpc.method", "Get")];
    let new_grpc = [("rpc.system.name", "grpc"), ("rpc.method", "shop.Stock/Get")];
    let kafka = [consumer, ("messaging.system", "kafka"), ("messaging.destination.name", "paid")];
    let reply = [kafka[0], kafka[1], kafka[2], ("messaging.destination.temporary", "true")];
    let health = [("rpc.system", "grpc")];
    for (name, tags, expected) in [
        ("shop.Stock/Get", &old_grpc[..], Some("grpc shop.Stock/Get")),
        ("call", &new_grpc, Some("grpc shop.Stock/Get")),
        ("/shop.Stock/Get", &health, Some("grpc shop.Stock/Get")),
        ("paid process", &kafka, Some("kafka paid")),
        ("Kafka/paid/Consumer/billing", &[consumer, ("mq.topic", "paid")], Some("Kafka paid")),
        ("paid process", &reply, None),
        ("grpc.health.v1.Health/Check", &health, None),
        ("BUILD nightly", &[], None),
    ] {
        check(name, tags, |span| {
            let entry = span.entry.map(|entry| format!("{} {}", entry.system, entry.name));
            assert_eq!(entry.as_deref(), expected, "{name}");
        });
    }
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
