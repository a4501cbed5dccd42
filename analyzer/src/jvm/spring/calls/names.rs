//! What a name means in a body: a field, a constant or a class.

use model::Method;

use super::{
    frame::Frame,
    value::{self, Kind, Value, Values, text, tidy, unknown},
};
use crate::jvm::{
    index::{Index, TypeId},
    syntax::{Expression, simple_name},
};

impl Frame<'_, '_> {
    pub(super) fn name(&mut self, name: &str) -> Values {
        let mut parts = name.trim_start_matches("this.").split('.');
        if let Some(start) = parts.next().and_then(|first| self.own_field(first)) {
            return parts.fold(start, |owner, part| self.member(&owner, part));
        }
        let index = self.service.index;
        if let Ok(constant) = index.evaluate(self.scope, &Expression::Name(name.to_owned())) {
            return text(constant);
        }
        let property = |owner, name: &str| {
            let mut fields = index.members(owner).fields.iter();
            fields.any(|field| field.variable.name == name).then(|| (owner, name.to_owned()))
        };
        if let Some((file, name)) = index.top_level(self.scope, name, property) {
            return self.member(&[Value::new(Kind::Class(file), "")], &name);
        }
        let qualified = index.single_import(self.scope, name).unwrap_or(name);
        let class = self.class(name);
        match qualified.rsplit_once('.') {
            _ if class.kind != Kind::Library => vec![class],
            _ if Method::parse(simple_name(name)).is_some() => text(simple_name(name)),
            Some((owner, field)) if index.resolve(self.scope, owner).is_some() => {
                self.member(&[self.class(owner)], field)
            }
            _ if class.text.starts_with(char::is_uppercase)
                && (class.text.contains(char::is_lowercase) || class.text == "URI") =>
            {
                vec![class]
            }
            _ => unknown(name),
        }
    }

    fn own_field(&mut self, name: &str) -> Option<Values> {
        if matches!(name, "this" | "super") {
            return Some(vec![Value::new(Kind::Instance(self.this), "")]);
        }
        let outer = self.service.index.enclosing(self.scope).skip(1);
        let mut owners = [self.this].into_iter().chain(outer);
        let field = owners.find_map(|owner| self.service.field(owner, name));
        field.or_else(|| self.service.class_parameter(self.this, self.scope, name))
    }

    pub(super) fn class(&self, name: &str) -> Value {
        match self.service.index.resolve(self.scope, name) {
            Some(id) => Value::new(Kind::Class(id), ""),
            None => Value::new(Kind::Library, simple_name(name)),
        }
    }

    /// The field `name` of each of `owners`.
    pub(super) fn member(&mut self, owners: &[Value], name: &str) -> Values {
        let index = self.service.index;
        let values = owners.iter().flat_map(|owner| {
            let known = match owner.kind {
                Kind::Class(id) if index.get(id).enum_constants.iter().any(|own| own == name) => {
                    Some(vec![Value::new(Kind::Instance(id), name)])
                }
                Kind::Class(id) => self.service.field(id, name),
                Kind::Instance(id) if index.get(id).enum_constants.contains(&owner.text) => {
                    enum_field(index, id, &owner.text, name).map(text)
                }
                Kind::Instance(id) if id == self.this || self.service.is_bean(id) => {
                    self.service.field(id, name)
                }
                // What a data object starts with says nothing about what it holds later.
                Kind::Instance(id) => self.service.opaque_field(id, name),
                Kind::Settings(id) => Some(self.service.setting(id, &owner.text, name)),
                Kind::Named => Some(vec![owner.with(Kind::Text, &owner.text)]),
                Kind::Discovered => Some(vec![super::library::discovered(owner, name)]),
                _ => None,
            };
            known.unwrap_or_else(|| unknown(&format!("{} {name}", value::hint(&owner.text))))
        });
        tidy(values.collect())
    }
}

/// What a constant of an enum passes to its constructor for a field. Without a written constructor,
/// Lombok makes one that takes the fields in their order. `name` is else the constant's own.
fn enum_field(index: &Index<'_>, id: TypeId, constant: &str, field: &str) -> Option<String> {
    let members = index.members(id);
    let position = index.get(id).enum_constants.iter().position(|own| own == constant)?;
    let arguments = members.enum_arguments.get(position)?;
    let fitting = members
        .constructors
        .iter()
        .find(|constructor| constructor.parameters.len() == arguments.len());
    let parameter = if let Some(constructor) = fitting {
        constructor.parameters.iter().position(|parameter| parameter.name == field)
    } else {
        let mut fields = members.fields.iter().filter(|own| own.value.is_none());
        fields.position(|own| own.variable.name == field)
    };
    match parameter {
        Some(parameter) => index.evaluate(id, arguments.get(parameter)?).ok(),
        None => (field == "name").then(|| constant.to_owned()),
    }
}
