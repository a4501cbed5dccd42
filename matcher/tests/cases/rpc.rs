//! gRPC and Dubbo.

use expect_test::expect;
use model::Kind;

use crate::fixture::case;

const STOCK: &str = "shop POST /orders\nstock GRPC shop.Stock/Hold\nstock GRPC shop.Stock/Free";

#[test]
fn a_call_is_a_hit_unless_it_is_denied_or_unimplemented() {
    case(
        STOCK,
        "stock - - NOT_FOUND rpc=shop.Stock/Hold
         stock - - OK rpc=Stock/hold
         stock - - PERMISSION_DENIED rpc=shop.Stock/Free
         stock - - UNIMPLEMENTED rpc=shop.Stock/Free
         stock - - UNIMPLEMENTED rpc=shop.Stock/Swap
         stock - - OK rpc=grpc.health.v1.Health/Check
         stock POST /grpc.health.v1.Health/Check 200",
    )
    .check(expect![[r"
        stock GRPC shop.Stock/Free x0 TurnedAway uncovered
        stock GRPC shop.Stock/Hold x2
        unmatched stock GRPC shop.Stock/Free no-such-endpoint x1
        unmatched stock GRPC shop.Stock/Swap no-such-endpoint x1
        set aside infrastructure x2
        set aside no-such-endpoint x2
        set aside turned-away x1
    "]]);
}

#[test]
fn a_call_that_is_recorded_as_http_too_counts_once() {
    case(
        STOCK,
        "stock POST /shop.Stock/Hold 200
         stock POST /shop.Stock/Hold 200 trace=1 id=1
         stock - - OK rpc=shop.Stock/Hold trace=1 id=2 parent=1
         stock POST /shop.Stock/Free 200 trace=2 id=1
         stock - - UNAUTHENTICATED rpc=shop.Stock/Free trace=2 id=2 parent=1",
    )
    .check(expect![[r"
        stock GRPC shop.Stock/Free x0 TurnedAway uncovered
        stock GRPC shop.Stock/Hold x2
        set aside nested x2
        set aside turned-away x1
    "]]);
}

#[test]
fn a_call_gives_an_edge_and_a_caller() {
    let spans = "shop POST /orders 200 trace=1 id=1
                 shop - - INTERNAL kind=client rpc=shop.Stock/Hold trace=1 id=2 parent=1
                 stock - - - rpc=shop.Stock/hold trace=1 id=3 parent=2
                 stock - - INTERNAL kind=internal rpc=shop.Stock/hold trace=1 id=4 parent=3";
    let coverage = case(STOCK, spans).measure(2).unwrap();
    let (edge, hold) = (&coverage.edges[0], &coverage.endpoints[2]);
    assert_eq!(
        (&*edge.from, &*edge.to, &edge.kinds[..], &edge.failed_in[..]),
        ("shop", "stock", &[Kind::Rpc][..], &[0][..])
    );
    assert_eq!((hold.callers["shop"].errors, hold.statuses["INTERNAL"]), (1, 1));
    assert!(hold.status_classes.is_empty());
}

#[test]
fn a_service_without_an_agent_is_judged_by_its_callers() {
    case(
        STOCK,
        "shop POST /orders 200 trace=1 id=1
         shop - - OK kind=client rpc=shop.Stock/Hold trace=1 id=2 parent=1
         shop - - UNAVAILABLE kind=client rpc=shop.Stock/Free trace=1 id=3 parent=1",
    )
    .service("stock", |stock| stock.traced = false)
    .check(expect![[r"
        shop POST /orders x1
        stock GRPC shop.Stock/Hold x1 inferred
        shop -> stock x2
        set aside not-a-request x1
    "]]);
}

#[test]
fn a_served_method_that_the_inventory_lacks_proves_the_total_short() {
    let spans = "shop POST /orders 200\nstock - - OK rpc=shop.Stock/Swap\nprices - - OK rpc=shop.Prices/Get";
    assert_eq!(case(STOCK, spans).warnings(), ["unlisted-endpoints", "unscanned-service"]);
    let narrowed = case(STOCK, spans)
        .with(|case| case.setup.narrowing.kinds = vec![Kind::Http])
        .measure(1)
        .unwrap();
    assert_eq!((narrowed.suite.total, narrowed.warnings.len(), narrowed.excluded.len()), (1, 0, 0));
}

#[test]
fn the_methods_of_an_unknown_name_show_which_service_it_is() {
    let spans = "shop POST /orders 200\nwarehouse - - OK rpc=shop.Stock/Hold";
    let warning = case(STOCK, spans).measure(1).unwrap().warnings.remove(0);
    assert!(warning.help.ends_with("[services.stock]\naliases = [\"warehouse\"]"), "{warning:?}");
}
