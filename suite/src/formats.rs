//! Tells a file's format by its content.
//!
//! A file is parsed as XML, JSON or a table, and goes to the format whose marks it has.

mod allure;
mod csv;
mod ctrf;
mod cucumber_json;
mod cucumber_messages;
mod json;
mod junit;
mod newman;
mod open_test;
mod playwright;
mod record;
mod testng;
mod values;
mod xml;

use roxmltree::Node;

use self::values::Values;
use crate::{
    files::File,
    report::{Placed, Report},
    time::Clock,
};

/// The formats, for messages.
pub(crate) const KNOWN: &str = "JUnit XML, Open Test Reporting, TestNG, Allure, Cucumber, \
    Playwright, Newman and CTRF reports, and CSV or JSON with `test`, `start` and `end`";

/// Of two formats that time a test equally well, the earlier here is believed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Records,
    OpenTest,
    Playwright,
    CucumberMessages,
    Allure,
    CucumberJson,
    Newman,
    TestNg,
    Junit,
    /// Surefire's folder holds these copies of TestNG's tests beside its own JUnit XML.
    TestNgJunit,
    Ctrf,
}

type ReadXml = fn(Node<'_, '_>, &File, &mut Clock<'_>) -> Result<Report, Placed>;
type ReadJson = fn(&Values<'_>, &mut Clock<'_>) -> Result<Report, Placed>;

/// Each JSON format, with sets of keys of which its first object has one.
const JSON: &[(Format, &[&[&str]], ReadJson)] = &[
    (Format::Allure, allure::MARKS, allure::read),
    (Format::Playwright, playwright::MARKS, playwright::read),
    (Format::Newman, newman::MARKS, newman::read),
    (Format::Ctrf, ctrf::MARKS, ctrf::read),
    (Format::CucumberJson, cucumber_json::MARKS, cucumber_json::read),
    (Format::CucumberMessages, cucumber_messages::MARKS, cucumber_messages::read),
];

/// `None` for a file of no known format.
type Outcome = Result<Option<(Format, Report)>, Placed>;

pub(crate) fn read(file: &File, clock: &mut Clock<'_>) -> Outcome {
    let report = match file.text.trim_start().chars().next() {
        Some('<') => read_xml(file, clock)?,
        Some('{' | '[') => read_json(file, clock)?,
        _ => None,
    };
    match report {
        // A table's title may begin with any character.
        None => Ok(csv::read(file, clock)?.map(|report| (Format::Records, report))),
        known => Ok(known),
    }
}

fn read_xml(file: &File, clock: &mut Clock<'_>) -> Outcome {
    let is_open_test = || file.text.contains("opentest4j.org");
    let (format, read): (_, ReadXml) = match xml::root_name(&file.text) {
        Some("testsuite" | "testsuites") if junit::is_from_testng(&file.text) => {
            (Format::TestNgJunit, junit::read)
        }
        Some("testsuite" | "testsuites") => (Format::Junit, junit::read),
        Some("testng-results") => (Format::TestNg, testng::read),
        Some("events" | "execution") if is_open_test() => (Format::OpenTest, open_test::read),
        _ => return Ok(None),
    };
    Ok(Some((format, xml::with_root(file, |root| read(root, file, clock))?)))
}

fn read_json(file: &File, clock: &mut Clock<'_>) -> Outcome {
    let keys = values::first_keys(&file.text);
    let has_all = |marks: &&[&str]| marks.iter().all(|mark| keys.iter().any(|key| key == mark));
    let marked = JSON.iter().find(|(_, marks, _)| marks.iter().any(has_all));
    let values = match Values::parse(file) {
        Ok(values) => values,
        Err(fault) if marked.is_some() || json::resembles(&file.text) => return Err(fault),
        Err(_) => return Ok(None),
    };
    let report = match marked {
        Some((format, _, read)) => Some((*format, read(&values, clock)?)),
        None => json::read(&values, clock)?.map(|report| (Format::Records, report)),
    };
    Ok(report.map(|(format, report)| (format, Report { torn_at: values.torn_at, ..report })))
}
