//! The code of one service: which function a call means, and what each function does.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::{
    Shared, clients,
    request::Request,
    value::{Kind, Value, Values},
};
use crate::jvm::{
    build::{Config, ModuleId},
    index::{FunctionId, Index, TypeId},
    protocols,
    syntax::{Parameter, TypeKind, TypeName, simple_name},
};

/// The types, besides clients, of the results for whose sake a function is followed.
const URL_PARTS: [&str; 12] = [
    "String",
    "URI",
    "URL",
    "StringBuilder",
    "UriComponents",
    "UriComponentsBuilder",
    "UriBuilder",
    "HttpMethod",
    "ServiceInstance",
    "InstanceInfo",
    "Optional",
    "T",
];

/// The types in which Spring may inject a bean, or several.
const HOLDERS: [&str; 9] = [
    "Optional",
    "ObjectProvider",
    "ObjectFactory",
    "Provider",
    "Supplier",
    "Lazy",
    "List",
    "Set",
    "Collection",
];

/// What a function does, in terms of its parameters.
#[derive(Default)]
pub(super) struct Summary {
    pub(super) returns: Values,
    /// Its own and those of the functions that it calls.
    pub(super) requests: BTreeSet<Request>,
    /// What it leaves in the fields of its object.
    pub(super) fields: BTreeMap<String, Values>,
    /// The arguments of each constructor that it calls, with that constructor's type.
    pub(super) constructs: Vec<(TypeId, Vec<Values>)>,
}

pub(super) struct Service<'i> {
    pub(super) index: &'i Index<'i>,
    pub(super) shared: &'i Shared<'i>,
    pub(super) config: &'i Config,
    pub(super) classpath: &'i [ModuleId],
    /// The functions that lead to a request, by their names.
    pub(super) senders: BTreeMap<&'i str, BTreeSet<FunctionId>>,
    /// By the object's class and the function; none while it is being worked out.
    pub(super) summaries: IndexMap<(TypeId, FunctionId), Option<Rc<Summary>>, RandomState>,
    /// By the object's class and the field's name; empty while it is being worked out.
    pub(super) fields: BTreeMap<(TypeId, String), Values>,
    /// How often a field was read while it was being worked out.
    pub(super) early_reads: usize,
    /// The functions to which some call leads.
    pub(super) called: BTreeSet<FunctionId>,
    /// How deep the running code is, through all the bodies that led to it.
    pub(super) depth: usize,
    last_number: usize,
}

impl<'i> Service<'i> {
    pub(super) fn new(
        index: &'i Index<'i>,
        shared: &'i Shared<'i>,
        module: ModuleId,
        config: &'i Config,
    ) -> Self {
        let classpath = &index.project.modules[module].classpath;
        let (senders, summaries, fields, called) = Default::default();
        Self {
            index,
            shared,
            config,
            classpath,
            senders,
            summaries,
            fields,
            called,
            early_reads: 0,
            depth: 0,
            last_number: 0,
        }
    }

    /// Forgets what was worked out while some senders were still unknown.
    pub(super) fn forget_runs(&mut self) {
        (self.summaries, self.fields, self.called) = Default::default();
    }

    /// A number that has not been given before.
    pub(super) fn next_number(&mut self) -> usize {
        self.last_number += 1;
        self.last_number
    }

    /// The summary of a function that is called, if it can send a request or give part of one.
    pub(super) fn callee(&mut self, this: TypeId, id: FunctionId) -> Option<Rc<Summary>> {
        let namesakes = self.senders.get(self.index.function(id).name.as_str());
        if !namesakes.is_some_and(|senders| senders.contains(&id)) && !self.gives_part(id) {
            return None;
        }
        let summary = self.summary(this, id)?;
        self.called.insert(id);
        Some(summary)
    }

    fn gives_part(&self, id: FunctionId) -> bool {
        self.index.function(id).returns.as_ref().is_none_or(|used| {
            URL_PARTS.contains(&simple_name(&used.name))
                || clients::kind_of(&used.name).is_some()
                || protocols::clients::may_be_known(simple_name(&used.name))
                || self.index.function(id).name.ends_with("Topics")
                || self.shared.declared_names.contains(&used.name)
        })
    }

    pub(super) fn is_declared_client(&self, value: &Value) -> bool {
        matches!(value.kind, Kind::Instance(id) if self.shared.declared.contains_key(&id))
    }

    /// Whether one value stands for a container and its items alike.
    pub(super) fn stands_for_items(&self, value: &Value) -> bool {
        value.kind == Kind::Discovered || self.is_declared_client(value)
    }

    /// Whether it can matter which class's function of this name runs. Finding them parses them all.
    pub(super) fn depends_on_class(&self, id: TypeId, name: &str) -> bool {
        let named = self.functions_named(id, name);
        named.is_empty()
            || named.into_iter().any(|id| self.gives_part(id))
            || self.senders.get(name).is_some_and(|senders| !senders.is_empty())
    }

    pub(super) fn is_concrete(&self, id: TypeId) -> bool {
        !matches!(self.index.get(id).kind, TypeKind::Interface | TypeKind::AbstractClass)
    }

    pub(super) fn parameters(&self, id: FunctionId) -> &'i [Parameter] {
        self.index.function(id).parameters.as_deref().unwrap_or_default()
    }

    pub(super) fn can_see(&self, id: TypeId) -> bool {
        self.classpath.contains(&self.index.module_of(id))
    }

    /// The classes that an object of this type may have in this service.
    pub(super) fn implementations(&self, id: TypeId) -> Vec<TypeId> {
        let mut classes = if self.is_concrete(id) { Vec::new() } else { self.index.subtypes(id) };
        classes.retain(|class| self.is_concrete(*class) && self.can_see(*class));
        if classes.is_empty() { vec![id] } else { classes }
    }

    /// The nearest first.
    pub(super) fn functions_named(&self, this: TypeId, name: &str) -> Vec<FunctionId> {
        let all = self.index.lineage(this).into_iter().flat_map(|id| self.index.functions(id));
        all.filter(|id| self.index.function(*id).name == name).collect()
    }

    /// Those of `named` that fit the arguments best. Of equals, the nearest class's win.
    pub(super) fn overloads(&self, named: Vec<FunctionId>, given: &[Values]) -> Vec<FunctionId> {
        let misfit = |id: &FunctionId| {
            let parameters = self.parameters(*id);
            let differs = |(parameter, values): &(&Parameter, &Values)| {
                let kind = self.kind(id.owner, &parameter.type_name);
                values.iter().any(|value| value.kind != kind && !value.is_unknown())
            };
            let kinds = parameters.iter().zip(given).filter(differs).count();
            (parameters.len().abs_diff(given.len()), kinds, self.index.function(*id).body.is_none())
        };
        if named.len() < 2 {
            return named;
        }
        let least = named.iter().map(misfit).min();
        let best: Vec<_> = named.into_iter().filter(|id| Some(misfit(id)) == least).collect();
        best.iter().copied().filter(|id| id.owner == best[0].owner).collect()
    }

    /// Gives the kind of a declared type to the values of which nothing else is known.
    pub(super) fn typed(&self, scope: TypeId, used: Option<&TypeName>, values: Values) -> Values {
        if let Some(stub) = used.and_then(|used| self.stub(scope, &used.name)) {
            return vec![stub];
        }
        let is_vague = |value: &Value| value.is_unknown() || value.kind == Kind::Fluent;
        let Some(used) = used.filter(|_| values.iter().any(is_vague)) else { return values };
        let kind = self.kind(scope, used);
        let retype = |value: Value| match kind {
            Kind::Text => value,
            _ if is_vague(&value) => Value { kind, ..value },
            _ => value,
        };
        values.into_iter().map(retype).collect()
    }

    pub(super) fn kind(&self, scope: TypeId, used: &TypeName) -> Kind {
        if let [held] = &used.arguments[..]
            && HOLDERS.contains(&simple_name(&used.name))
            && self.shared.declared_names.contains(&held.name)
        {
            return self.kind(scope, held);
        }
        match self.index.resolve(scope, &used.name) {
            _ if used.dimensions > 0 => Kind::Text,
            Some(id) => {
                let mut above = self.index.get(id).supertypes.iter();
                above.find_map(|used| clients::kind_of(&used.name)).unwrap_or(Kind::Instance(id))
            }
            None => clients::kind_of(&used.name)
                .or_else(|| self.remote_kind(scope, &used.name))
                .unwrap_or(Kind::Text),
        }
    }
}
