//! Finds what a call runs, and runs it.

use super::{
    Arguments, Closure, Eval, Host, Invocation, ObjectId, Symbol, Value,
    flow::{Exit, Flow},
    heap::{Kind, Thunk},
    limits::MAX_RECURSION,
    standard::{GeneralOperation, Operation},
};
use crate::code::{Call, Code, Function, FunctionKind, Parameter, ParameterKind, Site};

impl<'a, H: Host<'a>> Eval<'a, H> {
    pub(super) fn run_call(&mut self, call: &'a Call, scope: ObjectId, is_decorator: bool) -> Flow {
        let site = Site { file: self.heap.file_of(scope), line: call.line };
        let (receiver, name, callee) = match &call.callee {
            Code::Super => return self.call_super(None, call, scope, site),
            Code::Member(object, name) if matches!(**object, Code::Super) => {
                return self.call_super(Some(name), call, scope, site);
            }
            Code::Member(object, name) => {
                let receiver = self.run(object, scope)?;
                match self.block_called_on(&receiver, name, scope) {
                    Some(block) => (None, name.as_str(), block),
                    None => (Some(receiver), name.as_str(), Value::Unknown),
                }
            }
            Code::Name(name) => match self.find(name, scope) {
                Some(callee) => (None, name.as_str(), self.with_builder(callee, scope)),
                None => match self.implicit_receiver(name, scope, site) {
                    Some(receiver) => (Some(receiver), name.as_str(), Value::Unknown),
                    None => (None, name.as_str(), self.library_global(name, scope)),
                },
            },
            other => (None, "", self.run(other, scope)?),
        };
        let arguments = self.arguments(call, scope)?;
        Ok(self.dispatch(Invocation { receiver, name, callee, arguments, site, is_decorator }))
    }

    pub(super) fn arguments(&mut self, call: &'a Call, scope: ObjectId) -> Result<Arguments, Exit> {
        let types = call
            .type_arguments
            .iter()
            .map(|declared| self.heap.defer(Thunk::Type(declared, scope)));
        let mut arguments = Arguments { types: types.collect(), ..Arguments::default() };
        for argument in &call.arguments {
            let value = self.run(&argument.value, scope)?;
            if let Some(name) = &argument.name {
                arguments.named.push((name.clone(), value));
            } else if !matches!(argument.value, Code::Spread(_)) {
                arguments.positional.push(value);
            } else if let Some(items) = self.items(&value) {
                arguments.positional.extend(items);
            } else if let Some(entries) = self.entries(&value) {
                arguments.named.extend(entries);
            } else {
                arguments.is_partial |= value != Value::Null;
            }
        }
        Ok(arguments)
    }

    /// The enclosing receiver on which a bare name is a method of the host's or an extension.
    fn implicit_receiver(&mut self, name: &str, scope: ObjectId, site: Site) -> Option<Value> {
        let mut next = Some(scope).filter(|_| self.standard.implicit_this);
        while let Some(current) = next {
            if let Some(this) = self.heap[current].fields.get("this").cloned() {
                let this = self.force(&this);
                let is_hosts = self.tag(&this).is_some_and(|tag| self.host.has_method(tag, name));
                if is_hosts
                    || (!matches!(this, Value::Class(_))
                        && self.extension(&this, name, None, site).is_some())
                {
                    return Some(this);
                }
            }
            next = self.heap.parent_of(current);
        }
        None
    }

    fn call_super(
        &mut self,
        method: Option<&str>,
        call: &'a Call,
        scope: ObjectId,
        site: Site,
    ) -> Flow {
        let arguments = self.arguments(call, scope)?;
        let this = self.lookup("this", scope);
        let (this, class) = (self.force(&this), self.find("<class>", scope));
        let Some(class @ Value::Class(id)) = class else { return Ok(Value::Unknown) };
        let running = self.frames.last().and_then(|frame| frame.function);
        let constructor = running.filter(|function| function.kind == FunctionKind::Constructor);
        match (method.filter(|name| constructor.is_none_or(|own| own.name != *name)), &this) {
            (None, Value::Object(object)) => {
                self.run_constructor(*object, &class, 1, arguments, site);
            }
            (None, _) => {}
            (Some(name), _) => {
                let callee = self.inherited_member(id, name, &this).unwrap_or_default();
                let (receiver, callee) = (Some(this), self.force(&callee));
                return Ok(self.invoke(Invocation {
                    receiver,
                    name,
                    callee,
                    arguments,
                    site,
                    is_decorator: false,
                }));
            }
        }
        Ok(Value::Null)
    }

    pub(crate) fn call(&mut self, callee: &Value, arguments: Arguments, site: Site) -> Value {
        self.dispatch(Invocation {
            receiver: None,
            name: "",
            callee: callee.clone(),
            arguments,
            site,
            is_decorator: false,
        })
    }

    pub(crate) fn call_method(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: Arguments,
        site: Site,
    ) -> Value {
        let receiver = Some(receiver.clone());
        self.dispatch(Invocation {
            receiver,
            name,
            callee: Value::Unknown,
            arguments,
            site,
            is_decorator: false,
        })
    }

    /// Makes a call for each value that its receiver and its callee may be.
    fn dispatch(&mut self, mut call: Invocation<'_>) -> Value {
        if !self.budget.enter() {
            self.budget.cut(call.site);
            return Value::Unknown;
        }
        let result = match call.receiver.take().map(|receiver| self.force(&receiver)) {
            Some(Value::Either(receivers)) => {
                let calls = receivers.iter().map(|receiver| self.invoke_on(receiver, call.clone()));
                Value::either(calls.collect::<Vec<_>>())
            }
            Some(receiver) => self.invoke_on(&receiver, call),
            None => self.invoke_each(call),
        };
        self.budget.leave();
        result
    }

    fn invoke_on(&mut self, receiver: &Value, call: Invocation<'_>) -> Value {
        let callee = self.member(receiver, call.name);
        self.invoke_each(Invocation { receiver: Some(receiver.clone()), callee, ..call })
    }

    fn invoke_each(&mut self, call: Invocation<'_>) -> Value {
        match self.force(&call.callee) {
            Value::Either(callees) => {
                let calls = callees.iter().map(|callee| {
                    self.invoke_each(Invocation { callee: callee.clone(), ..call.clone() })
                });
                Value::either(calls.collect::<Vec<_>>())
            }
            Value::Method(owner, name) => {
                let receiver = Some(Value::Object(owner));
                self.invoke(Invocation { receiver, name: &name, callee: Value::Unknown, ..call })
            }
            Value::Null => self.invoke(Invocation { callee: Value::Unknown, ..call }),
            callee => self.invoke(Invocation { callee, ..call }),
        }
    }

    fn invoke(&mut self, call: Invocation<'_>) -> Value {
        if let Some(result) = H::call(self, &call) {
            return result;
        }
        match call.callee {
            Value::Function(id) if self.heap.closures[id].code.body.is_some() => {
                return self.run_function(
                    self.heap.closures[id].clone(),
                    call.arguments,
                    call.site,
                );
            }
            Value::Class(class) => return self.construct(class, call.arguments, call.site),
            _ => {}
        }
        let count = Some(call.arguments.positional.len());
        let extension = call
            .receiver
            .as_ref()
            .and_then(|receiver| self.extension(receiver, call.name, count, call.site));
        if let Some(extension) = extension {
            return self.run_function(extension, call.arguments, call.site);
        }
        if let Some(result) = self.standard_call(&call).or_else(|| H::unknown_call(self, &call)) {
            return result;
        }
        self.hand_over(&call.arguments);
        let named = self.symbol(&call.callee).map(|symbol| (symbol.name.clone(), symbol.is_global));
        match (named, &call.callee) {
            (Some((name, is_global)), _) => {
                let made = Symbol {
                    name,
                    is_global,
                    parent: Some(call.callee),
                    arguments: Some(call.arguments),
                    site: Some(call.site),
                };
                Value::Library(self.heap.object(Kind::Library(made.into())))
            }
            (_, Value::Function(id)) => {
                let Closure { code, scope, .. } = self.heap.closures[*id];
                self.typed(Value::Unknown, code.returns.as_ref(), scope)
            }
            _ => Value::Unknown,
        }
    }

    /// Notes what unread code may do with its arguments: call the functions, and fill the objects.
    pub(crate) fn hand_over(&mut self, arguments: &Arguments) {
        for value in arguments.values() {
            match self.heap.resolved(value).clone() {
                Value::Object(id) if matches!(self.heap[id].kind, Kind::Plain) => {
                    self.heap[id].is_open = true;
                    let fields = self.heap[id].fields.values();
                    self.budget.charge(fields.len());
                    self.callbacks.extend(
                        fields.filter(|field| matches!(field, Value::Function(_))).cloned(),
                    );
                }
                function @ Value::Function(_) => self.callbacks.push(function),
                Value::Deferred(id)
                    if matches!(self.heap.thunks[id], Thunk::Code(Code::Function(_), _)) =>
                {
                    self.callbacks.push(value.clone());
                }
                _ => {}
            }
        }
    }

    /// The extension function of the project that takes a call's receiver and arguments.
    pub(crate) fn extension_for(&mut self, call: &Invocation<'_>) -> Option<Closure<'a>> {
        let count = call.arguments.values().count();
        let extension =
            self.extension(call.receiver.as_ref()?, call.name, Some(count), call.site)?;
        takes(extension.code, count).then_some(extension)
    }

    /// Makes a call as one of that function, although a library may have a method of its name.
    pub(crate) fn call_extension(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let extension = self.extension_for(call)?;
        Some(self.run_function(extension, call.arguments.clone(), call.site))
    }

    /// The extension function of that name for a receiver, preferably one for `count` arguments.
    fn extension(
        &mut self,
        receiver: &Value,
        name: &str,
        count: Option<usize>,
        site: Site,
    ) -> Option<Closure<'a>> {
        if !self.standard.extensions {
            return None;
        }
        let mut fallback = None;
        for file in [site.file].into_iter().chain(self.linker.declaring(site.file, name)) {
            for code in
                self.sources.module(file).methods.iter().filter(|method| method.name == name)
            {
                let scope = self.run_file(file);
                let declared =
                    code.receiver.as_ref().and_then(|receiver| receiver.declared.as_ref());
                if let Some(class @ Value::Class(_)) =
                    declared.map(|declared| self.resolve_type(declared, scope))
                    && !self
                        .class_of(receiver)
                        .is_some_and(|own| self.ancestors(&own).contains(&class))
                {
                    continue;
                }
                let closure = Closure {
                    code,
                    file,
                    class: None,
                    this: Some(receiver.clone()),
                    scope,
                    bound: None,
                };
                if count.is_none_or(|count| takes(code, count)) {
                    return Some(closure);
                }
                fallback.get_or_insert(closure);
            }
        }
        fallback
    }

    pub(crate) fn function(&mut self, value: &Value) -> Option<&Closure<'a>> {
        if let Value::Function(id) = self.force(value) {
            Some(&self.heap.closures[id])
        } else {
            None
        }
    }

    /// What a forced value may wrap: the arguments of the call that returned it, if it is a new
    /// function or something of a library.
    pub(crate) fn wrapped(&mut self, value: &Value) -> Vec<Value> {
        if let Value::Function(id) = value {
            return self.wrappers.get(id).cloned().unwrap_or_default();
        }
        let Some(symbol) = self.symbol(value) else { return Vec::new() };
        let given = symbol.arguments.iter().flat_map(Arguments::values);
        symbol.parent.iter().chain(given).cloned().collect()
    }

    /// Whether any call has run this code.
    pub(crate) fn has_run(&self, function: &Function) -> bool {
        self.budget.has_run(function)
    }

    /// Calls a function with a receiver, unless it is bound to one: a block of a Kotlin builder.
    pub(crate) fn call_on(
        &mut self,
        function: &Value,
        this: &Value,
        arguments: Arguments,
        site: Site,
    ) -> Value {
        let bound = self.block_on(function, this);
        self.call(&bound, arguments, site)
    }

    fn block_on(&mut self, function: &Value, this: &Value) -> Value {
        let is_block = |code: &Function| {
            code.name.is_empty()
                && code.parameters.iter().all(|parameter| parameter.name() == Some("it"))
        };
        match self.function(function).cloned() {
            Some(closure)
                if self.standard.implicit_this
                    && closure.this.is_none()
                    && is_block(closure.code) =>
            {
                self.heap.closure(Closure { this: Some(this.clone()), ..closure })
            }
            _ => function.clone(),
        }
    }

    /// The block in a variable that is called as if it were a builder's method: `route.build()`.
    fn block_called_on(&mut self, receiver: &Value, name: &str, scope: ObjectId) -> Option<Value> {
        let tag = self.standard.trailing_blocks.then(|| self.tag(receiver))??;
        let variable = (!self.host.has_method(tag, name)).then(|| self.find(name, scope))??;
        Some(self.block_on(&variable, receiver)).filter(|block| *block != variable)
    }

    /// A block that is called inside a builder, as in `route("v1") { build() }`, runs on it.
    fn with_builder(&mut self, callee: Value, scope: ObjectId) -> Value {
        let this = self.standard.implicit_this.then(|| self.lookup("this", scope));
        match this.filter(|this| self.tag(this).is_some()) {
            Some(builder) => self.block_on(&callee, &builder),
            None => callee,
        }
    }

    fn run_function(
        &mut self,
        mut closure: Closure<'a>,
        mut arguments: Arguments,
        site: Site,
    ) -> Value {
        if let Some(mut bound) = closure.bound.take() {
            bound.positional.append(&mut arguments.positional);
            bound.named.append(&mut arguments.named);
            arguments = Arguments { is_partial: arguments.is_partial, ..*bound };
        }
        closure.code = self.overload(&closure, &arguments);
        let code = closure.code;
        let Some(body) = &code.body else { return Value::Unknown };
        let is_tagged = |value: &Value| matches!(self.heap.resolved(value), Value::Object(id) if self.heap[*id].tag.is_some());
        let has_tagged = arguments.values().chain(&closure.this).any(is_tagged);
        if let Some(last) = self.budget.idle_result(code).filter(|_| !has_tagged) {
            return if code.parameters.is_empty() { last.clone() } else { Value::Unknown };
        }
        if self.stops_recursion(code, has_tagged, site) {
            return Value::Unknown;
        }
        let key = self.call_key(&closure, &arguments);
        if let Some(earlier) = key.and_then(|key| self.start_or_repeat(key)) {
            return earlier;
        }

        let (start, first_new, given) =
            (self.budget.mark(), self.heap.closures.len(), arguments.positional.clone());
        self.push_frame(Some(code), site);
        let scope = self.heap.scope_in(closure.scope);
        self.bind_receiver(&closure, &mut arguments, scope);
        self.bind_parameters(&closure, arguments, scope);
        let flow = match body.code() {
            // The scope of the parameters is new, so the body needs no other.
            Code::Block(steps) => self.run_block(steps, scope),
            body => self.run(body, scope),
        };
        match flow {
            Err(Exit::Return(result)) => self.note_result(result),
            Err(Exit::Halt) => self.note_result(Value::Unknown),
            _ => {}
        }
        let results = self.frames.pop().map(|frame| frame.results).unwrap_or_default();
        let result = if results.is_empty() {
            Value::Unknown
        } else {
            H::either(self, &results, None).unwrap_or_else(|| Value::either(results))
        };
        if let Value::Function(id) = result
            && id >= first_new
        {
            // The innermost call that returned it is the one that was given what it wraps.
            self.wrappers.entry(id).or_insert(given);
        }
        let result = self.typed(result, code.returns.as_ref(), closure.scope);
        self.budget.record_run(code, start, &result);
        if let Some(key) = key {
            self.finish_call(key, start, &result);
        }
        result
    }

    /// Whether a function is on the stack too often to be called again.
    ///
    /// Recursion on an unknown condition would never end by itself, so it ends early. A walk over a
    /// known table, which declares something at each level, goes deeper and is listed if it is cut.
    fn stops_recursion(&mut self, code: &Function, has_tagged: bool, site: Site) -> bool {
        let frames = self.frames.iter().rev();
        let mut running =
            frames.filter(|frame| frame.function.is_some_and(|own| std::ptr::eq(own, code)));
        let Some(latest) = running.next() else { return false };
        let is_walk = latest.uncertain_branches == self.uncertain_branches
            && !self.budget.effects_since(latest.start).is_empty();
        let most = if is_walk || has_tagged || !self.is_conditional() { MAX_RECURSION } else { 2 };
        let stops = 1 + running.count() >= most;
        if stops && is_walk {
            self.budget.cut(site);
        }
        stops
    }

    /// The method of the same name and class that takes this many arguments.
    fn overload(&self, closure: &Closure<'a>, arguments: &Arguments) -> &'a Function {
        let count = arguments.positional.len() + arguments.named.len();
        let Some(class) =
            closure.class.filter(|_| !arguments.is_partial && !takes(closure.code, count))
        else {
            return closure.code;
        };
        let mut methods = self.heap.classes[class.0].code.methods.iter();
        methods
            .find(|method| {
                method.name == closure.code.name && method.body.is_some() && takes(method, count)
            })
            .unwrap_or(closure.code)
    }

    fn bind_receiver(&mut self, closure: &Closure<'a>, arguments: &mut Arguments, scope: ObjectId) {
        let Closure { code, class, .. } = *closure;
        let class = class.map(Value::Class);
        let declared = code.receiver.as_ref().and_then(|receiver| receiver.declared.as_ref());
        let this = match (&closure.this, &class) {
            (Some(this), _) => Some(self.typed(this.clone(), declared, closure.scope)),
            (None, Some(_)) if code.kind == FunctionKind::Static => class.clone(),
            // `Base.method(self)` passes the receiver as the first argument.
            _ if code.receiver.is_some()
                && !arguments.is_partial
                && !arguments.positional.is_empty() =>
            {
                Some(arguments.positional.remove(0))
            }
            // Kotlin's member extension has a receiver of another type than its class.
            (None, Some(_)) if declared.is_some() && self.standard.implicit_this => {
                Some(self.typed(Value::Unknown, declared, closure.scope))
            }
            (None, Some(class)) => Some(self.heap.defer(Thunk::Instance(class.clone()))),
            (None, None) => {
                code.receiver.as_ref().map(|_| self.typed(Value::Unknown, declared, closure.scope))
            }
        };
        if let Some(class) = class {
            self.heap.set(scope, "<class>", class);
        }
        if let Some(this) = this {
            if let Some(receiver) = &code.receiver {
                self.bind(&receiver.pattern, this.clone(), scope);
            }
            self.heap.set(scope, "this", this);
        }
    }

    fn bind_parameters(&mut self, closure: &Closure<'a>, arguments: Arguments, scope: ObjectId) {
        let Arguments { mut positional, mut named, is_partial, .. } = arguments;
        if self.standard.trailing_blocks
            && !is_partial
            && let Some(last) = closure.code.parameters.last()
            && let (ParameterKind::Plain, Some(name)) = (last.kind, last.name())
            && named.iter().all(|(own, _)| own != name)
            && let Some(block) = positional.pop_if(|last| matches!(last, Value::Function(_)))
        {
            named.push((name.to_owned(), block));
        }
        let mut positional = positional.into_iter();
        for parameter in &closure.code.parameters {
            let labelled =
                named.iter().rposition(|(name, _)| Some(name.as_str()) == parameter.name());
            let value = match parameter.kind {
                ParameterKind::Rest => {
                    let rest = positional.by_ref().chain(is_partial.then_some(Value::Unknown));
                    self.new_list(rest)
                }
                ParameterKind::NamedRest => self.new_object(std::mem::take(&mut named)),
                ParameterKind::Plain | ParameterKind::Field => {
                    let given = labelled
                        .map(|position| named.remove(position).1)
                        .or_else(|| positional.next());
                    let value = self.argument_or_default(parameter, given, is_partial, scope);
                    self.typed(value, parameter.declared.as_ref(), closure.scope)
                }
            };
            if let (ParameterKind::Field, Some(name), Some(this)) =
                (parameter.kind, parameter.name(), &closure.this)
            {
                self.set_member(this, name, value.clone());
            }
            self.bind(&parameter.pattern, value, scope);
        }
    }

    fn argument_or_default(
        &mut self,
        parameter: &'a Parameter,
        given: Option<Value>,
        is_partial: bool,
        scope: ObjectId,
    ) -> Value {
        match (given, &parameter.default) {
            (None | Some(Value::Unset { .. }), Some(default)) => {
                match self.value_of(default, scope) {
                    Value::Null if is_partial => Value::Unknown,
                    value if is_partial => value.into_setting(),
                    value => value,
                }
            }
            (Some(value), _) => value,
            (None, None) if is_partial => Value::Unknown,
            (None, None) => Value::Null,
        }
    }

    /// The result of a function or a method of the standard library.
    fn standard_call(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let standard = self.standard;
        let function =
            self.symbol(&call.callee).and_then(|symbol| standard.functions.get(&symbol.name));
        let (operation, subject) = if let Some(operation) = function {
            (*operation, None)
        } else {
            let (receiver, operation) =
                (call.receiver.as_ref()?, *standard.methods.get(call.name)?);
            let applies = match (receiver, operation) {
                (_, Operation::General(_))
                | (Value::Text(_) | Value::Unset { .. } | Value::List(_) | Value::Integer(_), _) => {
                    true
                }
                (Value::Object(id), _) => {
                    self.heap[*id].tag.is_none() && matches!(self.heap[*id].kind, Kind::Plain)
                }
                _ => false,
            };
            applies.then(|| (operation, Some(receiver.clone())))?
        };
        let mut arguments = call.arguments.clone();
        arguments.positional.splice(..0, subject);
        match operation {
            Operation::General(operation) => {
                self.general_operation(operation, arguments, call.site)
            }
            Operation::Text(operation) => Some(self.text_operation(operation, &arguments)),
            Operation::Collection(operation) => {
                self.collection_operation(operation, &arguments, call.site)
            }
        }
    }

    fn general_operation(
        &mut self,
        operation: GeneralOperation,
        mut arguments: Arguments,
        site: Site,
    ) -> Option<Value> {
        let first = arguments.get(0, "key")?.clone();
        let second = arguments.get(1, "default").cloned();
        Some(match operation {
            GeneralOperation::Identity => first,
            GeneralOperation::Setting | GeneralOperation::SettingOrEmpty => {
                let name = self.known_text(&first)?;
                match (
                    self.setting(&name, matches!(operation, GeneralOperation::SettingOrEmpty)),
                    second,
                ) {
                    (Value::Unset { .. }, Some(default)) if default != Value::Null => {
                        self.force(&default).into_setting()
                    }
                    (value, _) => value,
                }
            }
            GeneralOperation::SettingAndPresence => {
                let name = self.known_text(&first)?;
                let value = self.setting(&name, true);
                let is_set = Value::Likely(matches!(value, Value::Text(_)));
                self.new_list([value, is_set])
            }
            GeneralOperation::Then | GeneralOperation::Also => {
                let function = second.filter(|function| self.function(function).is_some())?;
                let result =
                    self.call_on(&function, &first, Arguments::partial([first.clone()]), site);
                if matches!(operation, GeneralOperation::Then) { result } else { first }
            }
            GeneralOperation::Call => {
                self.function(&first)?;
                arguments.positional.drain(..1.min(arguments.positional.len()));
                self.call(&first, arguments, site)
            }
            GeneralOperation::Bind | GeneralOperation::Partial => {
                let Some(mut closure) = self.function(&first).cloned() else {
                    return matches!(first, Value::Method(..)).then_some(first);
                };
                let is_bind = matches!(operation, GeneralOperation::Bind);
                closure.this = closure.this.or(second.filter(|_| is_bind));
                arguments
                    .positional
                    .drain(..(1 + usize::from(is_bind)).min(arguments.positional.len()));
                self.heap.closure(Closure { bound: Some(arguments.into()), ..closure })
            }
            GeneralOperation::Import => {
                let name = self.known_text(&first)?;
                self.import(site.file, &name)
            }
        })
    }
}

/// Whether a function can be called with this many arguments.
fn takes(function: &Function, count: usize) -> bool {
    let parameters = || function.parameters.iter();
    let is_rest = |parameter: &Parameter| {
        matches!(parameter.kind, ParameterKind::Rest | ParameterKind::NamedRest)
    };
    let required =
        parameters().filter(|parameter| parameter.default.is_none() && !is_rest(parameter)).count();
    count >= required && (count <= function.parameters.len() || parameters().any(is_rest))
}
