//! Open Test Reporting, as events or as a hierarchy.

use std::collections::{HashMap, HashSet};

use input::xml::Node;
use jiff::SignedDuration;
use model::{Selector, TestStatus, TimeRange};

use super::xml::{at, attribute, children};
use crate::{
    Fault,
    files::File,
    name::{self, Name},
    report::{Attempt, Origin, Placed, Report, status_of},
    time::Clock,
};

/// A test or a container.
struct Item<'a, 'input> {
    node: Node<'a, 'input>,
    parent: Option<Node<'a, 'input>>,
    window: TimeRange,
    result: Option<Node<'a, 'input>>,
}

pub(super) fn read(
    root: Node<'_, '_>,
    file: &File,
    clock: &mut Clock<'_>,
) -> Result<Report, Placed> {
    let items = if root.has_tag_name("events") { events(root, clock)? } else { tree(root, clock)? };
    let parents: HashSet<_> = items.iter().filter_map(|item| Some(item.parent?.id())).collect();
    let mut report = Report::default();
    for item in &items {
        let is_test = match item.metadata("type") {
            Some(kind) => kind.ends_with("TEST"),
            None => !parents.contains(&item.node.id()),
        };
        if is_test {
            let status = item.result.and_then(|result| attribute(result, "status"));
            let status = status.map_or(TestStatus::Unknown, status_of);
            let attempt = Attempt::new(item.name(), status, Some(item.window));
            let selector = item.method().map(|(class, method)| Selector::method(class, method));
            let key = item.metadata("uniqueId").or(attribute(item.node, "id")).map(str::to_owned);
            let origin = Origin { module: Some(file.module()), key, ..Origin::default() };
            report.attempts.push(Attempt { origin, selector, ..attempt.map_err(at(item.node))? });
        } else if item.parent.is_some() {
            report.setups.push(item.window);
        }
    }
    Ok(report)
}

/// Events may come in any order. What never finished lasts until the last of them.
fn events<'a, 'input>(
    root: Node<'a, 'input>,
    clock: &mut Clock<'_>,
) -> Result<Vec<Item<'a, 'input>>, Placed> {
    let mut timed = |name| {
        let event = |node| {
            let time = attribute(node, "time").ok_or(Fault::Missing("time"));
            let time = time.and_then(|time| clock.read("time", time)).map_err(at(node))?;
            Ok((attribute(node, "id"), (node, time)))
        };
        children(root, name).map(event).collect::<Result<Vec<_>, Placed>>()
    };
    let (started, finished) = (timed("started")?, timed("finished")?);
    let last = started.iter().chain(&finished).map(|(_, (_, time))| *time).max();
    let starts: HashMap<_, _> = started.iter().copied().collect();
    let ends: HashMap<_, _> = finished.into_iter().collect();
    let items = started.into_iter().map(|(id, (node, start))| {
        let end = ends.get(&id);
        Item {
            node,
            parent: attribute(node, "parentId").and_then(|id| Some(starts.get(&Some(id))?.0)),
            window: TimeRange { start, end: end.map(|end| end.1).or(last).unwrap_or(start) },
            result: end.and_then(|end| children(end.0, "result").next()),
        }
    });
    Ok(items.collect())
}

fn tree<'a, 'input>(
    root: Node<'a, 'input>,
    clock: &mut Clock<'_>,
) -> Result<Vec<Item<'a, 'input>>, Placed> {
    let is_item = |node: &Node<'_, '_>| node.has_tag_name("root") || node.has_tag_name("child");
    let mut item = |node: Node<'a, 'input>| {
        let start =
            clock.read("start", attribute(node, "start").ok_or(Fault::Missing("start"))?)?;
        let written = attribute(node, "duration").unwrap_or("PT0S");
        let length =
            written.parse::<SignedDuration>().ok().and_then(|length| length.try_into().ok());
        let end = start.plus(length.ok_or_else(|| Fault::Duration(written.to_owned()))?);
        let (parent, result) = (node.parent().filter(is_item), children(node, "result").next());
        Ok(Item { node, parent, window: TimeRange { start, end }, result })
    };
    root.descendants().filter(is_item).map(|node| item(node).map_err(at(node))).collect()
}

impl Item<'_, '_> {
    fn metadata(&self, name: &'static str) -> Option<&str> {
        children(children(self.node, "metadata").next()?, name).next()?.text().map(str::trim)
    }

    /// The class and the method in which it is written.
    fn method(&self) -> Option<(&str, &str)> {
        let source = children(children(self.node, "sources").next()?, "methodSource").next()?;
        attribute(source, "className").zip(attribute(source, "methodName"))
    }

    fn name(&self) -> Name {
        let method = || {
            let (class, method) = self.method()?;
            let row = self.metadata("uniqueId").map(name::invocation).unwrap_or_default();
            Some(Name::within(class, &format!("{method}{row}")))
        };
        method().unwrap_or_else(|| {
            let group = self.parent.and_then(|parent| attribute(parent, "name"));
            Name::within(group.unwrap_or_default(), attribute(self.node, "name").unwrap_or("?"))
        })
    }
}
