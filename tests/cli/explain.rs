//! `spancov explain`.

use expect_test::expect;

use crate::sandbox::Sandbox;

#[test]
fn says_why_an_endpoint_is_covered_when_asked_by_a_concrete_path() {
    expect![[r#"
        loans GET /loans/{id} is covered

        Endpoint
          Source          loans/src/main/java/library/LoanController.java:18
          Handler         LoanController.find
          Hits            2
          Statuses        200 × 2
          Example traces  27819848c2d9038648ff69277e2fd3ac, e5e16073fb96a8b30e073d175e18c1b7

        Tests that reach it
          AccountTest.showsCurrentLoan
          BorrowTest.borrowsABook

        Called by
          Service  Hits  Errors
          gateway     2       0

    "#]]
    .assert_eq(&Sandbox::example().run("explain LOANS get /loans/5").stdout);
}

#[test]
fn shows_the_way_to_an_uncovered_endpoint_and_the_test_to_start_from() {
    let sandbox = Sandbox::example();
    // The test that borrows a book no longer gets as far as the catalog.
    sandbox.edit("traces.json", |traces| traces.replace("/borrower", "/other"));
    let text = sandbox.run("explain catalog PUT /books/{isbn}/borrower").stdout;
    let way = "\
Calls that lead to it, from the entry point on
  loans POST /loans
  catalog PUT /books/{isbn}/borrower

The nearest covered endpoint
  loans POST /loans

Tests of that endpoint to start from
  BorrowTest.borrowsABook
";
    assert!(text.contains(way), "{text}");
}

#[test]
fn names_each_kind_of_near_miss() {
    let near_misses = |change: fn(String) -> String, question: &str| {
        let sandbox = Sandbox::example();
        sandbox.edit("traces.json", change).run("report -o saved.json");
        let text = sandbox.run(&format!("explain {question} --coverage saved.json")).stdout;
        let lines = text.lines().skip_while(|line| !line.starts_with("near miss"));
        lines.take_while(|line| !line.starts_with("warning")).collect::<Vec<_>>().join("\n")
    };
    let member = "members GET /members/{x}";
    expect![[r#"
        near miss[outside-tests]: GET /books/{isbn}: 1 request outside every test
        help: if a test sent them, check its times (--tests-zone, --clock-offset), or send test ids
    "#]]
    .assert_eq(&near_misses(|same| same, "catalog GET /books/{isbn}"));
    expect![[r#"
        near miss[no-traces-seen]: `members` sent no span at all
        help: if tests do call it, attach an agent, add its traced name to `aliases`, or count its callers' spans instead:
              [services.members]
              traced = false

        near miss[other-service]: GET /members/{id}: 1 request to GET /members/11 went to a service traced as `people`
        help: if that is this service, add to spancov.toml:
              [services.members]
              aliases = ["people"]
    "#]].assert_eq(&near_misses(|traces| traces.replace("\"members\"", "\"people\""), member));
    expect![[r#"
        near miss[base-path]: GET /members/{id}: 1 request to GET /v1/members/11 would fit without `/v1`
        help: if that is the service's base path, add to spancov.toml:
              [services.members]
              base_path = "/v1"
    "#]]
        .assert_eq(&near_misses(|traces| traces.replace("\"/members/", "\"/v1/members/"), member));
    expect![[r#"
        near miss[other-method]: GET /members/{id}: 1 request to DELETE /members/11 had another method
        help: check the method that the test sends
    "#]].assert_eq(&near_misses(|traces| traces.replace("\"GET\"", "\"DELETE\""), member));
    expect![[r#"
        near miss[type-mismatch]: GET /members/{id}: 1 request to GET /members/xxxx did not count: a path value does not convert to the declared type
        help: check the path that the test sends
    "#]].assert_eq(&near_misses(
        |traces| traces.replace("/members/12", "/members/null").replace(": 200", ": 400"),
        member,
    ));
}

#[test]
fn explains_a_test_by_a_part_of_its_id() {
    let sandbox = Sandbox::example();
    expect![[r#"
        BorrowTest.borrowsABook has a coverage of 50.0% (3/6)
        It has the traces that began in its window.

        Its largest trace
          70ecaa457c8d757b348036b2f657ff22

        Endpoints that it reaches
          catalog PUT /books/{isbn}/borrower  no other test does
          loans POST /loans                   no other test does
          loans GET /loans/{id}

    "#]]
    .assert_eq(&sandbox.run("explain --test borrows").stdout);
    sandbox.refuses(
        "explain --test Test",
        expect![[r#"
        error[no-such-topic]: several tests have `Test` in their names
          AccountTest.showsCurrentLoan
          BorrowTest.borrowsABook
        help: give the whole name
    "#]],
    );
    sandbox.refuses(
        "explain laons",
        expect![[r#"
        error[no-such-topic]: there is no service `laons`
        help: did you mean `loans`?
    "#]],
    );
}

#[test]
fn a_bare_path_or_a_part_of_a_name_is_enough() {
    let sandbox = Sandbox::example();
    let headline = |question: &str| {
        let ran = sandbox.run(&format!("explain {question}"));
        format!("{}{}", ran.stdout, ran.stderr).lines().next().unwrap().to_owned()
    };
    for question in
        ["/loans/5", "GET /loans/{x}", "loan /loans/5", "oan get http://gateway/loans/5"]
    {
        assert_eq!(headline(question), "loans GET /loans/{id} is covered", "{question}");
    }
    assert!(headline("memb").starts_with("members has a coverage of"));
    assert_eq!(headline("a"), "error[no-such-topic]: several services have `a` in their names");
    assert_eq!(headline("/absent"), "error[no-such-topic]: there is no endpoint `/absent`");
}
