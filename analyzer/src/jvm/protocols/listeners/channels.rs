//! MicroProfile Reactive Messaging, as in Quarkus. Code names a channel, and the configuration ties
//! it to a broker. A channel that the application both feeds and reads stays inside it.

use model::{Broker, CallSite, QueueBinding};

use super::listener::{Listener, broker_in, only_broker, setting};
use crate::jvm::{
    build::Config,
    index::{Index, TypeId},
    protocols::{
        clients::PATTERN,
        service::{Implementation, Location, Name, Service},
    },
    syntax::{Annotation, TypeName, simple_name},
};

/// The settings of one channel in one direction.
struct Channel<'c> {
    config: &'c Config,
    direction: &'static str,
    name: &'c str,
}

impl Channel<'_> {
    fn get(&self, keys: &[&str]) -> Option<Name> {
        let Self { direction, name, .. } = self;
        let spellings = keys.iter().flat_map(|key| {
            [
                format!("mp.messaging.{direction}.{name}.{key}"),
                format!("mp.messaging.{direction}.\"{name}\".{key}"),
            ]
        });
        setting(self.config, &spellings.collect::<Vec<_>>())
    }

    /// Quarkus attaches a channel that names no connector to the only one that it has.
    fn broker(&self, artifacts: &[&str]) -> Result<Broker, String> {
        let connectors =
            artifacts.iter().copied().filter(|artifact| artifact.contains("messaging"));
        match self.get(&["connector"]) {
            Some(connector) => {
                let connector = connector?;
                broker_in(&connector)
                    .ok_or_else(|| format!("the connector `{connector}` is not read"))
            }
            None => only_broker(connectors)
                .ok_or_else(|| format!("the channel `{}` has no connector", self.name)),
        }
    }

    fn destination(&self) -> Name {
        let keys = ["topics", "topic", "queue.name", "queue", "destination", "address"];
        self.get(&keys).unwrap_or_else(|| Ok(self.name.to_owned()))
    }

    fn exchange(&self) -> String {
        let name = self.get(&["exchange.name"]).and_then(Result::ok);
        name.unwrap_or_else(|| self.name.to_owned()).replace("\"\"", "")
    }
}

/// The listener of an incoming channel, unless the channel stays inside the application.
pub(super) fn listener<'s>(
    service: &Service<'s>,
    name: &str,
    location: Location,
    code: Implementation<'s>,
) -> Option<Listener<'s>> {
    let channel = Channel { config: service.config, direction: "incoming", name };
    let is_off = channel.get(&["enabled"]) == Some(Ok("false".to_owned()));
    if is_off || (channel.get(&["connector"]).is_none() && is_fed(service, name)) {
        return None;
    }
    let is_pattern = channel.get(&["pattern"]) == Some(Ok("true".to_owned()));
    let destination = channel
        .destination()
        .map(|name| if is_pattern { format!("{PATTERN}{name}") } else { name });
    let mut listener = Listener::new(Broker::Kafka, destination, location, Some(code));
    listener.broker = channel.broker(&service.artifacts().collect::<Vec<_>>());
    listener.group = channel.get(&["group.id"]).and_then(Result::ok);
    if listener.broker == Ok(Broker::RabbitMq) {
        let keys = channel.get(&["routing-keys"]).and_then(Result::ok).unwrap_or_default();
        let binding = |key: &str| QueueBinding {
            exchange: channel.exchange(),
            routing_key: key.trim().to_owned(),
        };
        listener.bindings = keys.split(',').map(binding).collect();
    }
    Some(listener)
}

/// Whether the application's own code writes to the channel.
fn is_fed(service: &Service<'_>, name: &str) -> bool {
    let index = service.index;
    service.types_mentioning(&["Outgoing", "Channel"]).into_iter().any(|id| {
        let names = |annotations: &[Annotation], wanted: &str| {
            let own =
                annotations.iter().filter(|annotation| simple_name(&annotation.name) == wanted);
            own.filter_map(|annotation| index.evaluate(id, annotation.argument("value")?).ok())
                .any(|own| own == name)
        };
        index.get(id).functions.iter().any(|function| names(&function.annotations, "Outgoing"))
            || injections(index, id)
                .any(|(used, annotations)| is_emitter(used) && names(annotations, "Channel"))
    })
}

pub(super) fn is_emitter(used: &TypeName) -> bool {
    used.name.ends_with("Emitter")
}

/// The URL to which an outgoing channel leads, unless it stays inside the application.
pub(super) fn output_url(config: &Config, artifacts: &[&str], name: &str) -> Option<String> {
    let channel = Channel { config, direction: "outgoing", name };
    // A channel without any setting is far more often an inner one than an attached one.
    let _ = channel.get(&["connector", "topic", "exchange.name", "queue", "destination"])?;
    let broker = channel.broker(artifacts).ok()?;
    let destination = if broker == Broker::RabbitMq {
        let key = channel.get(&["default-routing-key"]).and_then(Result::ok);
        format!("{}/{}", channel.exchange(), key.as_deref().unwrap_or("{}"))
    } else {
        channel.destination().unwrap_or_else(|_| "{}".to_owned())
    };
    Some(CallSite::message_url(broker, &destination))
}

/// The type and the annotations of each field and each constructor's parameter of a class.
pub(super) fn injections<'i>(
    index: &'i Index<'_>,
    id: TypeId,
) -> impl Iterator<Item = (&'i TypeName, &'i [Annotation])> {
    let members = index.members(id);
    let fields = members
        .fields
        .iter()
        .filter_map(|field| Some((field.variable.type_name.as_ref()?, &field.annotations[..])));
    let parameters = members.constructors.iter().flat_map(|constructor| &constructor.parameters);
    fields.chain(parameters.map(|parameter| (&parameter.type_name, &parameter.annotations[..])))
}
