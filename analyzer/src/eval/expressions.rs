//! Runs one node of code.

use super::{
    Closure, Eval, Host, ObjectId, Text, Value,
    flow::{Exit, Flow},
    heap::{Kind, Thunk},
    limits::MAX_LENGTH,
};
use crate::code::{Code, Entry, Function, Operator, Pattern, Site};

impl<'a, H: Host<'a>> Eval<'a, H> {
    pub(super) fn run(&mut self, code: &'a Code, scope: ObjectId) -> Flow {
        if !self.budget.enter() {
            self.budget.cut(self.here(scope));
            return Err(Exit::Halt);
        }
        let flow = self.step(code, scope);
        self.budget.leave();
        flow
    }

    /// The value of code that cannot leave the function that it is in.
    pub(super) fn value_of(&mut self, code: &'a Code, scope: ObjectId) -> Value {
        self.run(code, scope).unwrap_or_default()
    }

    /// The start of the running function, or else of the file.
    pub(super) fn here(&self, scope: ObjectId) -> Site {
        let function = self.frames.last().and_then(|frame| frame.function);
        Site { file: self.heap.file_of(scope), line: function.map_or(1, |function| function.line) }
    }

    fn step(&mut self, code: &'a Code, scope: ObjectId) -> Flow {
        Ok(match code {
            Code::Null => Value::Null,
            Code::Bool(truth) => Value::Bool(*truth),
            Code::Likely(truth) => Value::Likely(*truth),
            Code::Integer(number) => Value::Integer(*number),
            Code::Text(text) => {
                self.budget.charge(text.len() / 64);
                text.as_str().into()
            }
            Code::Template(parts) => self.run_sum(Some("".into()), parts, scope)?,
            Code::Sum(parts) => self.run_sum(None, parts, scope)?,
            Code::List(items) => self.run_list(items, scope)?,
            Code::Object(entries) => {
                let object = self.new_object([]);
                self.fill(object, entries, scope)?
            }
            Code::With(value, entries) => {
                let value = self.run(value, scope)?;
                self.fill(value, entries, scope)?
            }
            Code::Literal(declared, contents) => {
                let contents = self.run(contents, scope)?;
                self.literal(declared, contents, scope)
            }
            Code::Spread(inner) => self.run(inner, scope)?,
            Code::Name(name) => self.lookup(name, scope),
            Code::Super => self.lookup("this", scope),
            Code::Member(object, name) => {
                let object = self.run(object, scope)?;
                self.lazy_member(&object, name)
            }
            Code::Index(object, key) => {
                let (object, key) = (self.run(object, scope)?, self.run(key, scope)?);
                self.index(&object, &key)
            }
            Code::Import(specifier) => {
                let specifier = self.run(specifier, scope)?;
                let from = self.heap.file_of(scope);
                self.known_text(&specifier).map_or(Value::Unknown, |name| self.import(from, &name))
            }
            Code::Include { into, from } => self.run_include(into.as_deref(), from, scope)?,
            Code::Call(call) => self.run_call(call, scope, false)?,
            Code::Function(function) => self.declare_function(function, scope),
            Code::Class(class) => self.declare_class(class, scope),
            Code::Binary(operator, left, right) => {
                self.run_binary(*operator, left, right, scope)?
            }
            Code::Not(inner) => match self.run(inner, scope).map(|inner| self.truth(&inner))? {
                Value::Bool(truth) => Value::Bool(!truth),
                Value::Likely(truth) => Value::Likely(!truth),
                _ => Value::Unknown,
            },
            Code::Cast(declared, inner) => {
                let value = self.run(inner, scope)?;
                H::stored(self, "", Some(declared), &value)
                    .unwrap_or_else(|| self.typed(value, Some(declared), scope))
            }
            _ => return self.step_statement(code, scope),
        })
    }

    fn step_statement(&mut self, code: &'a Code, scope: ObjectId) -> Flow {
        match code {
            Code::Declare { pattern, declared, value } => {
                let value = self.run(value, scope)?;
                let name = if let Pattern::Name(name) = pattern { name.as_str() } else { "" };
                let value = H::stored(self, name, declared.as_deref(), &value)
                    .unwrap_or_else(|| self.typed(value, declared.as_deref(), scope));
                self.bind(pattern, value.clone(), scope);
                Ok(value)
            }
            Code::Define(name, value) => {
                if !self.heap[scope].fields.contains_key(name) {
                    self.define(name, value, scope);
                }
                Ok(Value::Null)
            }
            Code::Assign(target, value) => {
                let value = self.run(value, scope)?;
                let value = H::stored(self, "", None, &value).unwrap_or(value);
                self.note_assignment(target, &value);
                self.assign(target, value, scope)
            }
            Code::Block(steps) => {
                let inner = self.heap.scope_in(scope);
                self.run_block(steps, inner)
            }
            Code::Sequence(steps) => self.run_all(steps, scope),
            Code::If { condition, then, otherwise } => {
                self.run_if(condition, [then, otherwise], scope)
            }
            Code::Loop(each) => self.run_loop(each, scope),
            Code::Return(value) => Err(Exit::Return(self.run(value, scope)?)),
            Code::Throw => Err(Exit::Throw),
            Code::Break => Err(Exit::Break),
            Code::Continue => Err(Exit::Continue),
            Code::Other(parts) => self.run_all(parts, scope).map(|_| Value::Unknown),
            Code::TooDeep(line) => {
                self.budget.cut(Site { file: self.heap.file_of(scope), line: *line });
                Ok(Value::Unknown)
            }
            _ => Ok(Value::Unknown),
        }
    }

    fn declare_function(&mut self, code: &'a Function, scope: ObjectId) -> Value {
        let file = self.heap.file_of(scope);
        let function =
            self.heap.closure(Closure { code, file, class: None, this: None, scope, bound: None });
        self.decorate(&function, &code.decorators, scope);
        function
    }

    fn run_include(&mut self, into: Option<&'a Code>, from: &'a Code, scope: ObjectId) -> Flow {
        let into = into.map_or(Ok(Value::Object(scope)), |into| self.run(into, scope))?;
        let from = self.run(from, scope)?;
        if let Value::Object(into) = self.force(&into) {
            self.heap[into].includes.push(from);
        }
        Ok(Value::Null)
    }

    pub(super) fn run_list(&mut self, items: &'a [Code], scope: ObjectId) -> Flow {
        let mut values = Vec::new();
        for item in items {
            let value = self.run(item, scope)?;
            match item {
                Code::Spread(_) => values.extend(self.spread(&value)),
                _ => values.push(value),
            }
        }
        Ok(self.new_list(values))
    }

    /// The items of a value that should be a list. One unknown item stands for those of any other.
    pub(super) fn spread(&mut self, value: &Value) -> Vec<Value> {
        match self.force(value) {
            Value::Null => Vec::new(),
            other @ Value::Library(_) => vec![other],
            other => self.items(&other).unwrap_or_else(|| vec![Value::Unknown]),
        }
    }

    fn fill(&mut self, object: Value, entries: &'a [Entry], scope: ObjectId) -> Flow {
        for entry in entries {
            match entry {
                Entry::Pair(key, value) => {
                    let (key, value) = (self.run(key, scope)?, self.run(value, scope)?);
                    self.set_index(&object, &key, value);
                }
                Entry::Spread(from) => {
                    let from = self.run(from, scope)?;
                    self.copy_fields(&object, &from);
                }
            }
        }
        Ok(object)
    }

    fn run_sum(&mut self, mut sum: Option<Value>, parts: &'a [Code], scope: ObjectId) -> Flow {
        let mut first_name = "";
        for part in parts {
            let (value, name) = (self.run(part, scope)?, part.last_name().unwrap_or_default());
            sum = Some(if let Some(sum) = sum {
                self.add((&sum, first_name), (&value, name))
            } else {
                first_name = name;
                value
            });
        }
        Ok(sum.unwrap_or_default())
    }

    /// Adds two values, each of which comes with a name for the case that it is unknown text.
    pub(crate) fn add(
        &mut self,
        (left, left_name): (&Value, &str),
        (right, right_name): (&Value, &str),
    ) -> Value {
        if let Some(sum) = H::add(self, left, right) {
            return sum;
        }
        let (left, right) = (self.force(left), self.force(right));
        let is_text = |value: &Value| matches!(value, Value::Text(_) | Value::Unset { .. });
        let mut sums = Vec::new();
        for left in left.alternatives() {
            for right in right.alternatives() {
                sums.push(match (left, right) {
                    (Value::Integer(a), Value::Integer(b)) => {
                        a.checked_add(*b).map_or(Value::Unknown, Value::Integer)
                    }
                    (Value::List(_), _) | (_, Value::List(_)) => {
                        let items = [self.spread(left), self.spread(right)].concat();
                        self.new_list(items)
                    }
                    _ if is_text(left) || is_text(right) => {
                        let text = left.to_text(left_name).concat(&right.to_text(right_name));
                        self.budget.charge(text.length() / 16);
                        Value::Text(text)
                    }
                    _ => Value::Unknown,
                });
            }
        }
        Value::either(sums)
    }

    fn run_binary(
        &mut self,
        operator: Operator,
        left: &'a Code,
        right: &'a Code,
        scope: ObjectId,
    ) -> Flow {
        let left = self.run(left, scope)?;
        let left = self.force(&left);
        match operator {
            Operator::Equal => {
                let right = self.run(right, scope)?;
                Ok(equal(&left, &self.force(&right)))
            }
            Operator::Format => {
                let right = self.run(right, scope)?;
                let values = self.items(&right).unwrap_or_else(|| vec![right]);
                Ok(self.printf(&left, &values))
            }
            Operator::And => self.run_and(left, right, scope),
            Operator::Or | Operator::Coalesce => self.run_or(operator, &left, right, scope),
        }
    }

    fn run_and(&mut self, left: Value, right: &'a Code, scope: ObjectId) -> Flow {
        let truth = match self.truth(&left) {
            Value::Bool(true) => return self.run(right, scope),
            Value::Bool(false) => return Ok(left),
            truth => truth,
        };
        let right = self.tentatively(right, scope).0.unwrap_or_default();
        Ok(match (truth, self.truth(&right)) {
            (_, Value::Bool(false)) => Value::Bool(false),
            (Value::Likely(true), _) => right.into_setting(),
            (Value::Likely(false), _) | (_, Value::Likely(false)) => Value::Likely(false),
            _ => Value::Unknown,
        })
    }

    /// `left || right`, where the right side is usually the default of a setting.
    fn run_or(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &'a Code,
        scope: ObjectId,
    ) -> Flow {
        let (mut kept, mut is_open, mut is_false) = (Vec::new(), false, false);
        for left in left.alternatives() {
            let truth = match left {
                Value::Bool(_) | Value::Integer(_) | Value::Text(_)
                    if operator == Operator::Coalesce =>
                {
                    Value::Bool(true)
                }
                _ => self.truth(left),
            };
            match truth {
                Value::Bool(true) | Value::Likely(true) => kept.push(left.clone()),
                Value::Bool(false) => is_false = true,
                _ if matches!(left, Value::List(_)) => kept.push(left.clone()),
                _ => is_open = true,
            }
        }
        if is_open {
            // The right side may also be a way out, as in Kotlin's `?: return`.
            let default = self.run(right, scope).unwrap_or_else(|_| left.clone());
            kept.push(match self.force(&default) {
                Value::Bool(true) => Value::Bool(true),
                Value::Null => left.clone(),
                Value::Bool(false) | Value::Likely(_) if self.truth(left) == Value::Unknown => {
                    Value::Unknown
                }
                Value::List(list) if self.heap.lists[list].is_empty() => Value::Unknown,
                default => default.into_setting(),
            });
        } else if is_false {
            kept.push(self.run(right, scope)?);
        }
        Ok(Value::either(kept))
    }

    pub(super) fn bind(&mut self, pattern: &'a Pattern, value: Value, scope: ObjectId) {
        match pattern {
            Pattern::Name(name) | Pattern::Rest(name) => self.heap.set(scope, name, value),
            Pattern::Default(inner, default) => {
                let value = match self.force(&value) {
                    Value::Null => self.value_of(default, scope),
                    Value::Unset { .. } => self.value_of(default, scope).into_setting(),
                    value => value,
                };
                self.bind(inner, value, scope);
            }
            Pattern::Items(patterns) => {
                for (position, pattern) in patterns.iter().enumerate() {
                    let item = match (pattern, self.items(&value)) {
                        (Pattern::Rest(_), Some(items)) => {
                            self.new_list(items.into_iter().skip(position))
                        }
                        _ => self.unpack(&value, position),
                    };
                    self.bind(pattern, item, scope);
                }
            }
            Pattern::Fields(patterns) => {
                for (key, pattern) in patterns {
                    let field = match (pattern, self.heap.resolved(&value).clone()) {
                        (Pattern::Rest(_), _) => self.other_fields(&value, patterns),
                        (_, value) => self.lazy_member(&value, key),
                    };
                    self.bind(pattern, field, scope);
                }
            }
        }
    }

    fn other_fields(&mut self, object: &Value, taken: &[(String, Pattern)]) -> Value {
        let Some(mut entries) = self.entries(object) else { return Value::Unknown };
        entries.retain(|(key, _)| taken.iter().all(|(own, _)| own != key));
        self.new_object(entries)
    }

    /// One of several results. A value that is no list is the first, and the others are unknown.
    fn unpack(&mut self, value: &Value, position: usize) -> Value {
        let value = self.force(value);
        Value::either(value.alternatives().iter().map(|value| match value {
            Value::List(list) => self.heap.lists[*list].get(position).cloned().unwrap_or_default(),
            other if position == 0 => other.clone(),
            _ => Value::Unknown,
        }))
    }

    fn assign(&mut self, target: &'a Code, value: Value, scope: ObjectId) -> Flow {
        match target {
            Code::Name(name) => self.assign_name(name, value.clone(), scope),
            Code::Member(object, name) => {
                let object = self.run(object, scope)?;
                self.set_member(&object, name, value.clone());
            }
            Code::Index(object, key) => {
                let (object, key) = (self.run(object, scope)?, self.run(key, scope)?);
                self.set_index(&object, &key, value.clone());
            }
            Code::List(targets) => {
                for (position, target) in targets.iter().enumerate() {
                    let item = self.unpack(&value, position);
                    self.assign(target, item, scope)?;
                }
            }
            _ => {}
        }
        Ok(value)
    }

    /// The value with its deferred work done.
    pub(crate) fn force(&mut self, value: &Value) -> Value {
        match value {
            Value::Deferred(id) => self.force_thunk(*id),
            Value::Either(values)
                if values.iter().any(|value| matches!(value, Value::Deferred(_))) =>
            {
                let forced: Vec<_> = values.iter().map(|value| self.force(value)).collect();
                Value::either(forced)
            }
            _ => value.clone(),
        }
    }

    fn force_thunk(&mut self, id: usize) -> Value {
        if let Thunk::Done(value) = &self.heap.thunks[id] {
            return value.clone();
        }
        if matches!(self.heap.thunks[id], Thunk::Running) || !self.budget.enter() {
            return Value::Unknown;
        }
        let thunk = std::mem::replace(&mut self.heap.thunks[id], Thunk::Running);
        let value = match &thunk {
            Thunk::Code(code, scope) => {
                self.apart(self.here(*scope), |eval| eval.value_of(code, *scope))
            }
            Thunk::Import(import) => self.load(import),
            Thunk::Member(object, name) => self.imported_member(object, name),
            Thunk::Type(declared, scope) => self.resolve_type(declared, *scope),
            Thunk::Typed(declared, scope, found, site) => {
                self.value_of_type(declared, *scope, found, *site)
            }
            Thunk::Instance(class) => self.instance_of(class),
            Thunk::Running | Thunk::Done(_) => Value::Unknown,
        };
        let value = self.force(&value);
        self.budget.leave();
        // In a cycle of imports a file may not have exported its value yet, so that is read anew.
        let is_early = match &thunk {
            Thunk::Import(import) => self.is_running(import),
            Thunk::Member(..) => matches!(value, Value::Null | Value::Unknown),
            _ => false,
        };
        self.heap.thunks[id] = if is_early { thunk } else { Thunk::Done(value.clone()) };
        value
    }

    /// A value as text, which is unknown unless the value is a text or a number.
    pub(crate) fn text(&mut self, value: &Value) -> Text {
        self.force(value).to_text("")
    }

    pub(crate) fn known_text(&mut self, value: &Value) -> Option<String> {
        self.text(value).known()
    }

    pub(crate) fn new_list(&mut self, items: impl IntoIterator<Item = Value>) -> Value {
        let items: Vec<_> = items.into_iter().collect();
        self.budget.charge(items.len());
        if items.len() > MAX_LENGTH {
            return Value::Unknown;
        }
        self.heap.lists.push(items);
        Value::List(self.heap.lists.len() - 1)
    }

    pub(crate) fn new_object(
        &mut self,
        fields: impl IntoIterator<Item = (String, Value)>,
    ) -> Value {
        let object = self.heap.object(Kind::Plain);
        self.heap[object].fields.extend(fields);
        Value::Object(object)
    }
}

/// Whether two forced values are equal: `Bool`, `Likely` or `Unknown`.
pub(super) fn equal(left: &Value, right: &Value) -> Value {
    use Value::{Bool, Class, Function, Integer, Likely, List, Null, Object, Text, Unknown, Unset};
    match (left, right) {
        (Text(a), Text(b)) => match a.known().zip(b.known()) {
            Some((x, y)) if a.is_setting || b.is_setting => Likely(x == y),
            Some((x, y)) => Bool(x == y),
            None => Unknown,
        },
        (Unset { .. }, Text(text)) | (Text(text), Unset { .. }) => {
            text.known().map_or(Unknown, |text| Likely(text.is_empty()))
        }
        (Unset { .. }, Null) | (Null, Unset { .. }) => Likely(true),
        (Likely(a), Bool(b) | Likely(b)) | (Bool(a), Likely(b)) => Likely(a == b),
        (Bool(_), Bool(_)) | (Integer(_), Integer(_)) | (Null, Null) | (Class(_), Class(_)) => {
            Bool(left == right)
        }
        (Null, Bool(_) | Integer(_) | Text(_) | List(_) | Object(_) | Function(_) | Class(_))
        | (Bool(_) | Integer(_) | Text(_) | List(_) | Object(_) | Function(_) | Class(_), Null) => {
            Bool(false)
        }
        _ => Unknown,
    }
}
