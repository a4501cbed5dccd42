//! What Surefire and Failsafe write into a suite's properties.

use std::path::PathBuf;

use input::xml::Node;
use jiff::{civil::DateTime, tz::TimeZone};
use model::TimeRange;

use super::length;
use crate::formats::xml::{attribute, children};

/// The folder of the module that ran the suite.
pub(super) fn module(suite: Node<'_, '_>) -> Option<PathBuf> {
    property(suite, "basedir").map(|folder| folder.replace('\\', "/").into())
}

/// From the plugin's launch, for as long as this suite took. The plugin passes each JVM that time,
/// in the local zone, as `2026-03-02T10-00-00_123-jvmRun1`.
pub(super) fn launch(suite: Node<'_, '_>) -> Option<TimeRange> {
    let mut words = property(suite, "sun.java.command")?.split(' ');
    let (stamp, _) = words.rfind(|word| word.contains("-jvmRun"))?.split_once('_')?;
    let local = DateTime::strptime("%Y-%m-%dT%H-%M-%S", stamp).ok()?;
    let start: model::Time = TimeZone::UTC.to_timestamp(local).ok()?.into();
    Some(TimeRange { start, end: start.plus(length(suite).unwrap_or_default()) })
}

fn property<'a>(suite: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let mut properties = children(children(suite, "properties").next()?, "property");
    attribute(properties.find(|property| property.attribute("name") == Some(name))?, "value")
}
