//! GraphQL's root fields.

use expect_test::expect;

use crate::fixture::case;

const BLOG: &str = "blog GRAPHQL Query.post\nblog GRAPHQL Mutation.post\nblog GRAPHQL Query.tags";

#[test]
fn resolvers_overrule_the_document_and_the_request_is_only_transport() {
    case(
        BLOG,
        "web POST http://blog/api/v2 200 kind=client trace=1 id=9
         blog POST /api/v2 200 route=/api/v2 trace=1 id=1 parent=9
         blog - - - kind=internal operation=Mutation fields=post,post trace=1 id=2 parent=1
         blog - - - kind=internal field=post trace=1 id=3 parent=2
         blog - - - kind=internal field=__schema root=Query",
    )
    .check(expect![[r"
        blog GRAPHQL Mutation.post x1
        web -> blog x1
        set aside infrastructure x2
        set aside nested x1
        set aside not-a-request x1
    "]]);
}

#[test]
fn a_document_covers_what_it_certainly_selects() {
    let whole = case(BLOG, "blog - - - kind=internal operation=Query fields=post,tags");
    assert_eq!((whole.covered().as_str(), whole.warnings().len()), ("Query.post Query.tags", 0));
    let partial = case(BLOG, "blog - - - kind=internal operation=Query fields=post partial=yes");
    assert_eq!(partial.covered(), "Query.post");
    assert_eq!(partial.warnings(), ["unknown-graphql-fields"]);
}

#[test]
fn requests_without_spans_of_graphql_give_the_setting_that_mends_it() {
    let warnings = case(BLOG, "blog POST /graphql 200").measure(1).unwrap().warnings;
    let unknown = warnings.iter().find(|warning| warning.code == "unknown-graphql-fields");
    assert!(unknown.unwrap().help.ends_with("DATA_FETCHER_ENABLED=true"));
}

#[test]
fn a_field_that_the_inventory_lacks_proves_the_total_short() {
    let spans = "blog - - - kind=internal operation=Query fields=authors,tags";
    let warnings = case(BLOG, spans).measure(1).unwrap().warnings;
    assert!(warnings[0].message.ends_with("blog GRAPHQL Query.authors"), "{warnings:?}");
}
