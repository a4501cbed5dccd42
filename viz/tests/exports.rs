//! The formats for dashboards: their figures, and that users' text stays text in them.

use expect_test::expect;
use model::Coverage;
use serde_json::json;
use viz::{Format, Options, Subject};

const HOSTILE: &str = "=a<b>&\"`|\\\n@c";

/// Two endpoints share a mapping, and one of them is covered. A third is excluded.
fn drawn(format: Format) -> String {
    let endpoint = |path, hits| json!({ "service": HOSTILE, "method": "GET", "path": path, "file": "a/<B>.java", "line": 7, "hits": hits, "covered": hits > 0 });
    let coverage: Coverage = serde_json::from_value(json!({
        "schema": 1,
        "count": "handled",
        "suite": { "covered": 1, "total": 2 },
        "services": [{ "name": HOSTILE, "covered": 1, "total": 2 }],
        "tests": [],
        "endpoints": [endpoint("/a", 3), endpoint("/b;=1", 0)],
        "excluded": [{ "service": "s", "method": "PUT", "path": "/c", "reason": HOSTILE }],
        "warnings": [{ "code": "w", "message": "```\n# heading" }],
    }))
    .unwrap();
    let mut out = Vec::new();
    let options = Options { source_root: Some("back/".into()), ..Options::default() };
    viz::render(Subject::Coverage(&coverage), format, &options, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn a_spreadsheet_finds_no_formula() {
    expect![[r#"
        service,method,path,state,hits,errors,tests,file,line,handler,flag,notes,caveats,kind,from_ui
        "'=a<b>&""`|\\n@c",GET,/a,covered,3,0,0,a/<B>.java,7,,,,The figure may be too high or too low.,http,
        "'=a<b>&""`|\\n@c",GET,/b;'=1,uncovered,0,0,0,a/<B>.java,7,,,,The figure may be too high or too low.,http,
        s,PUT,/c,excluded,,,,,,,,"'=a<b>&""`|\\n@c",The figure may be too high or too low.,http,
    "#]]
    .assert_eq(&drawn(Format::Csv));
}

#[test]
fn markdown_keeps_names_in_code() {
    expect![[r###"
        ## Endpoint coverage: 50.0% (1/2) may be too high or too low

        ````text
        warning[w]: ```
          # heading
        ````

        ### Services

        | Service | Covered | Coverage |
        | --- | ---: | ---: |
        | `` =a<b>&"`\|\\n@c `` | 1/2 | 50.0% |

        <details><summary>Not covered (1)</summary>

        | Service | Endpoint | Source |
        | --- | --- | --- |
        | `` =a<b>&"`\|\\n@c `` | `GET /b;=1` | `a/<B>.java:7` |

        </details>

        <details><summary>Excluded from the total (1)</summary>

        | Endpoint | Reason |
        | --- | --- |
        | `s PUT /c` | `` =a<b>&"`\|\\n@c `` |

        </details>
    "###]]
    .assert_eq(&drawn(Format::Markdown));
}

#[test]
fn junit_fails_what_is_uncovered_and_skips_what_is_excluded() {
    expect![[r#"
        <?xml version="1.0" encoding="UTF-8"?>
        <testsuites name="endpoint coverage, may be too high or too low" tests="4" failures="1" errors="0">
          <testsuite name="(caveats)" tests="1" failures="0" errors="0" skipped="1" time="0">
            <testcase classname="(caveats)" name="w: the figure may be too high or too low" time="0"><skipped message="```\n# heading"/></testcase>
          </testsuite>
          <testsuite name="=a&lt;b&gt;&amp;&quot;`|\\n@c" tests="2" failures="1" errors="0" skipped="0" time="0">
            <testcase classname="=a&lt;b&gt;&amp;&quot;`|\\n@c" name="GET /a" time="0"/>
            <testcase classname="=a&lt;b&gt;&amp;&quot;`|\\n@c" name="GET /b;=1" time="0"><failure type="not-covered" message="No test covers this endpoint">a/&lt;B&gt;.java:7</failure></testcase>
          </testsuite>
          <testsuite name="s" tests="1" failures="0" errors="0" skipped="1" time="0">
            <testcase classname="s" name="PUT /c" time="0"><skipped message="=a&lt;b&gt;&amp;&quot;`|\\n@c"/></testcase>
          </testsuite>
        </testsuites>
    "#]].assert_eq(&drawn(Format::Junit));
}

#[test]
fn endpoints_that_share_a_line_are_its_branches() {
    expect![[r#"
        <?xml version="1.0" encoding="UTF-8"?>
        <!-- The figure may be too high or too low -->
        <coverage line-rate="1" branch-rate="0.5" complexity="0" lines-covered="1" lines-valid="1" branches-covered="1" branches-valid="2" version="spancov" timestamp="0">
          <sources><source>.</source></sources>
          <packages>
            <package name="back.a" line-rate="1" branch-rate="0.5" complexity="0"><classes>
              <class name="&lt;B&gt;" filename="back/a/&lt;B&gt;.java" line-rate="1" branch-rate="0.5" complexity="0"><methods/><lines>
                <line number="7" hits="3" branch="true" condition-coverage="50% (1/2)"/>
              </lines></class>
            </classes></package>
          </packages>
        </coverage>
    "#]].assert_eq(&drawn(Format::Cobertura));
    expect![[r#"
        <?xml version="1.0" encoding="UTF-8"?>
        <!-- The figure may be too high or too low -->
        <coverage version="1">
          <file path="back/a/&lt;B&gt;.java">
            <lineToCover lineNumber="7" covered="true" branchesToCover="2" coveredBranches="1"/>
          </file>
        </coverage>
    "#]]
    .assert_eq(&drawn(Format::Sonar));
}

#[test]
fn prometheus_escapes_labels() {
    expect![[r##"
        # HELP spancov_covered Covered items of the whole system.
        # TYPE spancov_covered gauge
        spancov_covered{metric="endpoints"} 1
        # HELP spancov_coverable All items of the whole system.
        # TYPE spancov_coverable gauge
        spancov_coverable{metric="endpoints"} 2
        # HELP spancov_coverage_ratio The covered share of the items of the whole system.
        # TYPE spancov_coverage_ratio gauge
        spancov_coverage_ratio{metric="endpoints"} 0.5
        # HELP spancov_service_covered Covered endpoints of a service.
        # TYPE spancov_service_covered gauge
        spancov_service_covered{service="=a<b>&\"`|\\\n@c"} 1
        # HELP spancov_service_coverable All endpoints of a service.
        # TYPE spancov_service_coverable gauge
        spancov_service_coverable{service="=a<b>&\"`|\\\n@c"} 2
        # HELP spancov_service_coverage_ratio The covered share of the endpoints of a service.
        # TYPE spancov_service_coverage_ratio gauge
        spancov_service_coverage_ratio{service="=a<b>&\"`|\\\n@c"} 0.5
        # HELP spancov_warnings Warnings that put the figures in doubt.
        # TYPE spancov_warnings gauge
        spancov_warnings 1
        # HELP spancov_unresolved Unresolved items, which the total lacks.
        # TYPE spancov_unresolved gauge
        spancov_unresolved 0
        # HELP spancov_failed_tests Tests that failed.
        # TYPE spancov_failed_tests gauge
        spancov_failed_tests 0
        # HELP spancov_bias 1 if the figures may be off in this direction.
        # TYPE spancov_bias gauge
        spancov_bias{direction="high"} 1
        spancov_bias{direction="low"} 1
        # HELP spancov_mode_info How requests were counted.
        # TYPE spancov_mode_info gauge
        spancov_mode_info{count="handled",tagged_only="false",count_untagged="false"} 1
        # HELP spancov_flagged_endpoints Endpoints that can never run, or whose requests prove less than they seem to.
        # TYPE spancov_flagged_endpoints gauge
        spancov_flagged_endpoints{flag="turned-away"} 0
        spancov_flagged_endpoints{flag="denied-only"} 0
        spancov_flagged_endpoints{flag="error-only"} 0
        spancov_flagged_endpoints{flag="inferred"} 0
        spancov_flagged_endpoints{flag="untagged-only"} 0
        spancov_flagged_endpoints{flag="shadowed"} 0
    "##]]
    .assert_eq(&drawn(Format::Prometheus));
}

#[test]
fn shields_gets_the_fields_of_its_endpoint_badge() {
    let badge: serde_json::Value = serde_json::from_str(&drawn(Format::Shields)).unwrap();
    assert_eq!(
        badge,
        json!({ "schemaVersion": 1, "label": "endpoint coverage", "message": "50.0% in doubt", "color": "e4e4e4" })
    );
}
