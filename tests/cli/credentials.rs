//! A URL's password or token reaches no message and no report, wherever the URL is given.

use std::{
    io::{BufRead, BufReader, Write},
    net::{SocketAddr, TcpListener},
    thread,
};

use crate::sandbox::Sandbox;

const SECRET: &str = "hunter2";

/// Serves an OpenAPI document at `/api`, and elsewhere repeats the request in a 404.
fn tactless_server() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let (status, body) = if request[0].starts_with("GET /api?") {
                let paths = format!("{{/a: {{get: {{}}}}, /b: {{$ref: 'b.yml?key={SECRET}'}}}}");
                (200, format!("openapi: 3.0.0\npaths: {paths}"))
            } else {
                (404, request.join(" "))
            };
            let head = format!("connection: close\r\ncontent-length: {}", body.len());
            let _ = write!(stream, "HTTP/1.1 {status} X\r\n{head}\r\n\r\n{body}");
        }
    });
    address
}

#[track_caller]
fn keeps_the_secret(sandbox: &Sandbox, line: &str, status: i32) -> String {
    let ran = sandbox.run(line);
    let said = ran.stdout + &ran.stderr;
    assert!(ran.status == status && !said.contains(SECRET), "{line}: {}\n{said}", ran.status);
    said
}

#[test]
fn no_error_repeats_them() {
    let (sandbox, host) = (Sandbox::example(), tactless_server());
    for url in [
        format!("http://me:{SECRET}@{host}/x"),
        format!("http://{SECRET}@{host}/x"),
        format!("http://{host}/x?key={SECRET}"),
        format!("http://{host}/x?user=me@corp&key={SECRET}"),
        format!("me:{SECRET}@{host}"),
    ] {
        for start in [
            "",
            "scan ",
            "report ",
            "report --inventory ",
            "report --tests ",
            "report --margin ",
            "report --config ",
            "collect --out o --listen ",
            "faults proxy --upstream loans=0=",
        ] {
            keeps_the_secret(&sandbox, &format!("{start}{url}"), 2);
        }
        sandbox.write("slip.toml", format!("traces = '{url}'"));
        keeps_the_secret(&sandbox, "report --config slip.toml", 2);
    }
    let said = keeps_the_secret(&sandbox, &format!("report --traces http://me:{SECRET}@{host}"), 2);
    assert!(said.contains(&format!("http://{host}")), "{said}");
    let forward = format!("collect --out o --listen 127.0.0.1:0 --forward me:{SECRET}@{host}");
    keeps_the_secret(&sandbox, &forward, 2);
}

#[test]
fn no_report_holds_them() {
    let (sandbox, host) = (Sandbox::example(), tactless_server());
    let call =
        format!(r#"rest.getForObject("http://me:{SECRET}@loans/none?key={SECRET}", A.class)"#);
    let class = format!("@Service class D {{ RestTemplate rest; void f() {{ {call}; }} }}");
    sandbox.write("services/members/src/main/java/D.java", class);
    let inventory = format!("--inventory extra=http://me:{SECRET}@{host}/api?key={SECRET}");
    for line in ["scan -o json", "report -o json", "report -o html", "report --full"] {
        let said = keeps_the_secret(&sandbox, &format!("{line} {inventory}"), 0);
        assert!(said.contains("b.yml") && said.contains("loans/none"), "{line}: {said}");
    }
}
