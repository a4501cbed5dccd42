//! The listeners that an annotation declares, in Spring, Micronaut, Quarkus and Jakarta EE.

use std::collections::BTreeSet;

use model::{Broker, CallSite, Kind, QueueBinding};

use super::{channels, listener::Listener, stream};
use crate::jvm::{
    Place,
    annotations::{self, Family, Merged, Value},
    index::{Hierarchy, Index, TypeId},
    marks,
    protocols::{
        clients::{ANONYMOUS, PATTERN},
        instances,
        service::{Implementation, Name, Service},
        spel,
    },
    syntax::{Annotation, Expression, TypeKind, simple_name},
};

/// One annotation that declares a listener.
struct Style {
    family: Family,
    target: Target,
    /// The attributes that name destinations. The first that is set holds.
    names: &'static [&'static str],
    patterns: &'static [&'static str],
    groups: &'static [&'static str],
    /// The annotation that the class must have, where the same one also marks a client's methods.
    on_class: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Broker(Broker),
    /// The names are bindings of Spring Cloud Stream.
    Binding,
    /// The names are channels of MicroProfile.
    Channel,
}

const fn style(family: Family, broker: Broker, names: &'static [&'static str]) -> Style {
    Style {
        family,
        target: Target::Broker(broker),
        names,
        patterns: &[],
        groups: &[],
        on_class: "",
    }
}

const VALUE: &[&str] = &["value"];
const MESSAGE_DRIVEN: Family = &["jakarta.ejb.MessageDriven", "javax.ejb.MessageDriven"];
const CHANNEL: &str = "org.eclipse.microprofile.reactive.messaging.Channel";

#[rustfmt::skip]
const STYLES: &[Style] = &[
    Style { patterns: &["topicPattern"], groups: &["groupId", "id"], ..style(&["org.springframework.kafka.annotation.KafkaListener"], Broker::Kafka, &["topics", "topicPartitions"]) },
    style(&["org.springframework.amqp.rabbit.annotation.RabbitListener"], Broker::RabbitMq, &["queues", "queuesToDeclare"]),
    style(&["org.springframework.jms.annotation.JmsListener"], Broker::Jms, &["destination"]),
    style(
        &["io.awspring.cloud.sqs.annotation.SqsListener", "io.awspring.cloud.messaging.listener.annotation.SqsListener", "org.springframework.cloud.aws.messaging.listener.annotation.SqsListener"],
        Broker::Sqs, &["value", "queueNames"],
    ),
    Style { groups: &["consumerGroup"], ..style(
        &["org.apache.rocketmq.spring.annotation.RocketMQMessageListener", "org.apache.rocketmq.client.annotation.RocketMQMessageListener", "org.apache.rocketmq.spring.starter.annotation.RocketMQMessageListener"],
        Broker::RocketMq, &["topic"],
    ) },
    Style { patterns: &["topicPattern", "topicsPattern"], groups: &["subscriptionName", "subscription"], ..style(
        &["org.springframework.pulsar.annotation.PulsarListener", "org.springframework.pulsar.reactive.config.annotation.ReactivePulsarListener", "io.micronaut.pulsar.annotation.PulsarConsumer"],
        Broker::Pulsar, &["topics", "topic", "value"],
    ) },
    Style { patterns: &["patterns"], on_class: "KafkaListener", ..style(&["io.micronaut.configuration.kafka.annotation.Topic"], Broker::Kafka, VALUE) },
    Style { on_class: "RabbitListener", ..style(&["io.micronaut.rabbitmq.annotation.Queue", "io.micronaut.configuration.rabbitmq.annotation.Queue"], Broker::RabbitMq, VALUE) },
    Style { on_class: "JMSListener", ..style(&["io.micronaut.jms.annotations.Queue", "io.micronaut.jms.annotations.Topic"], Broker::Jms, VALUE) },
    Style { on_class: "NatsListener", ..style(&["io.micronaut.nats.annotation.Subject"], Broker::Nats, VALUE) },
    style(MESSAGE_DRIVEN, Broker::Jms, &["mappedName"]),
    Style { target: Target::Binding, ..style(&["org.springframework.cloud.stream.annotation.StreamListener"], Broker::Kafka, &["value", "target"]) },
    Style { target: Target::Channel, ..style(&["org.eclipse.microprofile.reactive.messaging.Incoming", CHANNEL], Broker::Kafka, VALUE) },
];

/// The annotations on the methods of a class that is a listener as a whole.
const HANDLERS: [&str; 2] = ["KafkaHandler", "RabbitHandler"];
/// The annotations that hold several others.
const CONTAINERS: [&str; 7] = [
    "KafkaListeners",
    "RabbitListeners",
    "JmsListeners",
    "PulsarListeners",
    "ReactivePulsarListeners",
    "Topics",
    "Incomings",
];

/// One use of a listener's annotation.
struct Use<'i> {
    style: &'static Style,
    annotation: Merged<'i>,
    /// The file of the annotation.
    owner: TypeId,
    code: Implementation<'i>,
}

/// The concrete classes that have or inherit such an annotation.
pub(in crate::jvm::protocols) fn classes(index: &Index<'_>) -> Vec<TypeId> {
    let word = |style: &'static Style| {
        let names = style
            .family
            .iter()
            .map(|name| if *name == CHANNEL { "reactive.messaging" } else { simple_name(name) });
        names.map(|name| if style.on_class.is_empty() { name } else { style.on_class })
    };
    let is_composed = |id| {
        index.get(id).kind == TypeKind::Annotation
            && !found_in(index, id, &index.get(id).annotations).is_empty()
    };
    let types = index
        .types_in_rounds(STYLES.iter().flat_map(word).chain(CONTAINERS).collect(), is_composed);
    let is_annotated = |id: &TypeId| {
        let declared = index.get(*id);
        let functions = declared.functions.iter().map(|function| &function.annotations[..]);
        let injected = channels::injections(index, *id).map(|(_, annotations)| annotations);
        functions
            .chain([&declared.annotations[..]])
            .chain(injected)
            .any(|on| !found_in(index, *id, on).is_empty())
    };
    let classes: BTreeSet<_> =
        types.into_iter().filter(is_annotated).flat_map(|id| index.subtypes(id)).collect();
    let is_listener =
        |id: &TypeId| index.get(*id).kind == TypeKind::Class && !uses(index, *id).is_empty();
    classes.into_iter().filter(is_listener).collect()
}

/// The listeners' annotations among those of an element, each of which may be repeated.
fn found_in<'i>(
    index: &'i Index<'i>,
    scope: TypeId,
    on: &'i [Annotation],
) -> Vec<(&'static Style, Merged<'i>)> {
    let each = on.iter().flat_map(|annotation| {
        let is_container = CONTAINERS.contains(&simple_name(&annotation.name));
        let inner = annotation
            .argument("value")
            .filter(|_| is_container)
            .into_iter()
            .flat_map(Expression::items);
        inner.filter_map(Expression::annotation).chain([annotation])
    });
    let found = each.filter_map(|annotation| {
        let alone = std::slice::from_ref(annotation);
        STYLES
            .iter()
            .find_map(|style| Some((style, annotations::find(index, scope, alone, style.family)?)))
    });
    found.collect()
}

fn uses<'i>(index: &'i Index<'i>, class: TypeId) -> Vec<Use<'i>> {
    let hierarchy = Hierarchy::of(index, class);
    let has = |on: &[Annotation], names: &[&str]| {
        on.iter().any(|annotation| names.contains(&simple_name(&annotation.name)))
    };
    let (mut uses, mut handlers) = (Vec::new(), Vec::new());
    for method in hierarchy.methods() {
        let code = Implementation::of(index, class, &hierarchy.implementation(&method));
        let declared =
            method.iter().filter_map(|own| Implementation::of(index, class, own).function);
        let mut found = declared
            .map(|(owner, function)| (owner, found_in(index, owner, &function.annotations)));
        // As with a mapping, the nearest declaration that has one wins.
        if let Some((owner, found)) = found.find(|(_, found)| !found.is_empty()) {
            uses.extend(found.into_iter().map(|(style, annotation)| Use {
                style,
                annotation,
                owner,
                code,
            }));
        }
        if method.iter().any(|own| has(&own.function.annotations, &HANDLERS)) {
            handlers.push(code);
        }
    }
    if handlers.is_empty() {
        handlers.push(Implementation::named(index, class, "onMessage"));
    }
    for owner in hierarchy.types() {
        for &code in &handlers {
            let found = found_in(index, owner, &index.get(owner).annotations);
            uses.extend(found.into_iter().map(|(style, annotation)| Use {
                style,
                annotation,
                owner,
                code,
            }));
        }
    }
    let streams =
        channels::injections(index, class).filter(|(used, _)| !channels::is_emitter(used));
    let found = streams
        .flat_map(|(_, on)| found_in(index, class, on))
        .filter(|(style, _)| style.target == Target::Channel);
    uses.extend(found.map(|(style, annotation)| Use {
        style,
        annotation,
        owner: class,
        code: Implementation::of_class(class),
    }));
    uses.retain(|used| {
        used.style.on_class.is_empty()
            || hierarchy
                .types()
                .any(|owner| has(&index.get(owner).annotations, &[used.style.on_class]))
    });
    uses
}

pub(super) fn read<'s>(service: &mut Service<'s>, classes: &[TypeId]) -> Vec<Listener<'s>> {
    let index = service.index;
    let mut listeners = Vec::new();
    for &class in classes {
        let uses = uses(index, class);
        for used in &uses {
            // Micronaut's sign is the annotation of the class.
            let first = if used.style.on_class.is_empty() { used.annotation.line } else { 0 };
            service.explain(Kind::Message, used.owner.file, first..=used.annotation.line);
            // A project's own annotation that stands for a listener's is no listener itself.
            let on = used.code.function.map_or(&[][..], |(_, function)| &function.annotations);
            for (scope, meta) in marks::with_metas(index, used.owner, on).into_iter().skip(on.len())
            {
                service.explain(Kind::Message, scope.file, meta.line..=meta.line);
            }
        }
        // MicroProfile makes a bean of any class that has such a method.
        let needs_bean = uses.iter().all(|used| used.style.target != Target::Channel);
        if !(needs_bean && instances::is_never_made(service, class)) {
            for used in &uses {
                listeners.extend(Reader { service, used }.listeners());
            }
        }
    }
    listeners
}

struct Reader<'r, 's> {
    service: &'r mut Service<'s>,
    used: &'r Use<'s>,
}

impl<'s> Reader<'_, 's> {
    fn listeners(&mut self) -> Vec<Listener<'s>> {
        let Use { style, annotation, owner, code } = self.used;
        let location = self.service.location(Place { file: owner.file, line: annotation.line });
        let mut destinations: Vec<_> =
            self.destinations().into_iter().map(|name| (name, Vec::new())).collect();
        for binding in annotation.items(&["bindings"]) {
            destinations.extend(self.bound_queues(binding));
        }
        if destinations.is_empty() {
            destinations.push((Err("its annotation names none".to_owned()), Vec::new()));
        }
        let group = annotation
            .items(style.groups)
            .into_iter()
            .flat_map(|item| self.names(item))
            .find_map(Result::ok);
        let is_id_only = annotation
            .texts(self.service.index, &["idIsGroup"])
            .iter()
            .flatten()
            .any(|text| text == "false")
            && annotation.items(&["groupId"]).is_empty();
        let group = group.filter(|group| !group.is_empty() && !is_id_only);
        let replies = self.replies();
        let listeners = destinations.into_iter().filter_map(|(name, bindings)| {
            let listener = match (style.target, name) {
                (Target::Broker(broker), name) => Listener {
                    group: group.clone(),
                    bindings,
                    ..Listener::new(broker, name, location.clone(), Some(*code))
                },
                // Failed messages arrive on channels inside the application.
                (Target::Binding, Ok(name))
                    if name == "errorChannel" || name.rsplit('.').next() == Some("errors") =>
                {
                    return None;
                }
                (Target::Binding, Ok(name)) => {
                    stream::listener(self.service, &name, location.clone(), Some(*code))
                }
                (Target::Channel, Ok(name)) => {
                    channels::listener(self.service, &name, location.clone(), *code)?
                }
                (_, Err(cause)) => Listener {
                    broker: Err(cause.clone()),
                    ..Listener::new(Broker::Kafka, Err(cause), location.clone(), None)
                },
            };
            Some(Listener { replies: replies.clone(), ..listener })
        });
        listeners.collect()
    }

    fn destinations(&mut self) -> Vec<Name> {
        let Use { style, annotation, code, .. } = self.used;
        let mut items = annotation.items(style.names);
        if style.family == MESSAGE_DRIVEN {
            let configured = annotation.items(&["activationConfig"]).into_iter().find_map(
                |(scope, property)| {
                    let property = property.annotation()?;
                    let name = self
                        .service
                        .index
                        .evaluate(scope, property.argument("propertyName")?)
                        .ok()?;
                    matches!(name.as_str(), "destination" | "destinationLookup")
                        .then_some((scope, property.argument("propertyValue")?))
                },
            );
            // The last part of a name in JNDI is, by custom, the name in the broker.
            let names =
                configured.into_iter().chain(items).take(1).flat_map(|item| self.names(item));
            return names
                .map(|name| {
                    name.map(|name| name.rsplit(['/', ':']).next().unwrap_or_default().to_owned())
                })
                .collect();
        }
        if let (true, Target::Binding, Some((owner, function))) =
            (items.is_empty(), style.target, code.function)
        {
            let annotations =
                function.parameters.iter().flatten().flat_map(|parameter| &parameter.annotations);
            let inputs = annotations.filter(|annotation| simple_name(&annotation.name) == "Input");
            items.extend(inputs.filter_map(|input| Some((owner, input.argument("value")?))));
        }
        let mut names: Vec<_> = items.into_iter().flat_map(|item| self.names(item)).collect();
        let patterns =
            annotation.items(style.patterns).into_iter().flat_map(|item| self.names(item));
        names.extend(patterns.map(|pattern| pattern.map(|pattern| format!("{PATTERN}{pattern}"))));
        names
    }

    /// The queues of a `@QueueBinding`, each with its bindings.
    fn bound_queues(&mut self, (scope, binding): Value<'s>) -> Vec<(Name, Vec<QueueBinding>)> {
        let mut names = |attribute| {
            let items = binding
                .annotation()
                .and_then(|binding| binding.argument(attribute))
                .into_iter()
                .flat_map(Expression::items);
            items.flat_map(|item| self.names((scope, item))).collect::<Vec<_>>()
        };
        let (queues, exchanges, mut keys) = (names("value"), names("exchange"), names("key"));
        if keys.is_empty() {
            keys.push(Ok(String::new()));
        }
        let bindings = exchanges.iter().flatten().flat_map(|exchange| {
            keys.iter().map(|key| QueueBinding {
                exchange: exchange.clone(),
                routing_key: key.clone().unwrap_or_default(),
            })
        });
        let bindings: Vec<_> = bindings.collect();
        queues.into_iter().map(|queue| (queue, bindings.clone())).collect()
    }

    /// The names that an attribute's item gives. It may be a `@Queue`, an `@Exchange` or a `@TopicPartition`.
    fn names(&mut self, (scope, item): Value<'s>) -> Vec<Name> {
        let index = self.service.index;
        let inner = item.annotation().map(|inner| {
            ["value", "name", "topic"].into_iter().find_map(|key| inner.argument(key))
        });
        let written = match inner {
            Some(None) => Ok(String::new()),
            Some(Some(name)) => index.evaluate(scope, name),
            None => index.evaluate(scope, item),
        };
        match written {
            // A queue with a random name is anonymous too.
            Ok(written)
                if inner.is_some()
                    && (written.is_empty()
                        || written.contains("randomUUID")
                        || written.contains("${random.")) =>
            {
                vec![Ok(ANONYMOUS.to_string())]
            }
            Ok(written) => spel::names(self.service, self.used.code.class, &written),
            Err(error) => vec![Err(error.to_string())],
        }
    }

    /// The URLs of `@SendTo` and `@Outgoing`.
    fn replies(&mut self) -> Vec<String> {
        let Some((owner, function)) = self.used.code.function else { return Vec::new() };
        let sending = function
            .annotations
            .iter()
            .filter(|annotation| matches!(simple_name(&annotation.name), "SendTo" | "Outgoing"));
        let items = sending
            .filter_map(|annotation| annotation.argument("value"))
            .flat_map(Expression::items);
        let names: Vec<_> = items.flat_map(|item| self.names((owner, item))).flatten().collect();
        let (config, artifacts) =
            (self.service.config, self.service.artifacts().collect::<Vec<_>>());
        let urls = names.iter().filter_map(|name| match self.used.style.target {
            Target::Broker(Broker::RabbitMq) if !name.contains('/') => {
                Some(CallSite::message_url(Broker::RabbitMq, &format!("/{name}")))
            }
            Target::Broker(broker) => Some(CallSite::message_url(broker, name)),
            Target::Binding => stream::output_url(config, &artifacts, name),
            Target::Channel => channels::output_url(config, &artifacts, name),
        });
        urls.collect()
    }
}
