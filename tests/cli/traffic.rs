//! The options for other people's traffic.

use crate::sandbox::{Sandbox, ratio};

#[test]
fn a_filter_keeps_the_traces_that_have_an_attribute() {
    let sandbox = Sandbox::example();
    assert_eq!(ratio(&sandbox.json("report --where url.path=/members/12")["suite"]), "1/6");
    let ran = sandbox.run("report --where deployment.environment=staging");
    assert!(ran.status == 2 && ran.stderr.contains("error[all-set-aside]"), "{}", ran.stderr);
}

#[test]
fn an_idle_period_takes_its_kind_of_traffic_out_of_the_tests() {
    let sandbox = Sandbox::example();
    // Both tests of the example ask for a loan. Here the first one's time passes for idle.
    sandbox.write("tests.csv", "test,start,end\nborrow,2026-05-11T09:02:00Z,2026-05-11T09:02:25Z");
    let coverage = sandbox.json("report --baseline 2026-05-11T09:00:00Z..2026-05-11T09:01:00Z");
    assert_eq!(ratio(&coverage["suite"]), "2/6");
    assert_eq!(coverage["spans"]["set_aside"]["background"], 2);

    let ran = sandbox.run("report --baseline 2026-05-11T09:00:00Z..2026-05-11T09:03:00Z");
    assert!(
        ran.status == 2 && ran.stderr.contains("tests ran during the baseline"),
        "{}",
        ran.stderr
    );
}
