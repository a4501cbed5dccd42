//! What the total is known to lack, and the line of config that ends each warning.

use expect_test::expect;
use matcher::Exclusion;
use model::Unresolved;

use crate::fixture::{Case, case};

fn excluding<'a>(case: Case<'a>, service: &str, path: &str, file: &str) -> Case<'a> {
    let glob =
        |text: &str| Some(text).filter(|text| !text.is_empty()).map(|text| text.parse().unwrap());
    let rule = Exclusion {
        service: glob(service),
        path: glob(path),
        file: glob(file),
        ..Exclusion::default()
    };
    case.with(|case| case.setup.exclusions.push(rule))
}

fn is_sound(case: &Case<'_>) -> bool {
    let coverage = case.measure(1).unwrap();
    coverage.warnings.is_empty() && coverage.notices.is_empty()
}

#[test]
fn a_served_route_that_the_inventory_lacks() {
    let short = || {
        case(
            "shop GET /a",
            "shop GET /a 200
             shop GET /carts/7 200 route=/carts/:id
             shop GET /typo 404 route=/**
             shop PUT /a 405 route=/a
             shop GET /app/page 200 route=/**
             shop GET / 200 route=/
             shop POST /graphql 200 route=/graphql",
        )
    };
    let warnings = short().measure(1).unwrap().warnings;
    assert!(warnings[0].message.ends_with("may be too high: shop GET /carts/:id"), "{warnings:?}");
    assert!(warnings[0].help.contains("[[exclude]]\nservice = \"shop\"\npath = \"/carts/:id\""));
    assert!(is_sound(&excluding(short(), "shop", "/carts/:id", "")));
}

#[test]
fn the_help_has_a_rule_for_each_missing_route() {
    let spans = "shop GET /a 200\nshop GET /b 200 route=/b\nshop GET /c 200 route=/c";
    let help = case("shop GET /a", spans).measure(1).unwrap().warnings.remove(0).help;
    let paths: Vec<_> = help.lines().filter(|line| line.starts_with("path = ")).collect();
    assert_eq!(paths, [r#"path = "/b""#, r#"path = "/c""#]);
}

#[test]
fn a_message_that_a_listed_service_handled() {
    let listening = || {
        case(
            "shop GET /a",
            "shop GET /a 200 trace=1 id=1\nshop - - - trace=1 id=2 parent=1 kind=consumer topic=paid",
        )
    };
    assert!(listening().measure(1).unwrap().warnings[0].message.ends_with("shop KAFKA paid"));
    assert!(is_sound(&excluding(listening(), "shop", "paid", "")));
}

#[test]
fn a_traced_service_that_the_inventory_lacks() {
    let calling = |name: &str, span: &str| {
        let spans = format!(
            "shop GET /a 200 trace=1 id=1\n{name} {span} trace=1 id=2 parent=1\nshop GET /b 200 trace=1 id=3 parent=2"
        );
        let calling = || case("shop GET /a\nshop GET /b", &spans);
        assert!(is_sound(&excluding(calling(), name, "", "")) || calling().warnings().is_empty());
        calling().warnings()
    };
    assert_eq!(calling("billing", "- - - kind=consumer topic=bills"), ["unscanned-service"]);
    assert_eq!(
        calling("payment-gateway", "POST /charges/4 200 route=/charges/{id}"),
        ["unscanned-service"]
    );
    assert_eq!(calling("api-gateway", "GET /shop/b 200 route=/shop/**"), [""; 0]);
    assert_eq!(calling("keycloak", "GET /realms/shop/account 200"), [""; 0]);
    assert_eq!(calling("consultations", "GET /slots 200"), ["unscanned-service"]);
    assert_eq!(calling("config", "GET /shop/qa 200 route=/{name}/{profiles}"), [""; 0]);
    assert_eq!(calling("front", "GET /app.js 200"), [""; 0]);
}

#[test]
fn several_services_under_one_traced_name_get_no_alias() {
    case(
        "shop GET /cart\nstock GET /levels\nusers GET /me",
        "users GET /me 200\nunknown_service:java GET /cart 200\nunknown_service:java GET /levels 200",
    )
    .check(expect![[r"
        users GET /me x1
        unmatched unknown_service:java GET /cart unknown-service x1
        unmatched unknown_service:java GET /levels unknown-service x1
        set aside unknown-service x2
        warning shared-service-name (Low): the requests that are traced as `unknown_service:java` fit several services (`shop`, `stock`), and count for none, so the figure is too low
    "]]);
}

#[test]
fn an_exclusion_by_file_takes_unresolved_items_and_keeps_them_listed() {
    let item = Unresolved::new(
        "mailer/app/server.rb",
        1,
        model::Slug::UnreadService,
        "it is written in Ruby",
    );
    let unread = || {
        case("shop GET /a", "shop GET /a 200\nmailer POST /letters 202")
            .with(|case| case.inventory.unresolved.push(item.clone()))
    };
    assert_eq!(unread().warnings(), ["unresolved-mappings", "unscanned-service"]);
    for file in ["mailer", "mailer/**", "**/*.rb"] {
        let excluded = excluding(unread(), "", "", file);
        let coverage = excluded.measure(1).unwrap();
        assert!(is_sound(&excluded), "{file}");
        assert_eq!((coverage.unresolved.len(), coverage.excluded_unresolved.len()), (0, 1));
    }
    assert_eq!(excluding(unread(), "", "/letters", "mailer").warnings().len(), 2);
}

#[test]
fn a_reference_supplies_the_endpoints_of_a_service_that_cannot_be_read() {
    let item = Unresolved::new(
        "mailer/app/server.rb",
        1,
        model::Slug::UnreadService,
        "it is written in Ruby",
    );
    let inventory = case(
        "shop GET /a",
        "shop GET /of-another-version 200 route=/of-another-version
         mailer GET /letters/7 200 route=/letters/:id(.:format)
         mailer HEAD /letters/8 200 route=/letters/:id(.:format)
         mailer POST /letters/ 201 route=letters/
         mailer GET /typo 404 route=/typo
         mailer GET /users/4711 200 route=/users/4711
         mailer GET /health 200 route=/health
         mailer - - OK rpc=post.Mailer/Send
         mailer - - - kind=consumer topic=paid
         mailer - - - kind=internal operation=Mutation trace=1 id=1
         mailer - - - kind=internal field=send trace=1 id=2 parent=1
         keycloak GET /realms/shop 200 route=/realms/{realm}",
    )
    .with(|case| case.inventory.unresolved.push(item))
    .with_observed();
    let endpoints: Vec<_> = inventory.endpoints.iter().map(ToString::to_string).collect();
    expect![[r"
        mailer POST /letters
        mailer GET /letters/{id}
        mailer GRAPHQL Mutation.send
        mailer KAFKA paid
        mailer GRPC post.Mailer/Send
        shop GET /a"]]
    .assert_eq(&endpoints.join("\n"));
    assert!(inventory.unresolved.is_empty());
    assert!(
        inventory.warnings[0].code == "observed-total"
            && inventory.warnings[0].message.contains("lower bound")
    );
}
