//! Looks at the calls and the classes of libraries, whose code is not read.

use crate::{
    code::Site,
    eval::{Arguments, Invocation, Value},
    models::Reader,
};

/// A call of something that a library has.
pub(super) struct LibraryCall<'c> {
    /// The callee's dotted name, such as `django.urls.path`.
    pub(super) path: String,
    pub(super) callee: &'c Value,
    pub(super) arguments: &'c Arguments,
    pub(super) site: Site,
}

impl<'c> LibraryCall<'c> {
    pub(super) fn of(reader: &mut Reader<'_>, call: &'c Invocation<'_>) -> Option<Self> {
        let path = reader.symbol(&call.callee)?.name.clone();
        Some(Self { path, callee: &call.callee, arguments: &call.arguments, site: call.site })
    }

    pub(super) fn package(&self) -> &str {
        self.path.split('.').next().unwrap_or_default()
    }

    pub(super) fn name(&self) -> &str {
        last_name(&self.path)
    }

    /// The argument with this name or at this position, which is null if there is none.
    pub(super) fn argument(&self, position: usize, name: &str) -> Value {
        argument(self.arguments, position, name)
    }
}

/// The argument with this name or at this position, which is null if there is none.
pub(super) fn argument(arguments: &Arguments, position: usize, name: &str) -> Value {
    arguments.get(position, name).cloned().unwrap_or(Value::Null)
}

pub(super) fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or_default()
}

/// The dotted names of the library classes that a class is or inherits from.
pub(super) fn library_ancestors(reader: &mut Reader<'_>, class: &Value) -> Vec<String> {
    let ancestors = reader.ancestors(class);
    ancestors.iter().filter_map(|ancestor| Some(reader.symbol(ancestor)?.name.clone())).collect()
}

/// An attribute that the project's own code gives to a class or an instance, as text.
pub(super) fn text_attribute(reader: &mut Reader<'_>, owner: &Value, name: &str) -> Option<String> {
    let value = reader.find_member(owner, name)?;
    reader.known_text(&value)
}

/// What a text such as `shop.api.router` or `shop.api:router` names.
pub(super) fn import_string(reader: &mut Reader<'_>, dotted: &str, site: Site) -> Value {
    let Some((module, name)) = dotted.rsplit_once(['.', ':']) else {
        return reader.import(site.file, dotted);
    };
    let module = reader.import(site.file, module);
    let member = reader.member(&module, name);
    reader.force(&member)
}
