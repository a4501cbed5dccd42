//! Finds the listener that got a message.

use model::{Broker, Messaging, Reason};

use super::{
    generated_names::without_ids,
    resolution::{ALL_HANDLERS, Resolved},
};
use crate::system::{EndpointId, Listener, ServiceId, System, short_name};

/// The beginnings of the destinations that frameworks listen to by themselves.
const BUILTIN_STARTS: [&str; 5] =
    ["springCloudBus", "amq.rabbitmq.reply-to", "__", "_INBOX.", "ActiveMQ.Advisory."];
/// The endings of the topics that Kafka Streams and Spring's retries make for themselves.
const BUILTIN_ENDINGS: [&str; 4] = ["-repartition", "-changelog", "-dlt", ".DLT"];
/// The beginnings of the names that RabbitMQ's clients and tracers give to an anonymous queue.
const ANONYMOUS_STARTS: [&str; 3] = ["<generated>", "amq.gen-", "spring.gen-"];

impl System {
    /// The listener of `service`, or of no listed service, that got the messages of a span.
    pub(crate) fn resolve_message(
        &self,
        service: Option<ServiceId>,
        message: &Messaging<'_>,
    ) -> Resolved {
        let broker = Broker::parse(message.broker);
        // JMS is an interface to other brokers, so either side may name it in their place.
        let takes_broker = |listener: &&Listener| {
            broker.is_none_or(|broker| {
                [broker, listener.broker].contains(&Broker::Jms) || broker == listener.broker
            })
        };
        let all = service.map_or(&[][..], |service| &self.services[service].listeners);
        let listeners: Vec<_> = all.iter().filter(takes_broker).collect();
        let mut endpoints = if broker == Some(Broker::RabbitMq) {
            rabbit_listeners(&listeners, message)
        } else {
            self.topic_listeners(&listeners, message)
        };
        endpoints.sort_unstable();
        endpoints.dedup();
        if endpoints.is_empty() && is_builtin(message) {
            return Resolved::miss(Reason::Infrastructure);
        }
        let resolved = Resolved::among(endpoints);
        let in_group = resolved.only_endpoint().map(|id| self.handlers_in_group(id, message.group));
        // A deployment can set another group than the sources name.
        Resolved {
            handlers: in_group.filter(|&bits| bits != 0).unwrap_or(ALL_HANDLERS),
            ..resolved
        }
    }

    /// SkyWalking gives a Kafka consumer's whole subscription, with `;` between its topics.
    fn topic_listeners(&self, listeners: &[&Listener], message: &Messaging<'_>) -> Vec<EndpointId> {
        let topics = message.destination.into_iter().flat_map(|topics| topics.split(';'));
        let of_topic = |topic: &str| {
            let topic = short_name(topic);
            let is_in_group =
                |listener: &Listener| self.handlers_in_group(listener.endpoint, message.group) != 0;
            // Spring sends a message that failed to `TOPIC-retry-N`, for the same listener.
            let retried = topic.rsplit_once("-retry").map(|(original, _)| original);
            first_to_fit(
                listeners,
                &[
                    &|listener| listener.name == topic && is_in_group(listener),
                    &|listener| listener.pattern_matches(topic) && is_in_group(listener),
                    &|listener| listener.name == topic,
                    &|listener| listener.pattern_matches(topic),
                    &|listener| Some(&*listener.name) == retried,
                ],
            )
        };
        let by_subscription = message.queue.map(of_topic).filter(|found| !found.is_empty());
        by_subscription.unwrap_or_else(|| topics.flat_map(of_topic).collect())
    }

    /// A bit for each handler of a listener that may be in the consumer group: those that name it,
    /// else those that name none.
    fn handlers_in_group(&self, endpoint: EndpointId, group: Option<&str>) -> u64 {
        let handlers = &self.endpoint(endpoint).handlers;
        let with_group = |wanted: Option<&str>| {
            let groups =
                handlers.iter().map(|handler| handler.subscription.as_ref()?.group.as_deref());
            let positions = groups.zip(0..u64::BITS).filter(|(group, _)| *group == wanted);
            positions.fold(0, |bits, (_, position)| bits | 1 << position)
        };
        match with_group(group) {
            _ if group.is_none() || handlers.is_empty() => ALL_HANDLERS,
            0 => with_group(None),
            named => named,
        }
    }
}

/// A listener is known by its queue. Spans often name only the exchange or the routing key, and the
/// listener's bindings then lead to the queue. A listener whose queue has no fixed name is listed
/// under its exchange or its key.
fn rabbit_listeners(listeners: &[&Listener], message: &Messaging<'_>) -> Vec<EndpointId> {
    let Messaging { destination, queue, routing_key, .. } = *message;
    let is_named = |name| move |listener: &Listener| Some(&*listener.name) == name;
    // The queue of another listener may be bound in the same way, so a named queue has the last word.
    let may_be_bound = queue.is_none_or(is_anonymous);
    let is_bound = |exchange, key| {
        move |listener: &Listener| may_be_bound && listener.is_bound_to(exchange, key)
    };
    if queue.or(routing_key).is_some() {
        let by_binding = is_bound(destination, routing_key);
        first_to_fit(
            listeners,
            &[&is_named(queue), &by_binding, &is_named(destination), &is_named(routing_key)],
        )
    } else {
        // One name alone may be any of the three.
        first_to_fit(
            listeners,
            &[&is_named(destination), &is_bound(None, destination), &is_bound(destination, None)],
        )
    }
}

/// The listeners that pass the first of `rules` that any passes.
fn first_to_fit(listeners: &[&Listener], rules: &[&dyn Fn(&Listener) -> bool]) -> Vec<EndpointId> {
    let passing = |rule: &&dyn Fn(&Listener) -> bool| -> Vec<_> {
        listeners
            .iter()
            .filter(|listener| rule(listener))
            .map(|listener| listener.endpoint)
            .collect()
    };
    rules.iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
}

fn is_anonymous(queue: &str) -> bool {
    ANONYMOUS_STARTS.iter().any(|start| queue.starts_with(start)) || without_ids(queue) != queue
}

/// Whether no listener that the user wrote can be meant, or none can be told.
fn is_builtin(message: &Messaging<'_>) -> bool {
    let is_builtin_name = |name: &str| {
        BUILTIN_STARTS.iter().any(|start| name.starts_with(start))
            || BUILTIN_ENDINGS.iter().any(|ending| name.ends_with(ending))
    };
    message.is_temporary
        || shown_destination(message).is_none()
        || [message.destination, message.queue].into_iter().flatten().any(is_builtin_name)
}

/// The name under which a user would list the listener that got a message.
pub(crate) fn shown_destination(message: &Messaging<'_>) -> Option<String> {
    let queue = message.queue.filter(|queue| !is_anonymous(queue));
    let name = without_ids(short_name(queue.or(message.destination)?));
    // A routing key or a topic of MQTT can hold a customer's address.
    Some(if name.contains('@') { model::mask_path(&name, None) } else { name.into_owned() })
}
