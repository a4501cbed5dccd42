//! What each reader of listeners gives.

use model::{Broker, QueueBinding};

use crate::jvm::{
    build::Config,
    protocols::service::{Implementation, Location, Name},
};

/// One subscription to one destination.
#[derive(Clone)]
pub(super) struct Listener<'i> {
    /// The broker, or else the reason why it is unknown.
    pub(super) broker: Result<Broker, String>,
    /// The name as the code gives it, which may begin with the mark of a pattern or of an
    /// anonymous queue.
    pub(super) destination: Name,
    pub(super) group: Option<String>,
    pub(super) bindings: Vec<QueueBinding>,
    pub(super) location: Location,
    pub(super) code: Option<Implementation<'i>>,
    /// The URLs to which the framework sends what the handler returns.
    pub(super) replies: Vec<String>,
}

impl<'i> Listener<'i> {
    pub(super) fn new(
        broker: Broker,
        destination: Name,
        location: Location,
        code: Option<Implementation<'i>>,
    ) -> Self {
        let (group, bindings, replies) = Default::default();
        Self { broker: Ok(broker), destination, group, bindings, location, code, replies }
    }
}

/// The value of the first of `keys` that has one.
pub(super) fn setting(config: &Config, keys: &[String]) -> Option<Name> {
    let mut values = keys.iter().filter_map(|key| config.get_profiled(key));
    let value = values.find(|value| !value.as_ref().is_ok_and(String::is_empty))?;
    Some(value.map_err(|error| error.to_string()))
}

/// The broker that a word names, as in a binder's type, a connector or the name of an artifact.
pub(super) fn broker_in(text: &str) -> Option<Broker> {
    const WORDS: [(&str, Broker); 15] = [
        ("kafka", Broker::Kafka),
        ("kstream", Broker::Kafka),
        ("ktable", Broker::Kafka),
        ("rabbit", Broker::RabbitMq),
        ("rocketmq", Broker::RocketMq),
        ("pulsar", Broker::Pulsar),
        ("sqs", Broker::Sqs),
        ("jms", Broker::Jms),
        ("mqtt", Broker::Mqtt),
        ("nats", Broker::Nats),
        ("pubsub", Broker::PubSub),
        ("servicebus", Broker::ServiceBus),
        ("eventhub", Broker::EventHubs),
        ("redis", Broker::Redis),
        ("activemq", Broker::Jms),
    ];
    let text = text.to_lowercase();
    WORDS.into_iter().find(|(word, _)| text.contains(word)).map(|(_, broker)| broker)
}

/// The broker that all of `texts` that name one agree on.
pub(super) fn only_broker<'t>(texts: impl Iterator<Item = &'t str>) -> Option<Broker> {
    let mut brokers = texts.filter_map(broker_in);
    let first = brokers.next()?;
    brokers.all(|other| other == first).then_some(first)
}
