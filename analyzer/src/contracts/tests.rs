//! Documents in, a line for each endpoint and finding out.

use std::fmt::Write;

use expect_test::{Expect, expect};
use model::{Diagnostic, Endpoint, Inventory, Method, PathTemplate, Service, Unresolved};
use serde_json::json;

use super::{Operation, Spec, combine};

/// Reads the files whose names end in `.yml` or `.json`. The others are only referred to.
fn read(known: Inventory, files: &[(&str, &str)]) -> Result<Inventory, String> {
    let load = |name: &str| {
        let file = files.iter().find(|(own, _)| *own == name);
        file.map(|(_, text)| (*text).to_owned()).ok_or_else(|| "no such file".to_owned())
    };
    let mut specs = Vec::new();
    for (name, text) in
        files.iter().filter(|(name, _)| name.contains(".yml") || name.contains(".json"))
    {
        specs.extend(Spec::read(name, text, &load).map_err(|e| format!("{}: {e}", e.code()))?);
    }
    Ok(combine(known, specs))
}

fn check(known: Inventory, files: &[(&str, &str)], expected: &Expect) {
    let inventory = read(known, files).unwrap();
    let mut text = String::new();
    for endpoint in &inventory.endpoints {
        let base =
            &inventory.services.iter().find(|s| s.name == endpoint.service).unwrap().base_path;
        let parameters = endpoint.handlers.iter().flat_map(|handler| &handler.parameters);
        let details: Vec<_> = parameters.map(|p| format!("{}:{}", p.name, p.type_name)).collect();
        let details = [details, endpoint.labels.clone()].concat().join(" ");
        let line = format!(
            "{} {} {base}|{} {details}",
            endpoint.service,
            endpoint.address.method(),
            endpoint.address.path()
        );
        writeln!(text, "{}", line.trim_end()).unwrap();
    }
    for item in &inventory.unresolved {
        writeln!(text, "{} {}:{}", item.code, item.file, item.line).unwrap();
    }
    for notice in inventory.warnings.iter().chain(&inventory.notices) {
        if notice.code != "service-name-assumed" {
            writeln!(text, "{}", notice.code).unwrap();
        }
    }
    expected.assert_eq(&text);
}

fn shop(paths: &[&str]) -> Inventory {
    let endpoint =
        |path: &&str| Endpoint::new("shop", Method::Get, PathTemplate::parse(path).unwrap());
    Inventory {
        services: vec![Service { base_path: "/shop".into(), ..Service::named("shop") }],
        endpoints: paths.iter().map(endpoint).collect(),
        ..Inventory::default()
    }
}

#[test]
fn servers_references_and_types() {
    let main = "openapi: 3.1.0
info: {title: Book Shop}
servers:
  - url: '{scheme}://host/api/{version}/'
    variables: {version: {default: v1}}
paths:
  /books/{id}: {$ref: 'paths/book.part'}
  /gone: {$ref: 'gone.part'}
  /far: {$ref: 'http://localhost/far.part'}
  /files/{path+}:
    servers: [{url: /api/v2}]
    <<: {get: {deprecated: true}}
components: {schemas: {a/b: {type: [integer, 'null'], format: int64}}}";
    let part = "parameters:
  - {name: id, in: path, schema: {$ref: '../main.yml#/components/schemas/a~1b'}}
get: {}
put: {parameters: [{name: id, in: path, schema: {type: string, format: uuid}}]}";
    check(
        Inventory::default(),
        &[("api/main.yml", main), ("api/paths/book.part", part)],
        &expect![[r"
            book-shop GET /api|/v1/books/{id} id:Long
            book-shop PUT /api|/v1/books/{id} id:UUID
            book-shop GET /api|/v2/files/{*path} deprecated
            unresolved-reference api/main.yml:8
            unresolved-reference api/main.yml:9
        "]],
    );
}

#[test]
fn swagger_in_json_is_named_for_its_folder() {
    let text = r#"{"swagger": "2.0", "basePath": "/v2/", "info": {"title": "API"}, "paths": {
        "/pets": {
            "get": {"parameters": [{"name": "n", "in": "query", "type": "integer", "format": "int32"}]}}}}"#;
    let files = [("pets/swagger.json", text)];
    check(Inventory::default(), &files, &expect!["pets GET /v2|/pets n:Integer\n"]);
    assert_eq!(read(Inventory::default(), &files).unwrap().endpoints[0].line, Some(3));
}

#[test]
fn an_endpoint_is_not_doubled_however_its_path_is_split() {
    for (server, prefix) in [("/shop/api", ""), ("/", "/shop/api"), ("/", ""), ("/gate/api", "")] {
        let paths = ["/a/{x}", "/b", "/new"].map(|path| format!("'{prefix}{path}': {{get: {{}}}}"));
        let text = format!(
            "openapi: 3.0.0\nservers: [{{url: {server}}}]\npaths: {{{}}}",
            paths.join(", ")
        );
        check(
            shop(&[r"/api/a/{id:\d+}", "/api/b"]),
            &[("openapi.yml", &text)],
            &expect![[r"
                shop GET /shop|/api/a/{id:\d+}
                shop GET /shop|/api/b
                shop GET /shop|/api/new
                endpoints-only-in-document
            "]],
        );
    }
}

#[test]
fn two_versions_of_one_service_stay_apart() {
    let version = |base| {
        format!(
            "swagger: '2.0'\ninfo: {{title: a}}\nbasePath: {base}\npaths: {{/x: {{get: {{}}}}}}"
        )
    };
    let files = [("1.yml", &*version("/v1")), ("2.yml", &*version("/v2"))];
    check(Inventory::default(), &files, &expect!["a GET |/v1/x\na GET |/v2/x\n"]);
}

#[test]
fn actuator_gives_the_application_s_own_mappings() {
    let annotated = |class: &str, methods: &[&str], pattern: &str| {
        json!({"details": {"handlerMethod": {"className": class, "name": "m"},
               "requestMappingConditions": {"methods": methods, "patterns": [pattern]}}})
    };
    let route = |predicate: &str| {
        json!({"predicate": predicate, "details": {"handlerFunction": {"className": "a.R$$Lambda"},
               "handlerMethod": null, "requestMappingConditions": null}})
    };
    let mappings = json!({
        "dispatcherServlets": {"main": [
            annotated("a.C", &[], "/any"),
            annotated("a.C", &["GET", "PUT"], ""),
            annotated("org.springframework.boot.BasicErrorController", &[], "/error"),
            {"predicate": "/webjars/**", "details": null},
            route("((POST && /f/{id}) && Accept: text/csv)"),
            route("GET")]},
        "servlets": [{"name": "main", "mappings": ["/web/*"]}]});
    check(
        Inventory::default(),
        &[("m.json", &json!({"contexts": {"shop-1": {"mappings": mappings}}}).to_string())],
        &expect![[r"
            shop GET /web|/
            shop PUT /web|/
            shop ANY /web|/any
            shop POST /web|/f/{id}
            unresolved-route m.json:1
            nested-routes
        "]],
    );
}

#[test]
fn what_has_no_end_is_refused() {
    let mut bomb = "openapi: 3.0.0\na0: &a0 [x, x]\n".to_owned();
    for level in 1..60 {
        writeln!(bomb, "a{level}: &a{level} [*a{0}, *a{0}]", level - 1).unwrap();
    }
    for (text, cause) in [
        (bomb, "expand to more than 128 MiB"),
        ("openapi: 3.0.0\npaths: {/a: {$ref: '#/paths/~1a'}}".into(), "at line 2 leads back"),
        (format!(r#"{{"openapi": {}{}}}"#, "[".repeat(9999), "]".repeat(9999)), "128 deep"),
        (format!("openapi:\n{}x", "- ".repeat(9999)), "128 deep"),
        ("openapi: 4.0.0".into(), "not a known version"),
        ("openapi: 3.0.0\nservers: [{url: '/{v}'}]".into(), "`v` at line 2 has no default"),
    ] {
        let error = read(Inventory::default(), &[("a.yml", &text)]).unwrap_err();
        assert!(error.starts_with("bad-api-document: a.yml: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_chain_of_references_may_have_64_links() {
    let chain = |length: usize| {
        let mut text = "openapi: 3.0.0\npaths: {/a: {$ref: '#/x1'}}\n".to_owned();
        for link in 1..length {
            writeln!(text, "x{link}: {{$ref: '#/x{}'}}", link + 1).unwrap();
        }
        writeln!(text, "x{length}: {{get: {{}}}}").unwrap();
        read(Inventory::default(), &[("a.yml", &text)])
    };
    assert_eq!(chain(64).unwrap().endpoints.len(), 1);
    assert!(chain(65).unwrap_err().contains("a chain of more than 64 references"));
}

#[test]
fn a_schema_that_is_too_deep_says_so() {
    let text = format!("type Query {{ a: {}Int{} }}", "[".repeat(65), "]".repeat(65));
    let error = super::graphql::Schema::default().add("a.graphql", 1, &text).unwrap_err();
    assert_eq!(error.to_string(), "line 1: it is nested more than 64 deep");
}

#[test]
fn a_document_settles_only_the_gaps_that_it_can_fill() {
    let gap = |file: &str, code: &str| {
        Unresolved::new(
            file,
            1,
            model::Slug::parse(code).unwrap(),
            "A inherits from `api.BooksApi`".to_owned(),
        )
    };
    let left_by = |document: &str| {
        let mut known = shop(&["/a", "/b"]);
        known.services[0].folder = Some("shop".to_owned());
        known.unresolved = vec![
            gap("other/A.java", "missing-supertype"),
            gap("shop/A.java", "missing-supertype"),
            gap("shop/B.java", "unresolved-constant"),
            gap("shop/C.java", "unresolved-route"),
        ];
        let left = read(known, &[("shop.json", document)]).unwrap().unresolved;
        left.into_iter().map(|item| item.file).collect::<Vec<_>>()
    };
    let openapi = json!({"openapi": "3.1.0", "paths": {"/books": {"get": {}}}});
    assert_eq!(left_by(&openapi.to_string()), ["other/A.java", "shop/B.java", "shop/C.java"]);

    let details = json!({
        "handlerMethod": {"className": "shop.A", "name": "all"},
        "requestMappingConditions": {"methods": ["GET"], "patterns": ["/books"]},
    });
    let mappings = json!({"dispatcherServlets": {"dispatcherServlet": [{"details": details}]}});
    let actuator = json!({"contexts": {"shop": {"mappings": mappings}}});
    assert_eq!(left_by(&actuator.to_string()), ["other/A.java", "shop/C.java"]);
}

#[test]
fn a_few_shared_endpoints_suffice_where_the_sources_have_gaps() {
    let paths = ["/a", "/b", "/c", "/d", "/e"].map(|path| (path.to_owned(), json!({"get": {}})));
    let document = json!({"openapi": "3.0.0", "paths": serde_json::Map::from_iter(paths)});
    let services =
        |known| read(known, &[("x.json", &document.to_string())]).unwrap().services.len();
    let mut known = shop(&["/a", "/b"]);
    assert_eq!(services(known.clone()), 2);
    let (file, code) = ("A.java".to_owned(), "unresolved-route".to_owned());
    known.unresolved.push(Unresolved {
        file,
        code,
        ..Unresolved::new("", 1, model::Slug::SyntaxError, "")
    });
    assert_eq!(services(known), 1);
}

#[test]
fn documents_tell_versions_redirects_and_queries() {
    let operations = |text: &str| {
        let spec = Spec::read("in", text, &|_| Err(String::new())).unwrap().unwrap();
        let shown = spec.operations.into_iter().map(|Operation { endpoint, .. }| {
            let handler = &endpoint.handlers[0];
            format!(
                "{} {} {:?} {}",
                endpoint.address.method(),
                endpoint.address.path(),
                handler.conditions,
                handler.redirects
            )
        });
        shown.collect::<Vec<_>>()
    };
    let mappings = json!({"contexts": {"shop": {"mappings": {"dispatcherServlets": {"main": [
        {"predicate": "{QUERY [/a], version [3+]}", "details": {
            "handlerMethod": {"className": "a.C", "name": "m"},
            "requestMappingConditions": {"methods": ["QUERY"], "patterns": ["/a"]}}},
        {"predicate": "((GET && /b) && 1.1)", "details": {"handlerFunction": {"className": "a.R$$Lambda"}}},
    ]}}}}});
    let expected = [r#"QUERY /a ["version=3+"] false"#, r#"GET /b ["version=1.1"] false"#];
    assert_eq!(operations(&mappings.to_string()), expected);

    let document = "swagger: '2.0'
paths: {/go: {get: {responses: {'302': {}}}}}
x-ms-paths: {'/boxes?view=lid': {query: {responses: {'304': {}}}}}";
    assert_eq!(operations(document), ["GET /go [] true", "QUERY /boxes [] false"]);
}

/// Each document is `[SERVICE=]NAME` and its text. Shows the endpoints and the findings.
fn other_kinds(known: Inventory, documents: &[(&str, &str)]) -> String {
    let specs = documents.iter().map(|(given, text)| {
        let (service, name) = given.split_once('=').map_or((None, *given), |(a, b)| (Some(a), b));
        let mut spec = Spec::read(name, text, &|_| Err("absent".into())).unwrap().unwrap();
        spec.service = service.map(str::to_owned);
        spec
    });
    let inventory = combine(known, specs.collect());
    let mut text = String::new();
    for endpoint in &inventory.endpoints {
        write!(text, "{endpoint}").unwrap();
        for subscription in endpoint.handlers.iter().flat_map(|handler| &handler.subscription) {
            text.extend(subscription.group.iter().map(|group| format!(" group={group}")));
            let bindings = subscription.bindings.iter();
            text.extend(bindings.map(|bound| format!(" {}/{}", bound.exchange, bound.routing_key)));
        }
        text.push('\n');
    }
    text.extend(inventory.unresolved.iter().map(|item| format!("{}:{}\n", item.code, item.line)));
    text.extend(inventory.warnings.iter().map(|warning| format!("{}\n", warning.code)));
    text
}

const TRAVEL: &str = r#"syntax = "proto3"; package travel; option (openapiv2_swagger) = { a: 1 };
service Seating { rpc Hold (A) returns (A); rpc Free (A) returns (A); }
service MealService { rpc Order (A) returns (A); }"#;

fn unread(code: &str, service: &str, name: Option<&str>) -> Unresolved {
    let (service, path) = (Some(service.to_owned()), name.map(str::to_owned));
    Unresolved {
        service,
        path,
        ..Unresolved::new("Code.java", 7, model::Slug::parse(code).unwrap(), "")
    }
}

#[test]
fn a_proto_file_gives_each_of_its_services_to_its_owner() {
    expect![[r#"
        mealservice GRPC travel.MealService/Order
        seating GRPC travel.Seating/Free
        seating GRPC travel.Seating/Hold
    "#]]
    .assert_eq(&other_kinds(Inventory::default(), &[("travel.proto", TRAVEL)]));

    // The sources of `seats` implement only `Hold`, and `galley` lacked the definition.
    let hold = Endpoint::at("seats", "GRPC travel.Seating/Hold".parse().unwrap());
    let known = Inventory {
        services: vec![Service::named("seats"), Service::named("galley")],
        endpoints: vec![Endpoint { handler: Some("Seats.hold".into()), ..hold }],
        unresolved: vec![unread("unread-rpc", "galley", Some("MealService"))],
        ..Inventory::default()
    };
    expect![[r#"
        galley GRPC travel.MealService/Order
        seats GRPC travel.Seating/Hold
    "#]]
    .assert_eq(&other_kinds(known, &[("download.txt", TRAVEL)]));
}

#[test]
fn the_files_of_a_graphql_schema_are_read_together() {
    let documents = [
        ("blog=a.graphqls", "extend type Reads { post: ID }"),
        ("blog=b.graphqls", "schema { query: Reads } type Reads { posts: [ID] }"),
        ("wiki=sdl", "type Mutation { edit: ID }"),
    ];
    expect![[r#"
        blog GRAPHQL Query.post
        blog GRAPHQL Query.posts
        wiki GRAPHQL Mutation.edit
    "#]]
    .assert_eq(&other_kinds(Inventory::default(), &documents));
}

#[test]
fn a_channel_without_a_name_is_listed() {
    let document = "asyncapi: 2.6.0
servers: {events: {protocol: kafka}}
channels:
  paid: {publish: {}}
  '': {publish: {}}
";
    let inventory = read(Inventory::default(), &[("mail.yml", document)]).unwrap();
    let endpoints: Vec<_> = inventory.endpoints.iter().map(|own| own.address.to_string()).collect();
    assert_eq!(endpoints, ["KAFKA paid"]);
    let items: Vec<_> = inventory.unresolved.iter().map(|item| (&*item.code, item.line)).collect();
    assert_eq!(items, [("unread-listener", 5)]);
}

#[test]
fn asyncapi_gives_only_what_the_application_receives() {
    let second = r"asyncapi: 2.6.0
info: {title: Mail}
servers: {events: {protocol: kafka-secure}, jobs: {protocol: amqp}}
channels:
  orders.paid:
    servers: [events]
    publish: {bindings: {kafka: {groupId: {type: string, enum: [mail]}}}}
  mail.sent: {subscribe: {operationId: announce}}
  user.{id}.left:
    bindings: {amqp: {is: routingKey, exchange: {name: users}, queue: {name: farewells}}}
    publish: {operationId: leave}
";
    let third = r"asyncapi: 3.0.0
info: {title: Audit}
servers: {events: {protocol: kafka}}
channels:
  paid: {address: 'orders.{region}'}
  unknown: {address: null}
operations:
  record: {action: receive, channel: {$ref: '#/channels/paid'}}
  announce: {action: send, channel: {$ref: '#/channels/paid'}}
  reply: {action: receive, channel: {$ref: '#/channels/unknown'}}
";
    expect![[r#"
        audit KAFKA orders\.[^./]+
        mail RABBITMQ farewells users/user.*.left
        mail KAFKA orders.paid group=mail
        unread-listener:10
    "#]]
    .assert_eq(&other_kinds(Inventory::default(), &[("a.yml", second), ("b.yml", third)]));
}

#[test]
fn a_list_takes_any_kind_and_ends_items_once_each_is_listed() {
    let list =
        |text| super::read_list("list.txt", text, Some("mail")).map_err(|error| error.to_string());
    let known = || Inventory {
        services: vec![Service::named("mail")],
        unresolved: vec![
            unread("unread-listener", "mail", None),
            Unresolved { line: 9, ..unread("unread-listener", "mail", None) },
        ],
        ..Inventory::default()
    };
    let joined = |text| Inventory::join([known(), list(text).unwrap().unwrap()]);
    assert_eq!(joined("kafka paid\nGET /swagger").unresolved.len(), 2);
    let whole = joined(
        "Service\tMethod\tPath\r\n# topics\r\nkafka paid # new\r\n\r\nmail\tSQS\tlate\r\nblog GRAPHQL Query.post",
    );
    let listed: Vec<_> = whole.endpoints.iter().map(ToString::to_string).collect();
    assert_eq!(listed, ["blog GRAPHQL Query.post", "mail SQS late", "mail KAFKA paid"]);
    assert_eq!(whole.unresolved, []);
    assert!(
        list("mail KAFAK late\nmail KAFKA paid")
            .unwrap_err()
            .contains("line 1 is no endpoint: `KAFAK`")
    );
    assert_eq!(list("type Query {\n  book: ID\n}"), Ok(None));
    assert_eq!(list("openapi: 3.0.0\ntitle: get started"), Ok(None));
}
