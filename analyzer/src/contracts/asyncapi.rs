//! The listeners that an AsyncAPI 2 or 3 document declares.
//!
//! The two versions speak from opposite sides. In version 2, `publish` is what others may do, so
//! the application receives those messages. In version 3, `action: receive` says so directly.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use model::{Address, Broker, Endpoint, Handler, QueueBinding, Slug, Subscription, Unresolved};

use super::{
    Fault, Spec, SpecError,
    references::{Documents, Located, shown},
};
use crate::nodes::Node;

pub(super) fn read(
    spec: &mut Spec,
    documents: &Documents<'_>,
    version: &str,
) -> Result<(), SpecError> {
    let root = &documents.root;
    spec.title = root.node.get("info").and_then(|info| info.text_of("title")).map(str::to_owned);
    let mut reader = Reader { spec, documents, servers: None };
    match version.split('.').next() {
        Some("2") => {
            for (name, channel) in reader.entries(root, "channels")? {
                if let Some(operation) = reader.child(&channel, "publish")? {
                    let id = operation.node.text_of("operationId").unwrap_or_default();
                    reader.add(id, &operation, &channel, Some(&name))?;
                }
            }
        }
        Some("3") => {
            for (id, operation) in reader.entries(root, "operations")? {
                let action = operation.node.text_of("action").unwrap_or_default();
                if action.eq_ignore_ascii_case("send") {
                    continue;
                }
                if !action.eq_ignore_ascii_case("receive")
                    || operation.node.get("channel").is_none()
                {
                    let reason = format!(
                        "`{id}` needs a `channel`, and `send` or `receive` as its `action`"
                    );
                    reader.report(&operation, Slug::UnreadListener, reason);
                } else if let Some(channel) = reader.child(&operation, "channel")? {
                    reader.add(&id, &operation, &channel, channel.node.text_of("address"))?;
                }
            }
        }
        _ => {
            let fault = Fault::Version("AsyncAPI", version.to_owned());
            return Err(SpecError { file: shown(&root.location), fault });
        }
    }
    Ok(())
}

struct Reader<'r> {
    spec: &'r mut Spec,
    documents: &'r Documents<'r>,
    /// The servers, once a channel has needed them.
    servers: Option<Rc<Servers>>,
}

struct Servers {
    /// The broker of each server, by the server's name.
    named: BTreeMap<String, Option<Broker>>,
    brokers: BTreeSet<Broker>,
}

impl Reader<'_> {
    fn add(
        &mut self,
        id: &str,
        operation: &Located,
        channel: &Located,
        address: Option<&str>,
    ) -> Result<(), SpecError> {
        let (of_channel, of_operation) = (self.bindings(channel)?, self.bindings(operation)?);
        let setting = |path: &[&str]| {
            let mut nodes = [&of_channel, &of_operation].into_iter().flatten();
            nodes.find_map(|bindings| {
                constant(path.iter().try_fold(bindings, |node, key| node.get(key))?)
            })
        };
        let bound = [&of_channel, &of_operation].into_iter().flatten().flat_map(Node::entries);
        let bound: Vec<_> = bound.filter_map(|(protocol, _)| broker_of(protocol)).collect();
        let mut brokers = self.brokers(channel)?;
        if brokers.is_empty() {
            brokers = bound;
        } else if brokers.iter().any(|broker| bound.contains(broker)) {
            brokers.retain(|broker| bound.contains(broker));
        }
        if brokers.is_empty() {
            let name = address.unwrap_or(id);
            let reason = format!(
                "the broker of `{name}` is unknown; give a server a `protocol` such as `kafka` or `amqp`"
            );
            self.report(operation, Slug::UnreadListener, reason);
        }
        for broker in brokers {
            let named = match broker {
                Broker::Kafka => setting(&["kafka", "topic"]),
                Broker::RabbitMq => setting(&["amqp", "queue", "name"]),
                Broker::Jms => setting(&["jms", "destination"]),
                Broker::Sqs => setting(&["sqs", "queue", "name"]),
                _ => None,
            };
            let Some(destination) = named.or(address) else {
                let reason =
                    format!("the channel of `{id}` has no `address`, so its name is unknown");
                self.report(operation, Slug::UnreadListener, reason);
                continue;
            };
            // A channel of RabbitMQ is a routing key, unless its binding says that it is a queue.
            let is_key = broker == Broker::RabbitMq && setting(&["amqp", "is"]) != Some("queue");
            let exchange = setting(&["amqp", "exchange", "name"]).filter(|_| is_key);
            let binding = exchange.zip(address).map(|(exchange, key)| QueueBinding {
                exchange: exchange.to_owned(),
                routing_key: with_parameters_as(key, "*", str::to_owned),
            });
            let subscription = Subscription {
                group: setting(&["kafka", "groupId"]).map(str::to_owned),
                is_pattern: destination.contains('{'),
                bindings: binding.into_iter().collect(),
            };
            let destination = if subscription.is_pattern {
                with_parameters_as(destination, "[^./]+", regex::escape)
            } else {
                destination.to_owned()
            };
            let (file, line) = (shown(&operation.location), operation.node.line);
            let handler = Handler {
                method: id.to_owned(),
                file: file.clone(),
                line,
                end_line: line,
                subscription: Some(subscription),
                ..Handler::default()
            };
            self.spec.endpoints.push(Endpoint {
                file: Some(file),
                line: Some(line),
                handlers: vec![handler],
                ..Endpoint::at("", Address::message(broker, destination))
            });
        }
        Ok(())
    }

    /// The brokers of the servers that a channel names, or of all servers if it names none.
    fn brokers(&mut self, channel: &Located) -> Result<Vec<Broker>, SpecError> {
        let servers = self.servers()?;
        let mut listed = Vec::new();
        for item in channel.node.items_of("servers") {
            match item.text().and_then(|name| servers.named.get(name)) {
                Some(broker) => listed.push(*broker),
                None => {
                    listed.extend(self.resolve(&channel.with(item))?.as_ref().map(server_broker));
                }
            }
        }
        let own: BTreeSet<_> = listed.iter().flatten().copied().collect();
        Ok(if listed.is_empty() { &servers.brokers } else { &own }.iter().copied().collect())
    }

    fn servers(&mut self) -> Result<Rc<Servers>, SpecError> {
        if let Some(servers) = &self.servers {
            return Ok(Rc::clone(servers));
        }
        let all = self.entries(&self.documents.root, "servers")?.into_iter();
        let named: BTreeMap<_, _> =
            all.map(|(name, server)| (name, server_broker(&server))).collect();
        let brokers = named.values().flatten().copied().collect();
        Ok(Rc::clone(self.servers.insert(Rc::new(Servers { named, brokers }))))
    }

    fn bindings(&mut self, owner: &Located) -> Result<Option<Node>, SpecError> {
        Ok(self.child(owner, "bindings")?.map(|bindings| bindings.node))
    }

    fn entries(&mut self, owner: &Located, key: &str) -> Result<Vec<(String, Located)>, SpecError> {
        let mut entries = Vec::new();
        if let Some(map) = self.child(owner, key)? {
            for (name, value) in
                map.node.entries().iter().filter(|(name, _)| !name.starts_with("x-"))
            {
                entries.extend(self.resolve(&map.with(value))?.map(|value| (name.clone(), value)));
            }
        }
        Ok(entries)
    }

    fn child(&mut self, owner: &Located, key: &str) -> Result<Option<Located>, SpecError> {
        owner.node.get(key).map_or(Ok(None), |node| self.resolve(&owner.with(node)))
    }

    fn resolve(&mut self, start: &Located) -> Result<Option<Located>, SpecError> {
        let target = self.documents.resolve(start)?;
        Ok(target.map_err(|cause| self.report(start, Slug::UnresolvedReference, cause)).ok())
    }

    fn report(&mut self, place: &Located, code: Slug, reason: String) {
        let item = Unresolved::new(shown(&place.location), place.node.line, code, reason);
        self.spec.unresolved.push(item);
    }
}

fn server_broker(server: &Located) -> Option<Broker> {
    broker_of(server.node.text_of("protocol")?)
}

fn broker_of(protocol: &str) -> Option<Broker> {
    let protocol = protocol.to_ascii_uppercase();
    match protocol.trim_start_matches("SECURE-").trim_end_matches("-SECURE") {
        "AMQP" | "AMQPS" => Some(Broker::RabbitMq),
        "MQTTS" | "MQTT5" => Some(Broker::Mqtt),
        "GOOGLEPUBSUB" => Some(Broker::PubSub),
        name => Broker::parse(name),
    }
}

/// A text, which a binding may also give as a schema that allows only that text.
fn constant(node: &Node) -> Option<&str> {
    let only = || if let [only] = node.items_of("enum") { only.text() } else { None };
    node.text().or_else(|| node.text_of("const")).or_else(only)
}

/// An address with `wildcard` for each `{parameter}`, and the text between them as `quote` gives it.
fn with_parameters_as(address: &str, wildcard: &str, quote: impl Fn(&str) -> String) -> String {
    address.split(['{', '}']).step_by(2).map(quote).collect::<Vec<_>>().join(wildcard)
}
