//! Classes, their instances, and the values that stand in for a declared type.

use foldhash::HashMap;

use super::{
    Applied, Arguments, ClassId, ClassValue, Closure, Eval, Host, ObjectId, Value,
    heap::{Kind, Thunk},
};
use crate::code::{Class, Code, Decorator, Field, FileId, Function, FunctionKind, Site, Type};

/// The most classes that one class is taken to inherit from, or structs to embed.
const MAX_ANCESTORS: usize = 64;

impl<'a, H: Host<'a>> Eval<'a, H> {
    pub(super) fn declare_class(&mut self, code: &'a Class, outer: ObjectId) -> Value {
        let (file, statics) = (self.heap.file_of(outer), self.heap.scope_in(outer));
        let class = Value::Class(ClassId(self.heap.classes.len()));
        self.heap.classes.push(ClassValue {
            code,
            file,
            statics,
            outer,
            bases: None,
            instances: Vec::new(),
            stand_in: None,
            outside_methods: HashMap::default(),
        });
        self.heap.set(statics, "this", class.clone());
        for field in code.fields.iter().filter(|field| field.is_static) {
            if let Some(value) = &field.value {
                self.define(&field.name, value, statics);
            }
        }
        if self.standard.applies_decorators {
            for (method, code) in self.methods(&class).iter().zip(&code.methods) {
                self.decorate(method, &code.decorators, statics);
            }
            self.decorate(&class, &code.decorators, outer);
        }
        class
    }

    pub(crate) fn class(&mut self, value: &Value) -> Option<&ClassValue<'a>> {
        if let Value::Class(id) = self.force(value) { Some(&self.heap.classes[id.0]) } else { None }
    }

    /// The class of an instance. A class gives itself.
    pub(crate) fn class_of(&mut self, value: &Value) -> Option<Value> {
        match self.force(value) {
            Value::Object(id) => self.heap[id].class().map(Value::Class),
            class @ Value::Class(_) => Some(class),
            _ => None,
        }
    }

    /// The methods in a class's own body, with no receiver.
    pub(crate) fn methods(&mut self, class: &Value) -> Vec<Value> {
        let Value::Class(id) = self.force(class) else { return Vec::new() };
        let code = self.heap.classes[id.0].code;
        code.methods.iter().map(|method| self.method(id, method, None)).collect()
    }

    fn method(&mut self, id: ClassId, code: &'a Function, this: Option<Value>) -> Value {
        let class = &self.heap.classes[id.0];
        let scope = if self.standard.implicit_this { class.statics } else { class.outer };
        self.heap.closure(Closure {
            code,
            file: class.file,
            class: Some(id),
            this,
            scope,
            bound: None,
        })
    }

    /// The direct bases of a class: classes of the project, and symbols of libraries.
    pub(crate) fn bases(&mut self, class: &Value) -> Vec<Value> {
        let Value::Class(id) = self.force(class) else { return Vec::new() };
        let ClassValue { code, outer, bases, .. } = &mut self.heap.classes[id.0];
        if let Some(bases) = bases {
            return bases.clone();
        }
        *bases = Some(Vec::new());
        let (code, outer) = (*code, *outer);
        let bases: Vec<_> = code.bases.iter().map(|base| self.value_of(base, outer)).collect();
        let bases: Vec<_> = bases.iter().map(|base| self.force(base)).collect();
        self.heap.classes[id.0].bases = Some(bases.clone());
        bases
    }

    /// A class and all that it inherits from, in the order in which members are sought.
    pub(crate) fn ancestors(&mut self, class: &Value) -> Vec<Value> {
        let (mut ancestors, mut pending) = (Vec::new(), vec![self.force(class)]);
        while let Some(next) = pending.pop().filter(|_| ancestors.len() < MAX_ANCESTORS) {
            if !ancestors.contains(&next) {
                pending.extend(self.bases(&next).into_iter().rev());
                ancestors.push(next);
            }
        }
        self.budget.charge(ancestors.len());
        ancestors
    }

    fn own_ancestors(&mut self, class: ClassId) -> Vec<ClassId> {
        let ancestors = self.ancestors(&Value::Class(class)).into_iter();
        ancestors
            .filter_map(|class| if let Value::Class(id) = class { Some(id) } else { None })
            .collect()
    }

    /// A static field or a method of a class or its ancestors. A method is bound to `receiver`.
    pub(super) fn class_member(
        &mut self,
        class: ClassId,
        name: &str,
        receiver: &Value,
    ) -> Option<Value> {
        // Most members are the class's own, and finding those must not load the files of its bases.
        self.declared_member(class, name, receiver)
            .or_else(|| self.inherited_member(class, name, receiver))
    }

    pub(super) fn inherited_member(
        &mut self,
        class: ClassId,
        name: &str,
        receiver: &Value,
    ) -> Option<Value> {
        let mut bases = self.own_ancestors(class).into_iter().skip(1);
        bases.find_map(|base| self.declared_member(base, name, receiver))
    }

    fn declared_member(&mut self, id: ClassId, name: &str, receiver: &Value) -> Option<Value> {
        let ClassValue { code, statics, file, .. } = self.heap.classes[id.0];
        if let Some(value) = self.heap[statics].fields.get(name).filter(|_| name != "this") {
            // A function among the statics may be a method of a prototype, as in JavaScript.
            let is_instance =
                matches!(receiver, Value::Object(_)) && !self.standard.applies_decorators;
            let value = value.clone();
            return Some(if is_instance { self.with_receiver(value, receiver) } else { value });
        }
        let named = || code.methods.iter().filter(|method| method.name == name);
        let method = named().find(|method| method.body.is_some()).or_else(|| named().next());
        // In Java and C# a constructor has the name of its class, and must not hide that.
        let method = method.filter(|method| {
            method.kind != FunctionKind::Constructor || method.name != code.name
        })?;
        let this = match (method.kind, receiver) {
            (FunctionKind::Static, _) => self.class_of(receiver),
            (_, Value::Class(_)) => None,
            _ => Some(receiver.clone()),
        };
        let bound = self.method(id, method, this);
        Some(match method.kind {
            FunctionKind::Getter => {
                self.call(&bound, Arguments::default(), Site { file, line: method.line })
            }
            _ => bound,
        })
    }

    /// A member of an instance that is not among the fields that were set on it.
    pub(super) fn instance_member(
        &mut self,
        object: ObjectId,
        class: ClassId,
        name: &str,
    ) -> Option<Value> {
        let this = Value::Object(object);
        if let Some(member) = self.class_member(class, name, &this) {
            return Some(member);
        }
        if let Some((field, scope)) = self.field(class, name) {
            let value = self.typed(Value::Unknown, field.declared.as_ref(), scope);
            self.heap[object].fields.insert(name.to_owned(), value.clone());
            return Some(value);
        }
        if let Some(method) = self.bound_outside_method(&Value::Class(class), name, &this) {
            return Some(method);
        }
        if !self.budget.enter() {
            return None;
        }
        // The object passes for a plain one meanwhile, since structs may embed each other.
        let embedded = self.embedded(object);
        self.heap[object].kind = Kind::Plain;
        let mut own = embedded.iter().filter(|inner| matches!(inner, Value::Object(_)));
        let promoted = own.find_map(|inner| self.find_member(inner, name));
        self.heap[object].kind = Kind::Instance(class);
        self.budget.leave();
        promoted
    }

    /// A member that a struct has from an embedded value of a library, such as a router.
    pub(super) fn embedded_library_member(
        &mut self,
        object: ObjectId,
        name: &str,
    ) -> Option<Value> {
        let (mut all, mut next) = (self.embedded(object), 0);
        while let Some(inner) = all.get(next).filter(|_| next < MAX_ANCESTORS).cloned() {
            match inner {
                Value::Object(id) if self.heap[id].tag.is_some() => {
                    return Some(self.member(&inner, name));
                }
                Value::Object(id) => all.extend(self.embedded(id)),
                _ => {}
            }
            next += 1;
        }
        let library = all.iter().find(|inner| matches!(inner, Value::Library(_)))?;
        Some(self.member(library, name))
    }

    /// The values of an instance's embedded fields.
    pub(crate) fn embedded(&mut self, object: ObjectId) -> Vec<Value> {
        let Kind::Instance(class) = self.heap[object].kind else { return Vec::new() };
        let fields =
            self.heap.classes[class.0].code.fields.iter().filter(|field| field.is_embedded);
        let values = fields.map(|field| {
            let value = self.member(&Value::Object(object), &field.name);
            self.force(&value)
        });
        values.collect()
    }

    /// The object that takes a write to a field: the embedded struct that declares it, if one does.
    pub(super) fn field_holder(&mut self, object: ObjectId, name: &str) -> ObjectId {
        let Kind::Instance(class) = self.heap[object].kind else { return object };
        if self.heap.classes[class.0].code.fields.iter().any(|field| field.name == name) {
            return object;
        }
        let holder = self.embedded(object).into_iter().find_map(|inner| match inner {
            Value::Object(id) => self.field(self.heap[id].class()?, name).map(|_| id),
            _ => None,
        });
        holder.unwrap_or(object)
    }

    /// The declaration of a field, with the scope in which its type is named.
    fn field(&mut self, class: ClassId, name: &str) -> Option<(&'a Field, ObjectId)> {
        self.own_ancestors(class).into_iter().find_map(|id| {
            let ClassValue { code, outer, .. } = self.heap.classes[id.0];
            Some((code.fields.iter().find(|field| field.name == name)?, outer))
        })
    }

    /// A value that is put into a field, with the field's type standing in if it is unknown.
    pub(super) fn typed_field(&mut self, object: ObjectId, name: &str, value: Value) -> Value {
        if let (Kind::Instance(class), Value::Unknown | Value::Library(_)) =
            (&self.heap[object].kind, &value)
            && let Some((field, scope)) = self.field(*class, name)
        {
            return self.typed(value, field.declared.as_ref(), scope);
        }
        value
    }

    /// A method that is declared apart from a class, bound to a value of that class.
    pub(crate) fn bound_outside_method(
        &mut self,
        class: &Value,
        name: &str,
        this: &Value,
    ) -> Option<Value> {
        let Value::Class(class) = self.force(class) else { return None };
        let (code, file) = self.outside_method(class, name)?;
        let (scope, this) = (self.run_file(file), Some(this.clone()));
        Some(self.heap.closure(Closure {
            code,
            file,
            class: Some(class),
            this,
            scope,
            bound: None,
        }))
    }

    /// A method that is declared apart from its class, as Go's are.
    fn outside_method(&mut self, id: ClassId, name: &str) -> Option<(&'a Function, FileId)> {
        let ClassValue { code, file, ref outside_methods, .. } = self.heap.classes[id.0];
        if let Some(known) = outside_methods.get(name) {
            return *known;
        }
        let is_it = |method: &&Function| {
            let receiver = method.receiver.as_ref().and_then(|receiver| receiver.declared.as_ref());
            method.name == name
                && receiver.is_some_and(|receiver| receiver.simple_name() == code.name)
        };
        let sources = self.sources;
        let in_file = |file| Some((sources.module(file).methods.iter().find(is_it)?, file));
        let found = in_file(file).or_else(|| {
            let others = self.linker.declaring(file, name).into_iter();
            others.filter(|other| sources.mentions(*other, &code.name)).find_map(in_file)
        });
        self.heap.classes[id.0].outside_methods.insert(name.to_owned(), found);
        found
    }

    pub(super) fn construct(&mut self, class: ClassId, arguments: Arguments, site: Site) -> Value {
        let code = self.heap.classes[class.0].code;
        // `Path("/x")` converts to a named type or an enum, and makes nothing.
        if let ([value], []) = (&arguments.positional[..], &code.methods[..])
            && code.bases.is_empty()
            && code.fields.is_empty()
        {
            return value.clone();
        }
        let object = self.instantiate(class);
        self.run_constructor(object, &Value::Class(class), 0, arguments, site);
        Value::Object(object)
    }

    /// Makes an instance, and gives its fields their initial values when they are first read.
    fn instantiate(&mut self, class: ClassId) -> ObjectId {
        let object = self.heap.object(Kind::Instance(class));
        self.heap.classes[class.0].instances.push(object);
        for id in self.own_ancestors(class).into_iter().rev() {
            let ClassValue { code, statics, .. } = self.heap.classes[id.0];
            let scope = self.heap.scope_in(statics);
            self.heap.set(scope, "this", Value::Object(object));
            self.budget.charge(code.fields.len() * 4);
            for field in code.fields.iter().filter(|field| !field.is_static) {
                if let Some(value) = &field.value {
                    let value = self.heap.defer(Thunk::Code(value, scope));
                    self.heap.set(object, &field.name, value);
                }
            }
        }
        object
    }

    /// Runs the first constructor among the ancestors of `class`, less the first `skipped`. With
    /// none, the arguments fill the fields, and a library's base class is called with them.
    pub(super) fn run_constructor(
        &mut self,
        object: ObjectId,
        class: &Value,
        skipped: usize,
        arguments: Arguments,
        site: Site,
    ) {
        let ancestors = self.ancestors(class).split_off(skipped);
        for ancestor in &ancestors {
            let Value::Class(id) = ancestor else { continue };
            let mut methods = self.heap.classes[id.0].code.methods.iter();
            if let Some(constructor) =
                methods.find(|method| method.kind == FunctionKind::Constructor)
            {
                let constructor = self.method(*id, constructor, Some(Value::Object(object)));
                self.call(&constructor, arguments, site);
                return;
            }
        }
        if let (Value::Class(id), 0) = (class, skipped) {
            self.fill_fields(object, *id, &arguments);
        }
        for base in ancestors.iter().filter(|base| matches!(base, Value::Library(_))) {
            let made = self.call(base, arguments.clone(), site);
            self.heap[object].tag = self.heap[object].tag.or(self.tag(&made));
        }
    }

    fn fill_fields(&mut self, object: ObjectId, class: ClassId, arguments: &Arguments) {
        let fields = self.heap.classes[class.0].code.fields.iter().map(|field| &field.name);
        let named = arguments.named.iter().map(|(name, value)| (name, value));
        for (name, value) in fields.zip(&arguments.positional).chain(named) {
            self.set_member(&Value::Object(object), name, value.clone());
        }
    }

    /// Gives a list or an object the type that Go writes before it.
    pub(super) fn literal(
        &mut self,
        declared: &'a Type,
        contents: Value,
        scope: ObjectId,
    ) -> Value {
        let site = self.here(scope);
        let (items, entries) = (self.items(&contents), self.entries(&contents));
        match self.resolve_type(declared, scope) {
            Value::Class(class) => {
                let ClassValue { code, outer, .. } = self.heap.classes[class.0];
                let Some(item_type) = &code.item else {
                    let object = self.instantiate(class);
                    let named = entries.unwrap_or_default();
                    self.fill_fields(
                        object,
                        class,
                        &Arguments { named, ..Arguments::of(items.unwrap_or_default()) },
                    );
                    return Value::Object(object);
                };
                if !self.budget.enter() {
                    return contents;
                }
                let mut typed = |item| match item {
                    Value::Object(id) if !matches!(self.heap[id].kind, Kind::Plain) => item,
                    Value::List(_) | Value::Object(_) => self.literal(item_type, item, outer),
                    _ => item,
                };
                let items =
                    items.map(|items| items.into_iter().map(&mut typed).collect::<Vec<_>>());
                let entries = entries.into_iter().flatten().map(|(key, item)| (key, typed(item)));
                let entries: Vec<_> = entries.collect();
                self.budget.leave();
                match items {
                    Some(items) => self.new_list(items),
                    None => self.new_object(entries),
                }
            }
            library @ Value::Library(_) => {
                let named = entries.unwrap_or_default();
                let arguments =
                    Arguments { named: named.clone(), ..Arguments::of(items.unwrap_or_default()) };
                let made = self.call(&library, arguments, site);
                for (name, value) in named {
                    self.set_member(&made, &name, value);
                }
                made
            }
            _ => contents,
        }
    }

    /// A value for which its declared type stands in, if evaluation says little about it.
    pub(super) fn typed(
        &mut self,
        value: Value,
        declared: Option<&'a Type>,
        scope: ObjectId,
    ) -> Value {
        match (self.heap.resolved(&value), declared) {
            (found @ (Value::Unknown | Value::Library(_)), Some(declared))
                if !declared.name.is_empty() =>
            {
                self.heap.defer(Thunk::Typed(declared, scope, found.clone(), self.here(scope)))
            }
            _ => value,
        }
    }

    /// The class or the library's symbol that a type names in a file.
    pub(crate) fn type_in(&mut self, file: FileId, declared: &Type) -> Value {
        let scope = self.run_file(file);
        self.resolve_type(declared, scope)
    }

    pub(super) fn resolve_type(&mut self, declared: &Type, scope: ObjectId) -> Value {
        let mut parts = declared.name.split('.');
        let Some(first) = parts.next().filter(|name| !name.is_empty()) else {
            return Value::Unknown;
        };
        let mut named = self.lookup(first, scope);
        // A variable or a property may have the name of the type, or of its package.
        if !matches!(self.force(&named), Value::Class(_) | Value::Module(_)) {
            let file_scope = self.run_file(self.heap.file_of(scope));
            named = self.lookup(first, file_scope);
        }
        let named = parts.fold(named, |outer, name| self.member(&outer, name));
        self.force(&named)
    }

    pub(super) fn value_of_type(
        &mut self,
        declared: &Type,
        scope: ObjectId,
        found: &Value,
        site: Site,
    ) -> Value {
        match self.resolve_type(declared, scope) {
            class @ Value::Class(_) if *found == Value::Unknown => self.instance_of(&class),
            Value::Class(id) if !self.heap.classes[id.0].code.fields.is_empty() => {
                self.instance_of(&Value::Class(id))
            }
            library @ Value::Library(_) => H::typed(self, &library, found, site)
                .unwrap_or_else(|| if *found == Value::Unknown { library } else { found.clone() }),
            _ => found.clone(),
        }
    }

    /// The instance that dependency injection would give: the only one that the code has made, or
    /// else one that is made with unknown arguments.
    pub(crate) fn instance_of(&mut self, class: &Value) -> Value {
        let Value::Class(id) = self.force(class) else { return Value::Unknown };
        let ClassValue { code, file, ref instances, ref stand_in, .. } = self.heap.classes[id.0];
        if let Some(stand_in) = stand_in {
            return stand_in.clone();
        }
        if let [only] = instances[..] {
            return Value::Object(only);
        }
        let site = Site { file, line: code.line };
        let object = self.instantiate(id);
        self.heap.classes[id.0].stand_in = Some(Value::Object(object));
        let prefix = self.standard.factory_prefix.as_ref();
        let factory =
            prefix.and_then(|prefix| self.global(file, &format!("{prefix}{}", code.name)));
        if let Some(factory) = factory {
            let made = self.apart(site, |eval| eval.call(&factory, Arguments::partial([]), site));
            let made =
                self.items(&made).and_then(|results| results.into_iter().next()).unwrap_or(made);
            if self.class_of(&made) == Some(Value::Class(id)) {
                self.heap.classes[id.0].stand_in = Some(made.clone());
                return made;
            }
        }
        self.apart(site, |eval| {
            eval.run_constructor(object, &Value::Class(id), 0, Arguments::partial([]), site);
        });
        Value::Object(object)
    }

    /// Calls each decorator with what it decorates, in a language where decorators are calls.
    ///
    /// The results are dropped. A wrapper that a decorator returns would only hide the function
    /// from the decorators above it, which register it as a handler.
    pub(super) fn decorate(
        &mut self,
        decorated: &Value,
        decorators: &'a [Decorator],
        scope: ObjectId,
    ) {
        if !self.standard.applies_decorators {
            return;
        }
        for Decorator { code, line } in decorators.iter().rev() {
            let decorator = match code {
                Code::Call(call) => self.run_call(call, scope, true).unwrap_or_default(),
                _ => self.value_of(code, scope),
            };
            let site = Site { file: self.heap.file_of(scope), line: *line };
            // A library's decorator is not taken to call the function: it may be a task or a hook.
            let callbacks = self.callbacks.len();
            self.call(&decorator, Arguments::of([decorated.clone()]), site);
            self.callbacks.truncate(callbacks);
        }
    }

    /// The decorators of a function or a class.
    pub(crate) fn decorators(&mut self, value: &Value) -> Vec<Applied> {
        let (decorators, scope) = match self.force(value) {
            Value::Function(id) => {
                (&self.heap.closures[id].code.decorators, self.heap.closures[id].scope)
            }
            Value::Class(id) => {
                (&self.heap.classes[id.0].code.decorators, self.heap.classes[id.0].statics)
            }
            _ => return Vec::new(),
        };
        decorators.iter().map(|decorator| self.applied(decorator, scope)).collect()
    }

    /// A decorator of a class or of one of its members, evaluated inside that class.
    pub(crate) fn decorator_on(
        &mut self,
        class: &Value,
        decorator: &'a Decorator,
    ) -> Option<Applied> {
        let scope = self.class(class)?.statics;
        Some(self.applied(decorator, scope))
    }

    fn applied(&mut self, Decorator { code, line }: &'a Decorator, scope: ObjectId) -> Applied {
        let (callee, arguments) = match code {
            Code::Call(call) => (&call.callee, self.arguments(call, scope).unwrap_or_default()),
            _ => (code, Arguments::default()),
        };
        let callee = self.value_of(callee, scope);
        Applied {
            name: code.last_name().unwrap_or_default().to_owned(),
            callee: self.force(&callee),
            arguments,
            site: Site { file: self.heap.file_of(scope), line: *line },
        }
    }
}
