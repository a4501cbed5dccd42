//! Follows a call into the scanned sources, or hands it to what is known of libraries.

use std::collections::BTreeSet;

use super::{
    call::Call,
    clients,
    frame::Frame,
    library,
    value::{self, Kind, Value, Values, bind, text, tidy, unknown},
};
use crate::jvm::{
    index::{FunctionId, TypeId},
    protocols::clients::CONSTRUCTOR,
    syntax::{property_of, simple_name},
};

impl Frame<'_, '_> {
    pub(super) fn call_on(&mut self, receivers: &[Value], call: &Call<'_>) -> Values {
        let missing = unknown("");
        let receivers = if receivers.is_empty() { &missing } else { receivers };
        tidy(receivers.iter().flat_map(|receiver| self.apply(receiver, call)).collect())
    }

    /// Whoever gets a method reference may call it, with anything.
    pub(super) fn reference(&mut self, receivers: &[Value], call: &Call<'_>) -> Values {
        if !self.lent.is_empty() {
            return self.member(&self.lent.clone(), call.name);
        }
        for receiver in receivers {
            let counts = match receiver.kind {
                _ if receiver.is_client() => BTreeSet::from([1]),
                Kind::Instance(id) | Kind::Class(id) => {
                    let named = self.service.functions_named(id, call.name);
                    named.iter().map(|id| self.service.parameters(*id).len()).collect()
                }
                _ => continue,
            };
            for count in counts {
                self.apply(receiver, &Call { arguments: vec![Vec::new(); count], ..*call });
            }
        }
        unknown("")
    }

    /// `new` of the class that a call is named for.
    pub(super) fn construct(&mut self, call: &Call<'_>) -> Values {
        let constructor = Call { name: CONSTRUCTOR, arguments: call.arguments.clone(), ..*call };
        self.construct_remote(call.name, &constructor).unwrap_or_else(|| self.instantiate(call))
    }

    fn instantiate(&mut self, call: &Call<'_>) -> Values {
        let Kind::Class(id) = self.class(call.name).kind else {
            return library::construct(simple_name(call.name), &call.arguments);
        };
        let primary = self.service.index.members(id).constructors.first();
        let arguments = call.arguments_for(primary.map_or(&[], |primary| &primary.parameters));
        self.summary.constructs.push((id, arguments));
        vec![Value::new(Kind::Instance(id), "")]
    }

    /// A call with no receiver: of the class, an outer one, an import, or Kotlin's constructor.
    pub(super) fn unqualified(&mut self, call: &Call<'_>) -> Option<Values> {
        let index = self.service.index;
        if call.name == "super" {
            let above = index.lineage(self.scope).into_iter().skip(1);
            self.summary.constructs.extend(above.map(|id| (id, call.arguments.clone())));
            return Some(Vec::new());
        }
        let imported = index.single_import(self.scope, call.name).and_then(|p| p.rsplit_once('.'));
        let imported = imported.map(|(owner, _)| owner);
        let others = imported.into_iter().chain(index.wildcards(self.scope));
        let declares = |id, name: &str| self.service.functions_named(id, name).first().map(|_| id);
        let owners: Vec<_> = (index.enclosing(self.scope).skip(1))
            .chain(others.filter_map(|owner| index.resolve(self.scope, owner)))
            .chain(index.top_level(self.scope, call.name, declares))
            .collect();
        let own = [self.this].into_iter().chain(owners).find_map(|id| self.own(id, call, false));
        own.or_else(|| match imported {
            _ if call.name.starts_with(char::is_uppercase) => Some(self.instantiate(call)),
            Some(owner) => Some(self.apply(&Value::new(Kind::Library, simple_name(owner)), call)),
            // Kotlin's scope functions, and subclasses, call a `RestTemplate` without naming it.
            None => {
                clients::template(&Value::new(Kind::Text, ""), call, &mut self.summary.requests)
                    .or_else(|| self.without_receiver(call))
            }
        })
    }

    fn apply(&mut self, receiver: &Value, call: &Call<'_>) -> Values {
        if let Some(values) = self.remote(receiver, call) {
            return values;
        }
        let (Kind::Instance(id) | Kind::Class(id)) = receiver.kind else {
            return self.library(receiver, call);
        };
        if self.service.is_declared_client(receiver)
            && self.service.functions_named(id, call.name).is_empty()
        {
            // The method is one of the `Optional`, the provider or the list that holds the client.
            return vec![receiver.clone()];
        }
        let declared = self.service.declared_requests(id, &receiver.text, call);
        let is_remote = !declared.is_empty();
        self.summary.requests.extend(declared);
        let classes = match receiver.kind {
            Kind::Instance(_)
                if !is_remote
                    && !self.service.is_concrete(id)
                    && self.service.depends_on_class(id, call.name) =>
            {
                self.service.implementations(id)
            }
            _ => vec![id],
        };
        let is_getter = call.arguments.is_empty()
            && self.service.opaque_field(id, &property_of(call.name)).is_some();
        if is_getter && !self.service.is_bean(id) {
            return self.member(std::slice::from_ref(receiver), &property_of(call.name));
        }
        let values = classes.into_iter().filter_map(|class| self.own(class, call, false));
        let values: Vec<_> = values.flatten().collect();
        if values.is_empty() {
            // Lombok's getters and a record's are not written out.
            return self.member(std::slice::from_ref(receiver), &property_of(call.name));
        }
        values
    }

    /// Calls a function of the class `this`, if it has one that fits.
    pub(super) fn own(&mut self, this: TypeId, call: &Call<'_>, is_super: bool) -> Option<Values> {
        let mut named = self.service.functions_named(this, call.name);
        if is_super {
            let above = self.service.index.lineage(self.scope);
            named.retain(|id| above[1..].contains(&id.owner));
        }
        let chosen = self.service.overloads(named, &call.arguments);
        let values: Vec<_> = chosen.iter().flat_map(|id| self.follow(this, *id, call)).collect();
        (!chosen.is_empty()).then_some(values)
    }

    fn follow(&mut self, this: TypeId, id: FunctionId, call: &Call<'_>) -> Values {
        let returns = self.service.index.function(id).returns.as_ref();
        let mut values = Vec::new();
        if let Some(summary) = self.service.callee(this, id) {
            let arguments = call.arguments_for(self.service.parameters(id));
            let call = &Call { arguments, labels: &[], ..*call };
            let requests = summary.requests.iter();
            self.summary.requests.extend(requests.flat_map(|request| request.bind(call)));
            values.extend(
                summary.returns.iter().flat_map(|returned| bind(returned, &call.arguments)),
            );
        }
        if values.is_empty() {
            values = text(value::hole(call.name));
        }
        self.service.typed(id.owner, returns, values)
    }
}
