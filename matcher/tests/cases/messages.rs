//! Listeners, batches, and the links that lead from them to a test.

use expect_test::expect;

use crate::fixture::case;

const MAIL: &str = "shop POST /orders\nmail KAFKA paid\nmail KAFKA sent\npages GET /receipt";
const TESTS: &str = "ann 0 10\nbob 10 20\nlate 20 30";

/// Two tests each place an order, whose message is sent by span 2 of their trace.
const ORDERS: &str = "shop POST /orders 200 trace=a id=1 at=1
                      shop - - - kind=producer topic=paid trace=a id=2 parent=1 at=1
                      shop POST /orders 200 trace=b id=1 at=11
                      shop - - - kind=producer topic=paid trace=b id=2 parent=1 at=11";

#[test]
fn a_batch_is_a_hit_for_each_sender_and_its_work_is_ambiguous() {
    let spans = format!(
        "{ORDERS}
         mail - - - kind=consumer topic=paid count=2 links=a:2,b:2 trace=c id=1 at=25
         pages GET /receipt 200 trace=c id=2 parent=1 at=25"
    );
    case(MAIL, &spans).tests(TESTS).check(expect![[r"
        mail KAFKA paid x2
        pages GET /receipt x1
        shop POST /orders x2
        test ann 2/4 up to 3 by Window
        test bob 2/4 up to 3 by Window
        test late 0/4 by Window
        mail -> pages x1
        shop -> mail x2
        set aside not-a-request x2
    "]]);
    let edges = case(MAIL, &spans).measure(1).unwrap().edges;
    assert_eq!(edges.iter().map(model::Edge::is_message).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn links_are_followed_through_several_consumers() {
    let spans = format!(
        "{ORDERS}
         mail - - - kind=consumer topic=paid step=receive count=2 trace=c id=1 at=25
         mail - - - kind=consumer topic=paid links=a:2 trace=c id=2 parent=1 at=25
         mail - - - kind=producer topic=sent trace=c id=3 parent=2 at=25
         mail - - - kind=consumer topic=paid links=b:2 trace=c id=4 parent=1 at=25
         mail - - - kind=consumer topic=sent links=c:3 trace=d id=1 at=99
         pages GET /receipt 200 trace=d id=2 parent=1 at=99"
    );
    case(MAIL, &spans).tests(TESTS).check(expect![[r"
        mail KAFKA paid x2
        mail KAFKA sent x1
        pages GET /receipt x1
        shop POST /orders x2
        test ann 4/4 by Window
        test bob 2/4 by Window
        test late 0/4 by Window
        mail -> pages x1
        shop -> mail x2
        set aside nested x1
        set aside not-a-request x3
    "]]);
}

#[test]
fn somebody_else_s_message_in_a_batch_is_no_hit_and_makes_the_work_uncertain() {
    let spans = format!(
        "{ORDERS}
         mail - - - kind=client topic=paid step=receive trace=c id=1 at=5
         mail - - - kind=consumer topic=paid links=a:2 trace=c id=2 parent=1 at=5
         mail - - - kind=consumer topic=paid links=b:2 trace=c id=3 parent=1 at=5
         pages GET /receipt 200 trace=c id=4 parent=1 at=5"
    );
    let coverage = case(MAIL, &spans).tests("ann 0 10").measure(2).unwrap();
    let (paid, receipt) = (&coverage.endpoints[0], &coverage.endpoints[2]);
    assert_eq!((paid.traffic.hits, paid.outside_tests), (1, 1));
    assert!(receipt.traffic.tests.is_empty() && receipt.ambiguous_tests.contains(0));
}

#[test]
fn a_link_to_a_lost_span_or_in_a_circle_leaves_the_consumer_s_own_time() {
    let spans = "mail - - - kind=consumer topic=paid links=9:9 trace=c id=1 at=1
                 mail - - - kind=consumer topic=sent links=e:1 trace=d id=1 at=11
                 mail - - - kind=consumer topic=sent links=d:1 trace=e id=1 at=12";
    let tests = case(MAIL, spans).tests(TESTS).measure(2).unwrap().tests;
    assert_eq!(tests.iter().map(|test| test.ratio.covered).collect::<Vec<_>>(), [1, 1, 0]);
}

#[test]
fn a_receive_span_counts_only_where_nothing_is_processed_and_never_when_empty() {
    case(
        MAIL,
        "mail - - - kind=consumer topic=paid step=receive count=3
         mail - - - kind=consumer topic=paid count=3
         mail - - - kind=consumer topic=sent step=receive
         mail - - - kind=client topic=sent step=receive count=0",
    )
    .check(expect![[r"
        mail KAFKA paid x3
        mail KAFKA sent x1
        set aside nested x1
        set aside not-a-request x1
    "]]);
}

#[test]
fn traces_of_producers_and_empty_polls_alone_give_no_figure() {
    let spans = "shop - - - kind=producer topic=paid\nmail - - - kind=client topic=paid step=receive count=0";
    let error = case(MAIL, spans).measure(1).unwrap_err();
    assert!(model::Diagnostic::code(&error) == model::Slug::NoRequests, "{error}");
}

#[test]
fn groups_tell_handlers_and_patterns_apart() {
    case(
        r"mail KAFKA paid group=receipts handler=A.a
          mail KAFKA paid group=points handler=A.b
          mail KAFKA (paid|sent)(\.eu)? group=audit",
        "mail - - - kind=consumer topic=paid group=points
         mail - - - kind=consumer topic=paid-retry-0 group=points
         mail - - - kind=consumer topic=paid group=audit
         mail - - - kind=consumer topic=sent.eu
         mail - - - kind=consumer topic=springCloudBus",
    )
    .check(expect![[r"
        mail KAFKA (paid|sent)(\.eu)? x2
        mail KAFKA paid x2 [No, Yes]
        set aside infrastructure x1
    "]]);
}

#[test]
fn the_sender_says_which_topic_of_a_subscription_a_message_came_by() {
    let spans = format!(
        "{ORDERS}\nmail - - - kind=consumer topic=paid;sent links=a:2,b:2 trace=a id=3 parent=2"
    );
    assert_eq!(case(MAIL, &spans).covered(), "paid /orders");
}

#[test]
fn a_listener_of_rabbitmq_is_found_by_any_of_its_names() {
    let listeners = "mail RABBITMQ receipts bound=shop:order.*\nmail RABBITMQ news bound=all:";
    for (names, expected) in [
        ("topic=shop queue=receipts", "receipts"),
        ("topic=receipts", "receipts"),
        ("topic=order.paid", "receipts"),
        ("topic=shop key=order.paid", "receipts"),
        ("topic=all key=anything queue=amq.gen-x", "news"),
        ("", "news"),
        ("topic=shop key=cart.paid", ""),
        ("topic=shop key=order.paid queue=points", ""),
    ] {
        let spans = format!("mail - - - kind=consumer broker=RABBITMQ {names}");
        assert_eq!(case(listeners, &spans).covered(), expected, "{names}");
    }
}

#[test]
fn a_message_that_two_tracers_saw_is_one_hit() {
    case(
        "mail RABBITMQ receipts\nmail KAFKA paid",
        "mail - - - kind=consumer broker=RABBITMQ topic=shop queue=receipts by=client trace=1 id=2 parent=1
         mail - - - kind=consumer broker=RABBITMQ topic=order.paid by=spring failed=yes trace=1 id=3 parent=1
         mail - - - kind=consumer topic=paid by=agent trace=2 id=2 parent=1
         mail - - - kind=consumer topic=paid by=micrometer trace=2 id=3 parent=1
         mail - - - kind=consumer topic=paid by=agent trace=3 id=2
         mail - - - kind=consumer topic=paid by=micrometer trace=3 id=3 parent=2",
    )
    .check(expect![[r"
        mail KAFKA paid x2
        mail RABBITMQ receipts x1 ErrorOnly
        set aside nested x3
    "]]);
}

#[test]
fn a_huge_batch_is_counted_at_once() {
    case(MAIL, "mail - - - kind=consumer topic=paid count=4000000000")
        .check(expect!["mail KAFKA paid x4000000000\n"]);
}
