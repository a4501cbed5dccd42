//! A set-up mistake gives a warning with the line that fixes it, and a sound set-up gives none.

use expect_test::expect;

use crate::fixture::case;

const SYSTEM: &str = "shop GET /cart\nshop GET /orders/{id}\nstock-db GET /levels";

#[test]
fn names_that_differ_only_in_decoration_are_resolved() {
    for name in [
        "STOCK-DB",
        "stock_db",
        "prod::stock-db",
        "stock-db|demo|",
        "stock-db.prod",
        "stock-db-service",
    ] {
        let coverage = case(SYSTEM, &format!("{name} GET /levels 200")).measure(1).unwrap();
        assert_eq!((coverage.spans.hits, coverage.warnings.len()), (1, 0), "{name}");
        assert_eq!(coverage.services[1].traced_as, [name]);
    }
}

#[test]
fn a_suffix_is_not_guessed_away_when_the_plain_name_is_traced_too() {
    case(SYSTEM, "shop GET /cart 200\nshop-service GET /orders/1 200").check(expect![[r#"
        shop GET /cart x1
        unmatched shop-service GET /orders/1 unknown-service x1
        set aside unknown-service x1
        warning unknown-service (Either): the traced service `shop-service` is not in the inventory, but its requests fit `shop`, such as GET /orders/1 [services.shop] aliases = ["shop-service"]
    "#]]);
}

#[test]
fn another_name_and_a_prefix_are_mended_by_one_warning() {
    let misnamed = || case(SYSTEM, "store\"front GET /v2/orders/1 200");
    misnamed().check(expect![[r#"
        unmatched store"front GET /v2/orders/1 unknown-service x1
        set aside unknown-service x1
        warning unknown-service (Either): the traced service `store"front` is not in the inventory, but its requests fit `shop`, such as GET /v2/orders/1 [services.shop] aliases = ["store\"front"] base_path = "/v2"
    "#]]);
    misnamed()
        .service("shop", |shop| {
            shop.aliases = vec!["store\"front".into()];
            shop.base_path = Some("/v2".into());
        })
        .check(expect![[r"
            shop GET /orders/{id} x1
        "]]);
}

#[test]
fn requests_that_miss_until_a_prefix_is_taken_off() {
    case(SYSTEM, "shop GET /api/v2/cart 200\nshop GET /api/v2/cart 200\nstock-db GET /old/levels 404").check(expect![[r#"
        unmatched shop GET /api/v2/cart no-such-endpoint x2
        unmatched stock-db GET /old/levels no-such-endpoint x1
        set aside no-such-endpoint x3
        warning base-path (Low): requests to `shop` fit no endpoint until `/api/v2` is taken off their paths, such as GET /api/v2/cart [services.shop] base_path = "/api/v2"
    "#]]);
}

#[test]
fn a_service_that_is_called_and_sends_nothing() {
    case(
        SYSTEM,
        "shop GET /cart 200 trace=1 id=1\nshop GET http://stock-db:80/levels 200 trace=1 id=2 parent=1 kind=client",
    )
    .check(expect![[r"
        shop GET /cart x1
        stock-db GET /levels x1 inferred
        shop -> stock-db x1
        warning silent-service (Low): `stock-db` is called by `shop` but sends no span. Only its callers' successful calls count, and other requests to it cannot be seen, so the figure may be too low [services.stock-db] traced = false
    "]]);
}

#[test]
fn a_proxy_is_no_gap_in_the_total_and_an_unscanned_service_is() {
    case(
        SYSTEM,
        "front GET /cart 200 trace=1 id=1\nshop GET /cart 200 trace=1 id=2 parent=1\nnews GET /today 200",
    )
    .check(expect![[r#"
        shop GET /cart x1
        front -> shop x1
        unmatched news GET /today unknown-service x1
        set aside gateway x1
        set aside unknown-service x1
        warning unscanned-service (High): tests reached services that the inventory lacks, so the total is short and the figure may be too high: `news` [[exclude]] service = "news" reason = "…"
    "#]]);
}

#[test]
fn a_config_that_disagrees_with_the_system() {
    let coverage = case(SYSTEM, "shop GET /cart 200\nstock-db GET /levels 200")
        .service("shopp", |_| {})
        .service("stock-db", |stock| stock.deployed = false)
        .measure(1)
        .unwrap();
    let warnings: Vec<_> =
        coverage.warnings.iter().map(|warning| (&*warning.code, &*warning.help)).collect();
    assert_eq!(
        warnings,
        [
            ("deployed-after-all", "remove deployed = false from [services.stock-db]"),
            ("unknown-configured-service", "did you mean [services.shop]?"),
        ]
    );
}

#[test]
fn traces_of_another_system_do_not_pass_for_zero_coverage() {
    let coverage = case(SYSTEM, "news GET /today 200").measure(1).unwrap();
    assert_eq!(coverage.warnings[0].code, "no-hits");
}
