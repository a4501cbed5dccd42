//! The gRPC methods and message patterns of a controller.

use model::{Broker, QueueBinding, Slug, Subscription};

use crate::{
    eval::Value,
    models::Reader,
    node::{
        decorators::{Mark, all_methods, marks},
        values::{argument, field, library_name, one_or_many},
    },
};

pub(super) fn declare(reader: &mut Reader<'_>, transports: &[Value], class: &Value) {
    let Some((code, file)) = reader.class(class).map(|class| (class.code, class.file)) else {
        return;
    };
    // ts-proto writes a decorator for each service, which marks all the methods of that name.
    for decorator in reader.decorators(class) {
        if let Some(service) = decorator.name.strip_suffix("ControllerMethods") {
            reader.serve_rpc(service, "", class, decorator.site);
        }
    }
    let text = reader.sources.text(file);
    if !["Pattern", "Grpc", "Rabbit", "extends"].iter().any(|word| text.contains(word)) {
        return;
    }
    for (name, method) in all_methods(reader, class) {
        for mark in marks(reader, &method) {
            match mark.name.as_str() {
                "GrpcMethod" | "GrpcStreamMethod" | "GrpcStreamCall" => {
                    let [service, rpc] = [0, 1].map(|position| {
                        let name = argument(reader, &mark.arguments, position);
                        reader.known_text(&name)
                    });
                    let implementation =
                        reader.new_object([(rpc.unwrap_or(name.clone()), method.clone())]);
                    reader.serve_rpc(
                        service.as_deref().unwrap_or(&code.name),
                        "",
                        &implementation,
                        mark.site,
                    );
                }
                "MessagePattern" | "EventPattern" => {
                    declare_pattern(reader, transports, &method, &mark);
                }
                "RabbitSubscribe" | "RabbitRPC" => declare_subscriber(reader, &method, &mark),
                _ => {}
            }
        }
    }
}

/// A pattern is a topic or a channel. On RabbitMQ it is a field of the message, and all patterns
/// share the transport's queue.
fn declare_pattern(reader: &mut Reader<'_>, transports: &[Value], handler: &Value, mark: &Mark) {
    let [pattern, own] = [0, 1].map(|position| argument(reader, &mark.arguments, position));
    let own = library_name(reader, &own);
    let mut is_declared = false;
    for transport in transports {
        let (kind, options) =
            (field(reader, transport, "transport"), field(reader, transport, "options"));
        let kind = library_name(reader, &kind);
        let (broker, destination) = match kind.rsplit('.').next() {
            _ if own.contains("Transport.") && own != kind => continue,
            Some("KAFKA") => (Broker::Kafka, pattern.clone()),
            Some("NATS") => (Broker::Nats, pattern.clone()),
            Some("MQTT") => (Broker::Mqtt, pattern.clone()),
            Some("REDIS") => (Broker::Redis, pattern.clone()),
            Some("RMQ") => (Broker::RabbitMq, field(reader, &options, "queue")),
            _ => continue,
        };
        // Nest adds a word to the name of a server's consumer group.
        let consumer = field(reader, &options, "consumer");
        let group = field(reader, &consumer, "groupId");
        let group = reader.known_text(&group).map(|group| format!("{group}-server"));
        let destination = as_json(reader, &destination).unwrap_or(destination);
        reader.listen(
            broker,
            &destination,
            handler,
            &Subscription { group, ..Subscription::default() },
            mark.site,
        );
        is_declared = true;
    }
    if !is_declared {
        let reason = "this handler takes messages over Nest's TCP transport or one that could not be worked out, which \
                      traces do not name; exclude it, or list its topic or queue in an inventory file";
        let item = reader.item(mark.site, Slug::UnreadListener, reason);
        reader.host.inventory.unresolved.push(item);
    }
}

/// The channel of a pattern that is an object: its JSON, with the keys in order.
fn as_json(reader: &mut Reader<'_>, pattern: &Value) -> Option<Value> {
    let entries = reader
        .entries(pattern)?
        .into_iter()
        .map(|(key, value)| Some((key, reader.known_text(&value)?)));
    let sorted: std::collections::BTreeMap<_, _> = entries.collect::<Option<_>>()?;
    Some(serde_json::to_string(&sorted).ok()?.as_str().into())
}

/// A handler of `@golevelup/nestjs-rabbitmq`.
fn declare_subscriber(reader: &mut Reader<'_>, handler: &Value, mark: &Mark) {
    let options = argument(reader, &mark.arguments, 0);
    let [queue, exchange, keys] =
        ["queue", "exchange", "routingKey"].map(|name| field(reader, &options, name));
    let exchange = reader.known_text(&exchange);
    let keys = one_or_many(reader, &keys).into_iter().filter_map(|key| reader.known_text(&key));
    let bindings = keys
        .filter_map(|routing_key| Some(QueueBinding { exchange: exchange.clone()?, routing_key }));
    let subscription = Subscription { bindings: bindings.collect(), ..Subscription::default() };
    reader.listen(Broker::RabbitMq, &queue, handler, &subscription, mark.site);
}
