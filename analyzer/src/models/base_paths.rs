//! The settings by which an application is served below a proxy's prefix.
//!
//! Such a setting is empty by default, but its value often comes through a configuration library
//! that cannot be followed. Every route of the service would then be unresolved. So an unknown
//! setting with one of the usual names is taken as empty, and a notice says so.

use model::{Slug, Warning};

use super::reading::Reader;
use crate::eval::{Part, Text, Value};

/// The names, in lower case and without underscores.
const NAMES: [&str; 11] = [
    "applicationroot",
    "basepath",
    "baseurl",
    "contextpath",
    "rootpath",
    "scriptname",
    "subpath",
    "suburl",
    "urlbase",
    "urlprefix",
    "webroot",
];

fn is_base_path(name: &str) -> bool {
    let letters = name.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase());
    NAMES.iter().any(|known| letters.clone().eq(known.bytes()))
}

impl Reader<'_> {
    /// The value of a member such as `base_path`, where evaluation knows nothing better.
    pub(crate) fn base_path(&mut self, owner: &Value, name: &str) -> Option<Value> {
        is_base_path(name).then_some(())?;
        let field = match owner {
            Value::Library(_) => self.find_member(owner, name).unwrap_or_default(),
            _ => self.find_member(owner, name)?,
        };
        let is_unknown = |value: &Value| match value {
            Value::Text(text) => text.known().is_none(),
            other => matches!(other, Value::Unknown | Value::Library(_)),
        };
        let is_empty = |value: &Value| match value {
            Value::Text(text) => text.parts().is_empty(),
            other => matches!(other, Value::Unset { .. }),
        };
        let field = self.force(&field);
        let mut values = field.alternatives().iter();
        let is_open = values.clone().any(is_unknown)
            && values.all(|value| is_unknown(value) || is_empty(value));
        is_open.then(|| self.assume_empty(name))
    }

    /// The value of a base path that is taken as empty.
    pub(crate) fn assume_empty(&mut self, setting: &str) -> Value {
        self.host.assumed_empty.insert(setting.to_owned());
        Value::Unset { name: setting.into(), is_empty: true }
    }

    /// Gives a notice for each of those settings that is a part of some paths.
    pub(super) fn note_assumed_base_paths(&mut self, service: &str, paths: &[&Text]) {
        for setting in std::mem::take(&mut self.host.assumed_empty) {
            let part = Part::Unset(setting.clone());
            if paths.iter().any(|path| path.parts().contains(&part)) {
                self.host.inventory.notices.push(Warning::new(
                    Slug::BasePathAssumed,
                    format!("routes of {service} lie below the setting `{setting}`, which is taken as empty"),
                    format!("if the tested service sets it, write under [services.{service:?}]: base_path = \"/PREFIX\""),
                ));
            }
        }
    }
}
