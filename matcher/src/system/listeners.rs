//! The listeners of one service, with their names in the form in which spans are compared to them.

use model::{Address, Broker, Endpoint, QueueBinding, wildcards_match};
use regex::Regex;

use super::ids::EndpointId;

pub(crate) struct Listener {
    pub(crate) endpoint: EndpointId,
    pub(crate) broker: Broker,
    /// Its topic, queue or pattern, as [`short_name`] gives it.
    pub(crate) name: String,
    /// The regex that it subscribes with, if any. One that does not compile matches nothing.
    pattern: Option<Regex>,
    pub(crate) bindings: Vec<QueueBinding>,
}

impl Listener {
    pub(super) fn of(endpoint: &Endpoint, id: EndpointId) -> Option<Self> {
        let Address::Message { broker, destination } = &endpoint.address else { return None };
        let subscriptions =
            || endpoint.handlers.iter().filter_map(|handler| handler.subscription.as_ref());
        let name = short_name(destination).to_owned();
        // A list written by hand has no handlers, and no topic of Kafka holds these characters.
        let is_pattern = subscriptions().any(|subscription| subscription.is_pattern)
            || *broker == Broker::Kafka && name.contains(['*', '+', '[', '(', '|', '\\', '^']);
        Some(Self {
            endpoint: id,
            broker: *broker,
            pattern: is_pattern.then(|| Regex::new(&format!("^(?:{name})$")).ok()).flatten(),
            bindings: subscriptions()
                .flat_map(|subscription| subscription.bindings.clone())
                .collect(),
            name,
        })
    }

    /// Whether its regex or its wildcards take in a topic.
    pub(crate) fn pattern_matches(&self, topic: &str) -> bool {
        match (&self.pattern, self.broker) {
            (Some(regex), _) => regex.is_match(topic),
            (None, Broker::Mqtt) => wildcards_match(&self.name, topic, '/', ["+", "#"]),
            (None, Broker::Nats) => wildcards_match(&self.name, topic, '.', ["*", ">"]),
            (None, _) => false,
        }
    }

    /// Whether a binding leads a RabbitMQ message to its queue, as far as the exchange and the
    /// routing key are known. Without the exchange, a binding with no key takes only a message with none.
    pub(crate) fn is_bound_to(&self, exchange: Option<&str>, routing_key: Option<&str>) -> bool {
        self.bindings.iter().any(|binding| {
            let takes_key = |key| wildcards_match(&binding.routing_key, key, '.', ["*", "#"]);
            match exchange {
                Some(exchange) => {
                    binding.exchange == exchange
                        && (binding.routing_key.is_empty() || routing_key.is_none_or(takes_key))
                }
                None => routing_key.map_or(binding.routing_key.is_empty(), takes_key),
            }
        })
    }
}

/// A destination without what locates its broker. Code names a queue by one word, where spans have
/// SQS's URL or ARN, Pulsar's tenant and partition, Pub/Sub's project or JMS's `queue://`.
pub(crate) fn short_name(destination: &str) -> &str {
    let is_located = destination.contains("://")
        || ["arn:", "projects/"].iter().any(|start| destination.starts_with(start));
    if !is_located {
        return destination;
    }
    let name = destination.rsplit(['/', ':']).next().unwrap_or(destination);
    let partition =
        name.rsplit_once("-partition-").filter(|(_, number)| number.parse::<u32>().is_ok());
    partition.map_or(name, |(topic, _)| topic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_loses_the_address_of_its_broker() {
        for name in [
            "paid",
            "queue://paid",
            "persistent://public/default/paid-partition-3",
            "https://sqs.eu-west-1.amazonaws.com/123456789012/paid",
            "arn:aws:sqs:eu-west-1:123456789012:paid",
            "projects/shop/subscriptions/paid",
        ] {
            assert_eq!(short_name(name), "paid");
        }
        assert_eq!(short_name("sensors/hall/heat"), "sensors/hall/heat");
    }
}
