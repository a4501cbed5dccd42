//! The interfaces that a framework implements to send messages: Micronaut's clients, and the
//! bindable interfaces of Spring Cloud Stream before version 4.

use model::Broker;

use super::clients::Transport;
use crate::jvm::{
    index::{FunctionId, Index},
    syntax::{Annotation, TypeKind, simple_name},
};

/// The annotation of each kind of client, its broker, and the annotations that give a destination.
const CLIENTS: [(&str, Broker, &[&str]); 3] = [
    ("KafkaClient", Broker::Kafka, &["Topic"]),
    ("RabbitClient", Broker::RabbitMq, &["Binding"]),
    ("JMSProducer", Broker::Jms, &["Queue", "Topic"]),
];

pub(crate) enum Producer {
    /// The method gives the channel of this binding.
    Channel(String),
    /// The method sends. Each part of its destination is a text with placeholders, or else the
    /// position of the parameter that gives it, if one does.
    Sender(Transport, Vec<Result<String, Option<usize>>>),
}

pub(super) fn find(index: &Index<'_>) -> Vec<FunctionId> {
    let words = [&CLIENTS.map(|(name, ..)| name)[..], &["cloud.stream.annotation"]].concat();
    let mut types = index.types_mentioning(&words);
    types.retain(|id| index.get(*id).kind == TypeKind::Interface);
    types
        .into_iter()
        .flat_map(|id| index.functions(id))
        .filter(|id| of(index, *id).is_some())
        .collect()
}

pub(crate) fn of(index: &Index<'_>, id: FunctionId) -> Option<Producer> {
    let function = index.function(id);
    let value = |annotation: &Annotation| {
        index.evaluate(id.owner, annotation.argument("value")?.items().first()?).ok()
    };
    if let Some(output) = named(&function.annotations, &["Output"]) {
        return Some(Producer::Channel(value(output).unwrap_or_else(|| function.name.clone())));
    }
    let on_class = &index.get(id.owner).annotations;
    let (client, broker, naming) = CLIENTS
        .into_iter()
        .find_map(|(name, broker, naming)| Some((named(on_class, &[name])?, broker, naming)))?;
    let mut parameters = function.parameters.iter().flatten();
    let destination =
        match parameters.position(|parameter| named(&parameter.annotations, naming).is_some()) {
            None => named(&function.annotations, naming)
                .or(named(on_class, naming))
                .and_then(value)
                .ok_or(None),
            position => Err(position),
        };
    let exchange = (broker == Broker::RabbitMq).then(|| Ok(value(client).unwrap_or_default()));
    let sender = Producer::Sender(
        Transport::Broker(broker),
        exchange.into_iter().chain([destination]).collect(),
    );
    function.body.is_none().then_some(sender)
}

fn named<'a>(annotations: &'a [Annotation], names: &[&str]) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| names.contains(&simple_name(&annotation.name)))
}
