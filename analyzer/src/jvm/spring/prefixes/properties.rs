//! Fills in the objects of `@ConfigurationProperties` classes, as Spring does before it uses them.

use super::Prefixes;
use crate::{
    code::Site,
    eval::{Arguments, Value},
    jvm::{
        index::TypeId,
        spring::annotations::{self, PROPERTIES},
        syntax::{Field, Variable},
    },
};

impl Prefixes<'_> {
    /// Sets the fields that the configuration has, if `object` holds properties. This is done
    /// before each use, since the evaluator takes back what an uncertain branch has set.
    pub(super) fn bind_properties(&mut self, object: &Value) -> Option<()> {
        let (index, config) = (self.host.index, self.host.config);
        let Value::Object(id) = object else { return None };
        let class = self.type_of(object)?;
        let prefix = self.host.keys.get(id).cloned().or_else(|| {
            let annotation = annotations::on_type(index, class, PROPERTIES)?;
            annotation.texts(index, &["prefix", "value"]).into_iter().next()?.ok()
        })?;
        for owner in index.lineage(class) {
            for field in &index.members(owner).fields {
                let key = format!("{prefix}.{}", field.variable.name);
                if let Some(configured) = config.raw(&key) {
                    self.set_member(object, &field.variable.name, configured.into());
                } else if let Some(Value::Object(nested)) = self.nested(object, owner, field, &key)
                {
                    self.host.keys.insert(nested, key);
                }
            }
        }
        Some(())
    }

    /// What a field holds. One of a scanned type that starts with no value gets a new object.
    fn nested(&mut self, object: &Value, owner: TypeId, field: &Field, key: &str) -> Option<Value> {
        let Variable { name, type_name } = &field.variable;
        let held = self.find_member(object, name)?;
        let is_made = matches!(held, Value::Object(id) if self.host.keys.get(&id).is_some_and(|own| own == key));
        if is_made || field.value.is_some() {
            return Some(self.force(&held));
        }
        let id = self.host.index.resolve(owner, &type_name.as_ref()?.name)?;
        let class = self.host.program.class(self, id)?;
        let made = self.call(&class, Arguments::partial([]), Site::default());
        self.set_member(object, name, made.clone());
        Some(made)
    }

    /// The scanned type of an object or of a class literal.
    pub(super) fn type_of(&mut self, value: &Value) -> Option<TypeId> {
        let (program, class) = (self.host.program, self.class_of(value)?);
        self.class(&class).and_then(|class| program.type_of(class.file, class.code))
    }
}
