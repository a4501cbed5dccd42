//! Access logs on the command line and in the config.

use serde_json::Value;

use crate::sandbox::{Sandbox, ratio};

const INVENTORY: &str = r#"{"schema": 1, "endpoints": [
    {"service": "orders", "method": "GET", "path": "/orders/{id}"},
    {"service": "orders", "method": "POST", "path": "/orders"}]}"#;

fn line(second: u8, request: &str) -> String {
    format!("::1 - - [02/Mar/2020:10:00:{second:02} +0000] \"{request} HTTP/1.1\" 200 -\n")
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("inventory.json", INVENTORY).write("logs/access.log", line(2, "GET /orders/7"));
    sandbox.write("tests.csv", "test,start,end\nt,2020-03-02T10:00:00Z,2020-03-02T10:00:09Z\n");
    sandbox
}

fn report(sandbox: &Sandbox, options: &str) -> Value {
    sandbox.json(&format!("report --inventory inventory.json --tests tests.csv {options}"))
}

#[test]
fn a_log_comes_with_the_files_that_it_was_rotated_to_and_each_only_once() {
    let sandbox = sandbox();
    sandbox.write("logs/access.log.1", line(1, "POST /orders").repeat(2));
    for traces in ["orders=logs/access.log", "orders=logs/access.log*", "orders=logs orders=logs"] {
        let coverage = report(&sandbox, &format!("--strict --traces {traces}"));
        assert_eq!(
            (ratio(&coverage["suite"]), &coverage["spans"]["hits"]),
            ("2/2".into(), &3.into())
        );
    }
}

#[test]
fn the_configs_path_is_relative_to_it_and_a_name_may_hold_an_equals_sign() {
    let sandbox = sandbox();
    sandbox.write("logs/spancov.toml", "[traces]\npaths = ['orders=access.log']");
    assert_eq!(ratio(&report(&sandbox, "--config logs/spancov.toml")["suite"]), "1/2");
    sandbox.write(
        "day=2/spans.csv",
        "span_id,service,kind,name,start\n1,orders,server,POST /orders,1583143201\n",
    );
    assert_eq!(ratio(&report(&sandbox, "--traces day=*/spans.csv")["suite"]), "1/2");
}

#[test]
fn secrets_in_paths_and_queries_reach_no_output() {
    let secret = "9f8e7d6c5b4a39281706f5e4d3c2b1a0";
    let requests = ["/orders/{}", "/orders/7?key={}", "/reset/{}", "/login;jsessionid={}"];
    let log = requests.map(|path| line(1, &format!("GET {}", path.replace("{}", secret))));
    let sandbox = sandbox();
    let coverage = report(sandbox.write("logs/access.log", log.concat()), "--traces orders=logs");
    assert_eq!(coverage["spans"]["read"], 4);
    assert!(!coverage.to_string().contains(secret));
}
