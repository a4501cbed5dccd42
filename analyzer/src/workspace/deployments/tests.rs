use std::fmt::Write;

use expect_test::{Expect, expect};

use crate::{tests::write, workspace::Workspace};

/// Shows the name and the `variables` of the service in each of `folders`.
fn check(fixture: &str, folders: &[&str], variables: &[&str], expected: &Expect) {
    let written = write(fixture);
    let workspace = Workspace::open(&[written.path().to_owned()]).unwrap();
    let mut shown = String::new();
    for folder in folders {
        let environment =
            workspace.deployments().environment(&workspace.roots[0].join(folder), &[]);
        let values = variables.iter().map(|name| environment.get(name));
        let values: Vec<_> = [environment.service_name()]
            .into_iter()
            .chain(values)
            .map(|value| value.unwrap_or("-"))
            .collect();
        writeln!(shown, "{folder}: {}", values.join(" ")).unwrap();
    }
    expected.assert_eq(&shown);
}

#[test]
fn compose_names_a_service_by_the_folder_that_it_builds() {
    let fixture = r"
//- .env
CART_FILE=./src/cart/src/Dockerfile
PREFIX=shop
TOPIC=${PREFIX}.orders # what was bought
//- compose.yaml
services:
  basket:
    build: {context: ., dockerfile: '${CART_FILE}'}
    environment: [TOPIC, 'OTEL_SERVICE_NAME=${PREFIX}-cart']
  money:
    build: ./src/pay
    environment:
      OTEL_RESOURCE_ATTRIBUTES: service.version=1,service.name=payments
      TOPIC: ${UNSET:-paid}
  mail:
    build: ./src/mail
    environment: {OTEL_SERVICE_NAME: '${ONLY_IN_THE_SHELL}'}
//- src/cart/src/Dockerfile
ENV OTEL_SERVICE_NAME=overridden
//- src/pay/Dockerfile
//- src/mail/Dockerfile
//- src/stock/Dockerfile
ENV OTEL_RESOURCE_ATTRIBUTES=team=a,service.name=Stock-Desk TOPIC=counted
";
    let folders = ["src/cart/src", "src/pay", "src/mail", "src/stock", "."];
    let expected = expect![[r"
        src/cart/src: shop-cart shop.orders
        src/pay: payments paid
        src/mail: - -
        src/stock: Stock-Desk counted
        .: - -
    "]];
    check(fixture, &folders, &["TOPIC"], &expected);
}

#[test]
fn programs_that_share_a_build_are_told_apart() {
    let fixture = r"
//- compose.yaml
services:
  front: {build: {context: ., args: {MAIN: ./cmd/web}}, environment: [OTEL_SERVICE_NAME=storefront]}
  back: {build: {context: ., args: {MAIN: ./cmd/jobs}}, environment: [OTEL_SERVICE_NAME=nightly]}
  site: {build: ./blog, ports: ['80:80'], environment: [OTEL_SERVICE_NAME=blog-site]}
  queue: {build: ./blog, environment: [OTEL_SERVICE_NAME=blog-queue]}
//- Dockerfile
//- blog/Dockerfile
";
    let expected = expect![[r"
        cmd/web: storefront
        cmd/jobs: nightly
        cmd/tool: -
        blog: blog-site
    "]];
    check(fixture, &["cmd/web", "cmd/jobs", "cmd/tool", "blog"], &[], &expected);
}

#[test]
fn manifests_are_linked_by_name_and_follow_their_references() {
    let fixture = r"
//- k8s/all.yaml
kind: ConfigMap
metadata: {name: topics}
data: {orders: bought}
---
kind: Deployment
metadata: {name: catalog-api}
spec:
  template:
    metadata: {labels: {app: goods}}
    spec:
      containers:
      - name: server
        env:
        - {name: APP_LABEL, valueFrom: {fieldRef: {fieldPath: metadata.labels['app']}}}
        - {name: OTEL_SERVICE_NAME, value: shop.$(APP_LABEL)}
        - {name: TOPIC, valueFrom: {configMapKeyRef: {name: topics, key: orders}}}
      - name: proxy
        env: [{name: OTEL_SERVICE_NAME, value: sidecar}]
//- k8s/kustomization.yaml
patches:
- patch: |-
    metadata: {name: mail}
    spec: {template: {spec: {containers: [{env: [{name: JAVA_OPTS, value: -Dotel.service.name=post}]}]}}}
"
    .replace("metadata.labels['app']", "\"metadata.labels['app']\"");
    let expected = expect![[r"
        Catalog.API: shop.goods bought
        mail: post -
        server: - -
    "]];
    check(&fixture, &["Catalog.API", "mail", "server"], &["TOPIC"], &expected);
}

#[test]
fn secrets_and_disputed_values_are_withheld() {
    let fixture = r"
//- compose.yaml
services:
  shop:
    environment: [HOOK_TOKEN=a81Kd0s7Qq, 'BROKER=amqp://ann:pw@mq', TOPIC=a, BASE=/shop, ROUTING_KEY=order.paid]
//- compose.ci.yaml
services: {shop: {environment: [TOPIC=b]}}
//- compose.prod.yaml
services: {shop: {environment: [BASE=/live]}}
";
    let variables = ["HOOK_TOKEN", "BROKER", "TOPIC", "BASE", "ROUTING_KEY"];
    check(fixture, &["shop"], &variables, &expect!["shop: - - - - /shop order.paid\n"]);
}

#[test]
fn a_compose_file_above_the_scanned_folder_counts_inside_a_repository() {
    let written = write(
        "//- .git/HEAD\n//- src/pay/Dockerfile\n//- compose.yaml\n\
         services: {money: {build: src/pay, environment: [OTEL_SERVICE_NAME=payments]}}",
    );
    let workspace = Workspace::open(&[written.path().join("src")]).unwrap();
    let environment = workspace.deployments().environment(&workspace.roots[0].join("pay"), &[]);
    assert_eq!(environment.service_name(), Some("payments"));
}

#[test]
fn shared_settings_keep_their_place_among_a_containers_own() {
    let fixture = r"
//- a.env
TOPIC=first
QUEUE=first
BASE=first
//- b.env
QUEUE=second
BASE=second
//- compose.yaml
services:
  shop: {env_file: [a.env, b.env], environment: {BASE: own}}
  mail: {env_file: a.env}
";
    let expected = expect![[r"
        shop: - first second own
        mail: - first first first
    "]];
    check(fixture, &["shop", "mail"], &["TOPIC", "QUEUE", "BASE"], &expected);
}

#[test]
fn a_broken_compose_file_and_yaml_past_a_limit_give_a_warning() {
    let warnings = |name: &str, text: &str| {
        let written = write(&format!("//- {name}\n{text}"));
        let workspace = Workspace::open(&[written.path().to_owned()]).unwrap();
        workspace.deployments();
        workspace.skipped().len()
    };
    assert_eq!(warnings("docker-compose.ci.yml", "services: ["), 1);
    assert_eq!(warnings("compose.yaml", "services:\n{% if a %}\n  a: ["), 0);
    assert_eq!(warnings("values.yaml", "services: ["), 0);
    assert_eq!(warnings("pod.yaml", &format!("containers:\n{}a", "- ".repeat(200))), 1);

    // The aliases of this patch stand for about 100 MiB.
    let patch =
        format!("[&a {}, &b [{}], {}]", "x".repeat(1 << 10), "*a,".repeat(320), "*b,".repeat(320));
    let patches = |count| {
        format!("# containers:\npatches:\n{}", format!("- patch: '{patch}'\n").repeat(count))
    };
    assert_eq!(warnings("kustomization.yaml", &patches(1)), 0);
    assert_eq!(warnings("kustomization.yaml", &patches(2)), 1);
}
