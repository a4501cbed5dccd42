//! Tells a file's format by its content.
//!
//! A file is parsed as XML, JSON or a table, and goes to the format whose marks it has.

mod allure;
mod csv;
mod ctrf;
mod cucumber_json;
mod cucumber_messages;
mod go_test;
mod json;
mod junit;
mod mochawesome;
mod newman;
mod nunit;
mod open_test;
mod playwright;
mod record;
mod robot;
mod testng;
mod trx;
mod values;
mod xml;

use input::xml::Node;

use self::values::Values;
use crate::{
    files::File,
    report::{Placed, Report},
    time::Clock,
};

/// Of two formats that time a test equally well, the earlier here is believed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Records,
    OpenTest,
    Robot,
    Nunit,
    Trx,
    GoTest,
    Playwright,
    CucumberMessages,
    Allure,
    CucumberJson,
    Newman,
    Mochawesome,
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
    (Format::Mochawesome, mochawesome::MARKS, mochawesome::read),
    (Format::GoTest, go_test::MARKS, go_test::read),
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

/// Whether a long file that has this beginning may be of a known format.
pub(crate) fn may_be_report(beginning: &str) -> bool {
    let may_be_markup = match beginning.trim_start().chars().next() {
        Some('<') => xml::root_name(beginning).is_none() || xml_format(beginning).is_some(),
        Some('{' | '[') => {
            json_format(beginning).is_some()
                || json::resembles(beginning)
                || values::ends_within_first_item(beginning)
        }
        _ => false,
    };
    may_be_markup || csv::has_header(beginning)
}

fn xml_format(text: &str) -> Option<(Format, ReadXml)> {
    Some(match xml::root_name(text)? {
        "testsuite" | "testsuites" if junit::is_from_testng(text) => {
            (Format::TestNgJunit, junit::read)
        }
        "testsuite" | "testsuites" => (Format::Junit, junit::read),
        "testng-results" => (Format::TestNg, testng::read),
        "events" | "execution" if text.contains("opentest4j.org") => {
            (Format::OpenTest, open_test::read)
        }
        "TestRun" => (Format::Trx, trx::read),
        "test-run" => (Format::Nunit, nunit::read),
        "robot" => (Format::Robot, robot::read),
        _ => return None,
    })
}

fn read_xml(file: &File, clock: &mut Clock<'_>) -> Outcome {
    let Some((format, read)) = xml_format(&file.text) else { return Ok(None) };
    Ok(Some((format, xml::with_root(file, |root| read(root, file, clock))?)))
}

fn json_format(text: &str) -> Option<(Format, ReadJson)> {
    let keys = values::first_keys(text);
    let has_all = |marks: &&[&str]| marks.iter().all(|mark| keys.iter().any(|key| key == mark));
    let (format, _, read) = JSON.iter().find(|(_, marks, _)| marks.iter().any(has_all))?;
    Some((*format, *read))
}

fn read_json(file: &File, clock: &mut Clock<'_>) -> Outcome {
    let marked = json_format(&file.text);
    let values = match Values::parse(file) {
        Ok(values) => values,
        Err(fault) if marked.is_some() || json::resembles(&file.text) => return Err(fault),
        Err(_) => return Ok(None),
    };
    let report = match marked {
        Some((format, read)) => Some((format, read(&values, clock)?)),
        None => json::read(&values, clock)?.map(|report| (Format::Records, report)),
    };
    Ok(report.map(|(format, report)| (format, Report { torn_at: values.torn_at, ..report })))
}
