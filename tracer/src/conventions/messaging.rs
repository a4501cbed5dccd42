//! Messages, under both generations of OpenTelemetry's conventions, Brave's and SkyWalking's.
//!
//! A span's kind says little here: a poll may be a client span, and so may a listener. So the
//! operation decides. Old conventions end the span's name with it, and new ones begin with it.

use model::{Broker, MessageStep, Messaging, Span, SpanKind};

use super::{attributes::Attributes, keys::Field};

/// The instrumentations of RabbitMQ that name a listener's span after its queue.
const NAMED_BY_QUEUE: [&str; 2] = ["opentelemetry.rabbitmq", "instrumentation-amqplib"];

impl Attributes<'_> {
    pub(super) fn messaging<'s>(&'s self, span: &Span<'s>) -> Option<Messaging<'s>> {
        let mut destination = self.get(Field::Destination).or(self.get(Field::DestinationTemplate));
        let mut group = self.get(Field::Group);
        let mut routing_key = self.get(Field::RoutingKey);
        let system = if let Some(system) = self.get(Field::Broker) {
            system
        } else {
            let named = SkyWalkingName::parse(span).filter(|_| span.kind != SpanKind::Internal)?;
            // Outside RabbitMQ, SkyWalking's `mq.queue` holds a queue and no routing key.
            routing_key = named.routing_key;
            (destination, group) =
                (Some(named.destination).filter(|name| !name.is_empty()), named.group);
            named.system
        };
        // A broker that pushes its messages over HTTP reaches a route, and no listener.
        if span.kind == SpanKind::Server && self.get(Field::Method).is_some() {
            return None;
        }
        let broker = broker(system);
        let step = self.message_step(span)?;
        let mut messaging = Messaging {
            broker: broker.map_or(system, |broker| broker.as_str()),
            step,
            destination,
            queue: self.get(Field::Queue),
            routing_key,
            group,
            count: self.message_count(span, step),
            is_temporary: self.get(Field::Temporary) == Some("true"),
        };
        if broker == Some(Broker::RabbitMq) && step != MessageStep::Send {
            self.find_rabbit_queue(span.name, &mut messaging);
        }
        Some(messaging)
    }

    /// Gives nothing for a span that only acknowledges a message or talks to the broker.
    fn message_step(&self, span: &Span<'_>) -> Option<MessageStep> {
        let step_of = |word: &str| match word {
            "process" | "deliver" | "consume" => Some(MessageStep::Process),
            "receive" | "poll" | "next-message" => Some(MessageStep::Receive),
            "send" | "publish" | "create" => Some(MessageStep::Send),
            _ => None,
        };
        let in_name = || {
            let mut words = span.name.split(' ');
            words.next_back().and_then(step_of).or_else(|| words.next().and_then(step_of))
        };
        match (span.kind, self.get(Field::MessageVerb)) {
            (SpanKind::Producer, _) => Some(MessageStep::Send),
            (_, Some(verb)) => step_of(verb),
            (SpanKind::Consumer | SpanKind::Server, None) => {
                in_name().filter(|step| *step != MessageStep::Send).or(Some(MessageStep::Process))
            }
            (SpanKind::Client | SpanKind::Internal, None) => in_name(),
        }
    }

    /// A poll may have a span whether or not it found a message. One that shows no sign of a
    /// message is taken for empty: it has no link, and no parent that a message can have brought.
    fn message_count(&self, span: &Span<'_>, step: MessageStep) -> Option<u32> {
        let is_bare_poll = step == MessageStep::Receive
            && span.kind == SpanKind::Client
            && self.links.is_empty()
            && (span.parent.is_none() || self.get(Field::RpcSystem).is_some());
        let count = self.get(Field::MessageCount).and_then(|count| count.parse().ok());
        count.or(is_bare_poll.then_some(0))
    }

    /// RabbitMQ's listeners name a queue, which is seldom what a tracer gives as the destination.
    fn find_rabbit_queue<'s>(&'s self, span_name: &'s str, messaging: &mut Messaging<'s>) {
        let is_default = |exchange: &&str| matches!(*exchange, "<default>" | "amq.default");
        let Messaging { destination, routing_key, .. } = *messaging;
        // New conventions join the exchange, the key and the queue with colons. They leave out what
        // is empty, and a queue that has the name of the key.
        let joined = destination.filter(|_| self.fields.rank(Field::MessageVerb) == Some(0));
        if let Some((exchange, rest)) = joined.and_then(|joined| joined.split_once(':')) {
            let after_key = routing_key.and_then(|key| rest.strip_prefix(key)?.strip_prefix(':'));
            messaging.destination = Some(exchange);
            messaging.queue = messaging.queue.or(after_key).or(Some(rest));
            return;
        }
        let is_named_by_queue = self
            .get(Field::Scope)
            .is_some_and(|scope| NAMED_BY_QUEUE.iter().any(|name| scope.contains(name)));
        let in_name = span_name.strip_suffix(" process").or(span_name.strip_suffix(" receive"));
        let in_name = in_name.filter(|name| {
            let is_other = destination.is_some_and(|destination| destination != *name);
            (is_named_by_queue || is_other && routing_key.is_some()) && !is_default(name)
        });
        messaging.destination = destination.filter(|exchange| !is_default(exchange));
        // The default exchange delivers to the queue that the routing key names.
        let by_key = routing_key.filter(|_| messaging.destination.is_none());
        messaging.queue = messaging.queue.or(in_name).or(by_key);
    }
}

fn broker(system: &str) -> Option<Broker> {
    Broker::parse(system).or(match system {
        "activemq" | "ActiveMQ" | "artemis" => Some(Broker::Jms),
        "aws_sqs" | "aws.sqs" | "AmazonSQS" => Some(Broker::Sqs),
        "gcp_pubsub" => Some(Broker::PubSub),
        _ => None,
    })
}

/// What SkyWalking writes in the name of a span, since no tag of its own holds the broker.
struct SkyWalkingName<'a> {
    system: &'a str,
    destination: &'a str,
    routing_key: Option<&'a str>,
    group: Option<&'a str>,
}

impl<'a> SkyWalkingName<'a> {
    /// Reads `Kafka/TOPICS/Consumer/GROUP`, `RabbitMQ/Topic/EXCHANGEQueue/KEY/Consumer`,
    /// `ActiveMQ/Queue/NAME/Consumer`, and the same with `Producer`.
    fn parse(span: &Span<'a>) -> Option<Self> {
        let (system, rest) =
            span.name.split_at(span.name.bytes().take_while(u8::is_ascii_alphanumeric).count());
        let rest = rest.strip_prefix('/').filter(|_| system.starts_with(char::is_uppercase))?;
        let (names, group) = match rest.rsplit_once("/Consumer") {
            Some((names, after)) => {
                (names, after.strip_prefix('/').filter(|group| !group.is_empty()))
            }
            None => (rest.strip_suffix("/Producer")?, None),
        };
        let bare = names.strip_prefix("Topic/").or(names.strip_prefix("Queue/")).unwrap_or(names);
        let (destination, routing_key) = match bare.split_once("Queue/") {
            Some((exchange, key)) if system == "RabbitMQ" => (exchange, Some(key)),
            _ => (bare, None),
        };
        Some(Self {
            system,
            destination,
            routing_key: routing_key.filter(|key| !key.is_empty()),
            group,
        })
    }
}
