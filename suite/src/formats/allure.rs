//! Allure's results folder: a file for each attempt, and containers that hold the fixtures.

use std::path::Path;

use model::{Selector, TimeRange};
use serde::Deserialize;

use super::values::{Instant, Values};
use crate::{
    Fault,
    name::{self, Name},
    pytest_nodes::PytestNodes,
    report::{Attempt, Origin, Placed, Report, status_of},
    time::Clock,
};

pub(super) const MARKS: &[&[&str]] = &[
    &["uuid", "historyId"],
    &["uuid", "fullName", "status"],
    &["uuid", "name", "status", "start", "stop"],
    &["statusDetails", "stage"],
    &["uuid", "children", "start", "stop"],
    &["uuid", "befores"],
    &["uuid", "afters"],
];

/// A result, a container or a fixture.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item {
    name: Option<String>,
    full_name: Option<String>,
    history_id: Option<String>,
    status: Option<String>,
    start: Option<Instant>,
    stop: Option<Instant>,
    labels: Option<Vec<Label>>,
    children: Option<Vec<String>>,
    befores: Option<Vec<Item>>,
    afters: Option<Vec<Item>>,
}

#[derive(Deserialize)]
struct Label {
    name: Option<String>,
    value: Option<serde_json::Value>,
}

pub(super) fn read(values: &Values<'_>, clock: &mut Clock<'_>) -> Result<Report, Placed> {
    let mut report = Report::default();
    values.each(|item: Item| {
        if item.children.is_some() || item.befores.is_some() || item.afters.is_some() {
            for fixture in item.befores.iter().chain(&item.afters).flatten() {
                report.setups.extend(fixture.window(clock)?);
            }
            return Ok(());
        }
        let status = item.status.as_deref().map(status_of).unwrap_or_default();
        let window = Attempt::excusing(status, item.window(clock))?;
        let attempt = Attempt::new(item.name()?, status, window)?;
        let selector = item.selector(&attempt.name, &values.file.canonical);
        let module = Some(values.file.module());
        let origin = Origin { module, key: item.history_id, ..Origin::default() };
        report.attempts.push(Attempt { origin, selector, ..attempt });
        Ok(())
    })?;
    Ok(report)
}

impl Item {
    fn window(&self, clock: &mut Clock<'_>) -> Result<Option<TimeRange>, Fault> {
        let (Some(start), Some(stop)) = (&self.start, &self.stop) else { return Ok(None) };
        Ok(Some(TimeRange { start: start.read("start", clock)?, end: stop.read("stop", clock)? }))
    }

    fn label(&self, name: &str) -> Option<&str> {
        let mut labels = self.labels.iter().flatten();
        labels.find(|label| label.name.as_deref() == Some(name))?.value.as_ref()?.as_str()
    }

    fn selector(&self, name: &Name, report: &Path) -> Option<Selector> {
        match self.label("framework")?.to_lowercase().as_str() {
            "pytest" => PytestNodes::near(report).selector(&name.group, &name.title),
            "playwright" => name.in_playwright(),
            framework if framework.starts_with("cucumber") => {
                Some(Selector::scenario(self.name.as_ref()?, None))
            }
            "junit-platform" | "junit4" | "testng" => {
                Some(Selector::method(self.label("testClass")?, self.label("testMethod")?))
            }
            _ => None,
        }
    }

    fn name(&self) -> Result<Name, Fault> {
        let full = self.full_name.as_ref().or(self.name.as_ref()).ok_or(Fault::Missing("name"))?;
        let title = self.name.as_deref().unwrap_or(full);
        let framework = self.label("framework").unwrap_or_default();
        Ok(match full.split_once('#') {
            // The title holds the parameters, unless the test set a title of its own.
            Some((class, function)) if framework == "pytest" => {
                let has_parameters = title.strip_prefix(function).is_some_and(|p| p.ends_with(']'));
                Name::within(class, if has_parameters { title } else { function })
            }
            _ if framework.starts_with("cucumber") => {
                Name::within(self.label("feature").unwrap_or_default(), title)
            }
            _ if framework.eq_ignore_ascii_case("playwright") => {
                let file = full.split(['#', ':']).next().unwrap_or(full);
                let describes = self.label("subSuite").into_iter().flat_map(|all| all.split(" > "));
                Name::in_file(file, &describes.chain([title]).collect::<Vec<_>>().join(" › "))
            }
            Some(_) => Name { title: title.to_owned(), ..Name::whole(full) },
            None => {
                let row = self.label("junit.platform.uniqueid").map(name::invocation);
                Name::whole(&format!("{full}{}", row.unwrap_or_default()))
            }
        })
    }
}
