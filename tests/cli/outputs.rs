//! `-o`, and the standard streams.

use expect_test::expect;

use crate::sandbox::Sandbox;

#[test]
fn several_formats_go_to_their_files_and_text_to_the_screen() {
    let sandbox = Sandbox::example();
    let mut command = sandbox.command("report -o out/graph.dot -o badge=out/b.svg -o out/r.txt");
    let output = command.env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(output.stdout.contains(&0x1b), "colour was forced");
    assert!(sandbox.read("out/graph.dot").contains("digraph"));
    assert!(sandbox.read("out/b.svg").contains("<svg"));
    assert_eq!(sandbox.read("out/r.txt"), sandbox.run("report").stdout);
    assert!(!sandbox.read("out/r.txt").contains('\x1b'));
    assert_eq!(std::fs::read_dir(sandbox.path("out")).unwrap().count(), 3);
}

#[test]
fn text_keeps_to_the_terminal_s_width_and_a_file_does_not() {
    let sandbox = Sandbox::example();
    let output = sandbox.command("report -o r.txt").env("COLUMNS", "60").output().unwrap();
    let widest = |text: &str| text.lines().map(|line| line.chars().count()).max().unwrap();
    assert!(widest(&String::from_utf8(output.stdout).unwrap()) <= 60);
    assert!(widest(&sandbox.read("r.txt")) > 60);
}

#[test]
fn a_gap_names_the_script_that_requests_it_in_a_report_and_a_merge() {
    let sandbox = Sandbox::example();
    sandbox.write("services/web/index.html", r#"<script src="join.js"></script>"#);
    sandbox
        .write("services/web/join.js", r#"fetch("http://members/members", { method: "POST" });"#);
    for line in ["report -o all.json", "merge all.json"] {
        let text = sandbox.run(line).stdout;
        let (_, gaps) = text.split_once("a browser test can reach these (1)\n").expect(&text);
        let gap = gaps.lines().next().unwrap();
        assert!(gap.contains("POST /members") && gap.contains("web/join.js:1"), "{text}");
    }
}

#[test]
fn each_service_with_endpoints_gets_a_badge() {
    let sandbox = Sandbox::example();
    sandbox.run("report -o badges=out");
    assert!(
        sandbox.read("out/loans.svg").contains("100.0%")
            && sandbox.read("out/members.svg").contains("50.0%")
    );
    assert!(!sandbox.path("out/gateway.svg").exists());
}

#[test]
fn standard_output_takes_one_format() {
    Sandbox::example().refuses(
        "report -o json -o dot",
        expect![[r"
            error[bad-output]: standard output takes one format, not both json and dot
            help: send one to a file: -o dot=FILE
        "]],
    );
}

#[test]
fn a_misspelt_format_is_not_taken_for_a_file() {
    let sandbox = Sandbox::example();
    let ran = sandbox.run("report -o jsno=a.json");
    assert!(ran.status == 2 && ran.stderr.contains("`jsno` is neither a format"), "{}", ran.stderr);
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_gate() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::example();
    let run = |line| sandbox.command(line).stdout(writer.try_clone().unwrap()).output().unwrap();
    let quiet = run("report");
    assert_eq!((quiet.status.code(), quiet.stderr.len()), (Some(0), 0));
    assert_eq!(run("report --fail-under 90").status.code(), Some(1));
}

#[test]
fn a_saved_coverage_renders_as_the_measurement_did() {
    let sandbox = Sandbox::example();
    let measured = sandbox.run("report -o saved.json");
    assert_eq!(sandbox.run("render saved.json").stdout, measured.stdout);
    assert_eq!(sandbox.run("render saved.json -o json").stdout, sandbox.read("saved.json"));
}

#[test]
fn a_link_template_is_checked_before_the_work_and_not_repeated() {
    Sandbox::example().refuses(
        "report -o r.html --trace-url https://ci:hunter2@jaeger.example/{trace}",
        expect![[r"
            error[bad-link-template]: --trace-url holds a user or a password, which every reader of the report would get
            help: write it like --trace-url 'http://localhost:16686/trace/{trace}'
        "]],
    );
}
