//! JUnit XML: a suite for each service, and a case for each endpoint that fails if it is not covered.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use model::{Coverage, Endpoint};

use crate::words::xml;

enum Verdict<'a> {
    Covered,
    NotCovered,
    Excluded(&'a str),
}

pub(crate) fn write(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let counted = coverage.endpoints.iter().map(|one| {
        (&one.endpoint, if one.covered { Verdict::Covered } else { Verdict::NotCovered })
    });
    let excluded =
        coverage.excluded.iter().map(|one| (&one.endpoint, Verdict::Excluded(&one.reason)));
    let mut services = BTreeMap::<_, Vec<(&Endpoint, Verdict<'_>)>>::new();
    for (endpoint, verdict) in counted.chain(excluded) {
        services.entry(&endpoint.service).or_default().push((endpoint, verdict));
    }
    let (tests, failures) = (
        coverage.endpoints.len() + coverage.excluded.len(),
        coverage.suite.total - coverage.suite.covered,
    );
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuites name="endpoint coverage" tests="{tests}" failures="{failures}" errors="0">"#
    )?;
    for (service, cases) in services {
        let (service, tests) = (xml(service), cases.len());
        let failures =
            cases.iter().filter(|(_, verdict)| matches!(verdict, Verdict::NotCovered)).count();
        let skipped =
            cases.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Excluded(_))).count();
        writeln!(
            out,
            r#"  <testsuite name="{service}" tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}" time="0">"#
        )?;
        for (Endpoint { method, path, file, line, .. }, verdict) in cases {
            write!(
                out,
                r#"    <testcase classname="{service}" name="{method} {}" time="0""#,
                xml(path.as_str())
            )?;
            match verdict {
                Verdict::Covered => writeln!(out, "/>")?,
                Verdict::NotCovered => {
                    let place = xml(crate::sheet::Field::place(file.as_deref(), *line).text());
                    writeln!(
                        out,
                        r#"><failure type="not-covered" message="No test covers this endpoint">{place}</failure></testcase>"#
                    )?;
                }
                Verdict::Excluded(reason) => {
                    writeln!(out, r#"><skipped message="{}"/></testcase>"#, xml(reason))?;
                }
            }
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}
