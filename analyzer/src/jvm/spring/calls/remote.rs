//! Calls that are not HTTP: on gRPC stubs, on Dubbo's references, and on the clients of brokers.
//!
//! `protocols` knows the libraries. This file applies that knowledge to values, so that a topic's
//! name may come from a constant, a setting or a caller, just as a URL may.

use model::RpcSystem;

use super::{
    call::Call,
    frame::Frame,
    request::Request,
    service::Service,
    value::{self, Kind, Value, Values, combine, text, unknown},
};
use crate::jvm::{
    index::{Leads, TypeId},
    protocols::{
        self, Name,
        clients::{self, ANONYMOUS, Action, CLIENTS, ClientCall, Effect, PATTERN, Part, Transport},
        producers::{self, Producer},
    },
    syntax::{Annotation, Code, TypeKind, property_of, simple_name},
};

/// The functions that make a list of their arguments, in Java after the name of a class.
const LISTS: [&str; 12] = [
    "Arrays.asList",
    "List.of",
    "Set.of",
    "Collections.singleton",
    "Collections.singletonList",
    "Lists.newArrayList",
    "Sets.newHashSet",
    "ImmutableList.of",
    "ImmutableSet.of",
    ".listOf",
    ".setOf",
    ".mutableListOf",
];

/// The code of one application, as the readers of `protocols` use it.
pub(super) struct ApplicationValues<'v, 'i> {
    pub(super) service: &'v mut Service<'i>,
    pub(super) leads: &'v Leads<'i>,
}

impl protocols::Values for ApplicationValues<'_, '_> {
    fn evaluate(&mut self, this: TypeId, code: &Code) -> Vec<Name> {
        let values = Frame::new(self.service, this, this).value(code);
        values.iter().map(|value| value::known(&value.text)).collect()
    }

    fn declarations(&mut self) -> Vec<ClientCall> {
        let (index, classpath) = (self.service.index, self.service.classpath);
        let mut files = self.service.shared.protocols.client_files.keys();
        if !files.any(|file| classpath.contains(&index.source(*file).module)) {
            return Vec::new();
        }
        let calls = self
            .service
            .sent(&[], self.leads)
            .into_keys()
            .filter_map(|request| request.client_call());
        calls.filter(|call| call.action != Action::Send).collect()
    }
}

impl Service<'_> {
    /// The kind of a type of a library that `protocols` knows.
    pub(super) fn remote_kind(&self, scope: TypeId, name: &str) -> Option<Kind> {
        let client = clients::client_of(self.index, scope, name).map(Kind::Client);
        client.or_else(|| clients::is_named(self.index, scope, name).then_some(Kind::Named))
    }

    /// The stub that an object of this type is.
    pub(super) fn stub(&self, scope: TypeId, name: &str) -> Option<Value> {
        let service = self.shared.protocols.stub(self.index, scope, name)?;
        Some(Value::new(Kind::Stub, service.wire_name()))
    }

    /// What an annotation injects: an emitter with its channel, or a destination of JMS by its name
    /// in JNDI, whose last part is by custom its name in the broker.
    pub(super) fn injected_name(
        &self,
        scope: TypeId,
        annotations: &[Annotation],
    ) -> Option<Values> {
        annotations.iter().find_map(|annotation| {
            let argument = |name| self.index.evaluate(scope, annotation.argument(name)?).ok();
            Some(vec![match simple_name(&annotation.name) {
                "Channel" => Value::new(self.remote_kind(scope, "Emitter")?, argument("value")?),
                "Resource" => {
                    let name = argument("lookup").or_else(|| argument("mappedName"))?;
                    self.remote_kind(scope, "Destination")?;
                    Value::new(Kind::Named, name.rsplit(['/', ':']).next()?)
                }
                _ => return None,
            }])
        })
    }

    /// Whether the interface is Dubbo's, and no class of this service serves it. The stubs and mocks
    /// that lie beside an interface serve nobody.
    pub(super) fn is_dubbo_reference(&self, id: TypeId) -> bool {
        let serves = |class: &TypeId| {
            let declared = self.index.get(*class);
            let is_marked =
                declared.annotations.iter().any(|annotation| annotation.name.ends_with("Service"));
            declared.kind == TypeKind::Class
                && self.can_see(*class)
                && !["Mock", "Stub", "Fallback"]
                    .iter()
                    .any(|ending| declared.name.ends_with(ending))
                && (is_marked || self.is_bean(*class) || self.is_own(*class))
        };
        self.shared.protocols.dubbo_interfaces.contains(&id)
            && !self.index.subtypes(id).iter().any(serves)
    }

    /// A name for a queue that the broker will name. It only has to differ from the others.
    fn anonymous(&mut self) -> Values {
        vec![Value::new(Kind::Named, format!("{ANONYMOUS}{}", self.next_number()))]
    }
}

impl Frame<'_, '_> {
    /// What a call gives, if its receiver is a stub, a reference, a client or a name.
    pub(super) fn remote(&mut self, receiver: &Value, call: &Call<'_>) -> Option<Values> {
        let index = self.service.index;
        match receiver.kind {
            _ if receiver.is_client() && matches!(call.name, "apply" | "also") => {
                Some(vec![receiver.clone()])
            }
            Kind::Stub => {
                let file = &index.source(self.scope.file).name;
                let proto = self.service.shared.protocols.grpc_service(&receiver.text, file)?;
                Some(match proto.method(call.name) {
                    Some(method) => {
                        self.call_procedure(RpcSystem::Grpc, proto.address(method).path(), call)
                    }
                    // `withDeadlineAfter` and its like give another stub.
                    None => vec![receiver.clone()],
                })
            }
            Kind::Instance(id) if self.service.is_dubbo_reference(id) => {
                self.service.functions_named(id, call.name).first()?;
                let name = format!("{}/{}", index.binary_name(id), call.name);
                Some(self.call_procedure(RpcSystem::Dubbo, &name, call))
            }
            Kind::Instance(id) if index.get(id).kind == TypeKind::Interface => {
                self.declared_producer(id, call)
            }
            Kind::Client(client) => Some(self.use_client(client, receiver, call)),
            Kind::Named => Some(named_method(receiver, call)),
            Kind::Class(id) if call.name.ends_with("Stub") => {
                Some(vec![self.service.stub(self.scope, &index.get(id).name)?])
            }
            Kind::Class(id)
                if call.name == "getName"
                    && self.service.functions_named(id, call.name).is_empty() =>
            {
                Some(text(index.binary_name(id)))
            }
            Kind::Library => self.static_method(&receiver.text, call),
            Kind::Text
                if call.name == "split"
                    && !receiver.is_unknown()
                    && call.argument(0).iter().any(|separator| separator.text == ",") =>
            {
                Some(
                    receiver
                        .text
                        .split(',')
                        .map(|name| receiver.with(Kind::Named, name.trim()))
                        .collect(),
                )
            }
            _ => None,
        }
    }

    /// A call of a function of Kotlin's, or of a client's method inside `client.apply { … }`.
    pub(super) fn without_receiver(&mut self, call: &Call<'_>) -> Option<Values> {
        self.static_method("", call).or_else(|| {
            let receiver = self.lent.first().filter(|value| value.is_client())?.clone();
            self.remote(&receiver, call).filter(|values| !values.iter().all(Value::is_client))
        })
    }

    /// A method of an interface that a framework implements to send messages.
    fn declared_producer(&mut self, id: TypeId, call: &Call<'_>) -> Option<Values> {
        let method = *self.service.functions_named(id, call.name).first()?;
        let (transport, parts) = match producers::of(self.service.index, method)? {
            Producer::Channel(binding) => {
                return Some(vec![Value::new(Kind::Client(clients::BOUND_CHANNEL), binding)]);
            }
            Producer::Sender(transport, parts) => (transport, parts),
        };
        let mut parts = parts.into_iter().map(|part| match part {
            Ok(written) => text(self.service.fill(&written)),
            Err(position) => {
                position.map_or_else(|| unknown(""), |position| call.argument(position).to_vec())
            }
        });
        let first = parts.next()?;
        let names = parts.fold(first, |joined, part| combine(&joined, &part, Request::join_parts));
        self.summary.requests.extend(Request::remote(
            call.place,
            (Action::Send, transport),
            &names,
        ));
        Some(unknown(""))
    }

    /// A static method of a library's class, or a function of Kotlin's, whose class is empty.
    fn static_method(&mut self, class: &str, call: &Call<'_>) -> Option<Values> {
        if LISTS.iter().any(|list| list.split_once('.') == Some((class, call.name))) {
            return Some(as_names(&call.arguments.concat(), "")).filter(|names| !names.is_empty());
        }
        if (class, call.name) == ("Pattern", "compile") {
            return Some(as_names(call.argument(0), &PATTERN.to_string()));
        }
        if call.name.ends_with("Stub") {
            return Some(vec![self.service.stub(self.scope, class)?]);
        }
        match self.service.remote_kind(self.scope, class)? {
            // A message is built from its payload, and gets its topic from a header.
            Kind::Named if class == "MessageBuilder" => Some(as_names(&unknown(""), "")),
            Kind::Named if call.arguments.is_empty() => Some(self.service.anonymous()),
            Kind::Named => Some(as_names(call.argument(0), "")),
            kind @ Kind::Client(client) => {
                let made = Value::new(kind, "");
                let values = self.use_client(client, &made, call);
                Some(if values.iter().all(Value::is_unknown) { vec![made] } else { values })
            }
            _ => None,
        }
    }

    /// `new` of a stub, a client or a name.
    pub(super) fn construct_remote(&mut self, class: &str, call: &Call<'_>) -> Option<Values> {
        if let Some(stub) = self.service.stub(self.scope, class) {
            return Some(vec![stub]);
        }
        let is_library = self.service.index.resolve(self.scope, class).is_none();
        match simple_name(class) {
            _ if !is_library => None,
            "AnonymousQueue" => Some(self.service.anonymous()),
            "ArrayList" | "HashSet" => Some(call.argument(0).to_vec())
                .filter(|items| items.iter().any(|item| item.kind == Kind::Named)),
            _ => self.static_method(class, call),
        }
    }

    fn call_procedure(&mut self, system: RpcSystem, name: &str, call: &Call<'_>) -> Values {
        let requests =
            Request::remote(call.place, (Action::Send, Transport::Rpc(system)), &text(name));
        self.summary.requests.extend(requests);
        unknown("")
    }

    fn use_client(&mut self, position: usize, receiver: &Value, call: &Call<'_>) -> Values {
        let client = &CLIENTS[position];
        // A lambda at the end of `convertAndSend` only changes the message.
        let count = call.arguments.len()
            - usize::from(call.ends_with_lambda && call.name.starts_with("convert"));
        let Some(operation) = client.operation(call.name, count) else {
            return if client.is_builder { vec![receiver.clone()] } else { unknown("") };
        };
        let mut parts = operation.parts.iter().map(|part| {
            let values = match *part {
                Part::Argument(position) => call.argument(position).to_vec(),
                Part::Rest(first) => call.arguments[first..].concat(),
                Part::Receiver => vec![receiver.clone()],
                Part::Setting(key, default) => text(
                    self.service
                        .property(key)
                        .unwrap_or_else(|| default.map_or_else(|| value::hole(key), str::to_owned)),
                ),
                Part::Anonymous => self.service.anonymous(),
            };
            if values.is_empty() { unknown("") } else { values }
        });
        let first = parts.next().unwrap_or_default();
        let names = parts.fold(first, |joined, part| combine(&joined, &part, Request::join_parts));
        match operation.effect {
            Effect::Opens(binding) => {
                return vec![Value::new(Kind::Client(clients::BOUND_CHANNEL), binding)];
            }
            Effect::Names => return as_names(&names, ""),
            Effect::Becomes(other) => {
                return clients::sibling(client, other)
                    .map(|other| Value::new(Kind::Client(other), ""))
                    .into_iter()
                    .collect();
            }
            Effect::Does(action) => self.summary.requests.extend(Request::remote(
                call.place,
                (action, client.transport),
                &names,
            )),
            Effect::Remembers => {}
        }
        if client.is_builder {
            names.iter().map(|name| name.with(receiver.kind, &name.text)).collect()
        } else {
            unknown("")
        }
    }
}

fn as_names(values: &[Value], mark: &str) -> Values {
    let texts = values.iter().filter(|value| matches!(value.kind, Kind::Text | Kind::Named));
    texts.map(|value| value.with(Kind::Named, format!("{mark}{}", value.text))).collect()
}

/// A method of a list of names, or of an object that stands for one.
fn named_method(receiver: &Value, call: &Call<'_>) -> Values {
    let names_topic =
        call.argument(0).iter().any(|header| value::hint(&header.text).ends_with("TOPIC"));
    match property_of(call.name).as_str() {
        "setHeader" if names_topic => as_names(call.argument(1), ""),
        "name" | "actualName" | "queue" | "queueName" | "topic" | "topicName" | "physicalName" => {
            vec![receiver.with(Kind::Text, &receiver.text)]
        }
        "get" | "size" | "stream" | "iterator" | "contains" | "isEmpty" | "map" | "matcher"
        | "toString" | "joinToString" => unknown(""),
        _ => vec![receiver.clone()],
    }
}
