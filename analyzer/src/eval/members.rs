//! Reads and writes the members and items of values.

use super::{
    Closure, Eval, Host, Import, ObjectId, Symbol, Value,
    heap::{Kind, Thunk},
};

/// The length at which a symbol's name stops growing, and its members are unknown.
const LONGEST_SYMBOL: usize = 1_000;

impl<'a, H: Host<'a>> Eval<'a, H> {
    /// A member that is read only when it is used, if reading it would load a file.
    pub(super) fn lazy_member(&mut self, object: &Value, name: &'a str) -> Value {
        let Value::Deferred(id) = object else { return self.member(object, name) };
        match &self.heap.thunks[*id] {
            Thunk::Import(Import::Module { folder: Some(folder), .. }) => {
                if let Some(submodule) = self.linker.submodule(folder, name) {
                    self.run_for_effects(&submodule);
                }
            }
            Thunk::Import(_) | Thunk::Member(..) => {}
            _ if name == "default" => {}
            _ => return self.member(object, name),
        }
        self.heap.defer(Thunk::Member(object.clone(), name))
    }

    pub(super) fn imported_member(&mut self, module: &Value, name: &str) -> Value {
        let module = self.force(module);
        if name == "default" {
            self.find_member(&module, name).unwrap_or(module)
        } else {
            self.member(&module, name)
        }
    }

    /// A field or a method. The result may be deferred.
    pub(crate) fn member(&mut self, object: &Value, name: &str) -> Value {
        let object = self.force(object);
        if let Value::Either(alternatives) = &object {
            let members: Vec<_> =
                alternatives.iter().map(|object| self.member(object, name)).collect();
            return Value::either(members);
        }
        if let Some(member) =
            H::member(self, &object, name).or_else(|| self.find_member(&object, name))
        {
            return member;
        }
        match object {
            Value::Library(symbol) => self.library_member(symbol, name),
            Value::Object(id) => match (&self.heap[id].kind, self.heap[id].tag) {
                (_, Some(tag)) if self.host.is_alias(tag, name) => object,
                (_, Some(_)) => Value::Method(id, name.into()),
                (Kind::Plain, _) if !self.heap[id].is_open => Value::Null,
                _ => self.embedded_library_member(id, name).unwrap_or_default(),
            },
            Value::List(_) if matches!(name, "length" | "size" | "Length" | "Count") => {
                self.length(&object)
            }
            Value::Null => Value::Null,
            _ => Value::Unknown,
        }
    }

    /// A member of a forced value that the project's own code has declared or set.
    pub(crate) fn find_member(&mut self, object: &Value, name: &str) -> Option<Value> {
        match object {
            Value::Object(id) => {
                if let Some(field) = self.heap[*id].fields.get(name).cloned() {
                    return Some(self.with_receiver(field, object));
                }
                match self.heap[*id].kind {
                    Kind::Instance(class) => self.instance_member(*id, class, name),
                    _ => self.included_member(*id, name, 0),
                }
            }
            Value::Library(id) => self.heap[*id].fields.get(name).cloned(),
            Value::Class(class) => self.class_member(*class, name, object),
            Value::Module(module) => self.module_member(*module, name, 0),
            _ => None,
        }
    }

    /// Binds a method of an object literal to the object. A lambda keeps the receiver that it saw.
    pub(super) fn with_receiver(&mut self, field: Value, object: &Value) -> Value {
        let Value::Function(id) = field else { return field };
        let closure = &self.heap.closures[id];
        if closure.this.is_some() || closure.code.name.is_empty() || closure.code.receiver.is_some()
        {
            return field;
        }
        self.heap.closure(Closure { this: Some(object.clone()), ..closure.clone() })
    }

    fn library_member(&mut self, id: ObjectId, member: &str) -> Value {
        let Kind::Library(parent) = &self.heap[id].kind else { return Value::Unknown };
        if member == "default" && parent.parent.is_none() {
            return Value::Library(id);
        }
        let (name, is_global) = (format!("{}.{member}", parent.name), parent.is_global);
        if self.standard.environment.contains(&parent.name)
            && !self.standard.functions.contains_key(&name)
        {
            return self.setting(member, false);
        }
        if name.len() > LONGEST_SYMBOL {
            return Value::Unknown;
        }
        let symbol = Symbol {
            name,
            is_global,
            parent: Some(Value::Library(id)),
            arguments: None,
            site: None,
        };
        let value = Value::Library(self.heap.object(Kind::Library(symbol.into())));
        self.heap[id].fields.insert(member.to_owned(), value.clone());
        value
    }

    /// The value of an environment variable.
    pub(crate) fn setting(&mut self, name: &str, is_empty: bool) -> Value {
        match self.host.setting(name) {
            Some(value) => Value::from(value.as_str()).into_setting(),
            None => Value::Unset { name: name.into(), is_empty },
        }
    }

    pub(crate) fn set_member(&mut self, object: &Value, name: &str, value: Value) {
        let object = self.force(object);
        let objects = object.alternatives();
        for (object, value) in objects.iter().zip(std::iter::repeat_n(value, objects.len())) {
            let holder = match object {
                Value::Object(id) | Value::Library(id) => Some(self.field_holder(*id, name)),
                Value::Class(class) => Some(self.heap.classes[class.0].statics),
                Value::Module(module) => self.module_home(*module, name),
                // A field of a host's object, such as `app.config`, comes to be when it is filled.
                Value::Method(owner, field) => {
                    let made = self.heap.object(Kind::Plain);
                    self.heap[made].is_open = true;
                    self.heap.set(*owner, field, Value::Object(made));
                    Some(made)
                }
                _ => None,
            };
            if let Some(holder) = holder {
                let value = self.typed_field(holder, name, value);
                self.heap.set(holder, name, value);
            }
        }
    }

    pub(crate) fn index(&mut self, object: &Value, key: &Value) -> Value {
        let (object, key) = (self.force(object), self.force(key));
        let mut found = Vec::new();
        for object in object.alternatives() {
            for key in key.alternatives() {
                found.push(match (object, key, key.to_text("").known()) {
                    (Value::List(list), Value::Integer(position), _) => {
                        let items = &self.heap.lists[*list];
                        position_in(*position, items.len())
                            .and_then(|at| items.get(at))
                            .cloned()
                            .unwrap_or_default()
                    }
                    (_, _, Some(name)) => self.member(object, &name),
                    _ => Value::Unknown,
                });
            }
        }
        Value::either(found)
    }

    pub(super) fn set_index(&mut self, object: &Value, key: &Value, value: Value) {
        match (self.force(object), self.force(key), self.known_text(key)) {
            (Value::List(list), Value::Integer(position), _) => {
                let items = &mut self.heap.lists[list];
                match position_in(position, items.len()).and_then(|at| items.get_mut(at)) {
                    Some(item) => *item = value,
                    None => items.push(value),
                }
            }
            (Value::List(list), ..) => self.heap.lists[list].push(value),
            (object, _, Some(name)) => self.set_member(&object, &name, value),
            (Value::Object(id), ..) => self.heap[id].is_open = true,
            _ => {}
        }
    }

    pub(super) fn copy_fields(&mut self, into: &Value, from: &Value) {
        let from = self.force(from);
        let entries = self.entries(&from);
        let is_open = match from {
            Value::Object(id) => self.heap[id].is_open,
            Value::Null | Value::Bool(_) => false,
            _ => entries.is_none(),
        };
        for (name, value) in entries.unwrap_or_default() {
            self.set_member(into, &name, value);
        }
        if let Value::Object(id) = self.force(into) {
            self.heap[id].is_open |= is_open;
        }
    }

    /// The items of a list. Of several lists that a value may be, it gives the items of all.
    pub(crate) fn items(&mut self, value: &Value) -> Option<Vec<Value>> {
        let mut all: Vec<Value> = Vec::new();
        let value = self.force(value);
        for (position, alternative) in value.alternatives().iter().enumerate() {
            let items = match alternative {
                Value::List(list) => &self.heap.lists[*list][..],
                _ => &[Value::Unknown],
            };
            self.budget.charge(items.len() + all.len() * items.len() / 64);
            let known = if position == 0 { 0 } else { all.len() };
            let new: Vec<_> =
                items.iter().filter(|item| !all[..known].contains(item)).cloned().collect();
            all.extend(new);
        }
        value.alternatives().iter().any(|value| matches!(value, Value::List(_))).then_some(all)
    }

    /// The fields of an object in the order in which they were set, or the static ones of a class.
    pub(crate) fn entries(&mut self, value: &Value) -> Option<Vec<(String, Value)>> {
        let id = match self.force(value) {
            Value::Object(id) => id,
            Value::Class(class) => self.heap.classes[class.0].statics,
            _ => return None,
        };
        let fields =
            self.heap[id].fields.iter().filter(|(name, _)| *name != "this" && *name != "<class>");
        let mut entries: Vec<_> =
            fields.map(|(name, value)| (name.clone(), value.clone())).collect();
        if self.budget.enter() {
            // The includes are taken out meanwhile, since modules may include each other.
            let includes = std::mem::take(&mut self.heap[id].includes);
            entries.extend(includes.iter().filter_map(|included| self.entries(included)).flatten());
            self.heap[id].includes = includes;
            self.budget.leave();
        }
        self.budget.charge(entries.len() * 4);
        Some(entries)
    }

    /// What a value is of a library.
    pub(crate) fn symbol(&mut self, value: &Value) -> Option<&Symbol> {
        let Value::Library(id) = self.force(value) else { return None };
        if let Kind::Library(symbol) = &self.heap[id].kind { Some(symbol) } else { None }
    }

    /// A new object that the host will know by `tag`.
    pub(crate) fn new_tagged(&mut self, tag: usize) -> Value {
        let object = self.heap.object(Kind::Plain);
        self.heap[object].tag = Some(tag);
        Value::Object(object)
    }

    /// The host's tag on a value, or on the value that a struct embeds.
    pub(crate) fn tag(&mut self, value: &Value) -> Option<usize> {
        let Value::Object(id) = self.force(value) else { return None };
        self.heap[id].tag.or_else(|| {
            self.embedded(id).into_iter().find_map(|inner| match inner {
                Value::Object(inner) => self.heap[inner].tag,
                _ => None,
            })
        })
    }
}

/// A position in a list, where a negative one counts from the end.
pub(super) fn position_in(position: i64, length: usize) -> Option<usize> {
    let distance = usize::try_from(position.unsigned_abs()).ok()?;
    if position < 0 { length.checked_sub(distance) } else { Some(distance) }
}
