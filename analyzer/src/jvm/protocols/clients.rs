//! The clients of message brokers: which of their methods send, subscribe or bind, and to what.
//!
//! This is only a table. The evaluator of calls follows values to these methods, and gives each use
//! as a [`ClientCall`].

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use foldhash::HashSet;
use model::{Broker, RpcSystem};

use self::{
    Action::{Bind, Send, Subscribe},
    Effect::{Becomes, Does, Names, Opens, Remembers},
    Part::{Anonymous, Argument, Receiver, Rest, Setting},
};
use crate::jvm::{
    Place,
    build::FileId,
    index::{Index, TypeId},
    syntax::{self, simple_name},
};

/// What begins a name that is a regular expression, and the name of a queue that has none.
pub(crate) const PATTERN: char = '\u{e005}';
pub(crate) const ANONYMOUS: char = '\u{e006}';
/// The name of a constructor among a client's methods.
pub(crate) const CONSTRUCTOR: &str = "new";

/// A name that code gives, or else what can be said of it.
pub(crate) type Name = Result<String, String>;

/// One use of a client.
pub(crate) struct ClientCall {
    pub(crate) place: Place,
    pub(crate) action: Action,
    pub(crate) transport: Transport,
    /// The destination. Sending through RabbitMQ has an exchange and a key, and binding has a queue
    /// before those. An unknown one is given with its unknown parts in braces.
    pub(crate) parts: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Send,
    Subscribe,
    Bind,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Transport {
    Broker(Broker),
    /// A binding of Spring Cloud Stream, which the configuration ties to a broker.
    Binding,
    /// A channel of MicroProfile Reactive Messaging, likewise.
    Channel,
    /// A channel of Eventuate Tram, whose broker the dependencies choose.
    Eventuate,
    Rpc(RpcSystem),
}

pub(crate) struct Client {
    /// A part of the name of its package, which tells it from other types of the same name.
    package: &'static str,
    /// Its types and their builders, parted by spaces.
    types: &'static str,
    pub(crate) transport: Transport,
    /// Whether every method gives the client back, so that calls can be chained.
    pub(crate) is_builder: bool,
    operations: &'static [Operation],
}

pub(crate) struct Operation {
    /// The names of the methods, parted by spaces.
    methods: &'static str,
    /// The fewest arguments with which it applies. The first operation that applies is taken.
    arguments: usize,
    pub(crate) effect: Effect,
    pub(crate) parts: &'static [Part],
}

#[derive(Clone, Copy)]
pub(crate) enum Effect {
    Does(Action),
    /// The builder keeps the parts for a later call.
    Remembers,
    /// The method gives an object that stands for the name in its part.
    Names,
    /// The method gives the channel of this binding.
    Opens(&'static str),
    /// The method gives the client that has this type.
    Becomes(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Argument(usize),
    /// Each argument from this one on.
    Rest(usize),
    /// What the client remembers.
    Receiver,
    /// The value of this key of the configuration, and its default.
    Setting(&'static str, Option<&'static str>),
    /// The name that the broker makes up for a new queue.
    Anonymous,
}

const fn client(
    package: &'static str,
    types: &'static str,
    broker: Broker,
    operations: &'static [Operation],
) -> Client {
    Client { package, types, transport: Transport::Broker(broker), is_builder: false, operations }
}

const fn builder(
    package: &'static str,
    types: &'static str,
    broker: Broker,
    operations: &'static [Operation],
) -> Client {
    Client { is_builder: true, ..client(package, types, broker, operations) }
}

const fn on(
    methods: &'static str,
    arguments: usize,
    effect: Effect,
    parts: &'static [Part],
) -> Operation {
    Operation { methods, arguments, effect, parts }
}

const FIRST: &[Part] = &[Argument(0)];
const ALL: &[Part] = &[Rest(0)];
const RABBIT_SENDING: &str =
    "send convertAndSend sendAndReceive convertSendAndReceive convertSendAndReceiveAsType";
const RABBIT_EXCHANGE: Part = Setting("spring.rabbitmq.template.exchange", Some(""));
const JMS_SENDING: &str = "send convertAndSend sendAndReceive convertSendAndReceive";

/// The position in [`CLIENTS`] of the channel of an output binding.
pub(crate) const BOUND_CHANNEL: usize = 0;

#[rustfmt::skip]
pub(crate) const CLIENTS: &[Client] = &[
    Client { transport: Transport::Binding, ..client("cloud.stream", "MessageChannel", Broker::Kafka, &[on("send", 1, Does(Send), &[Receiver])]) },
    Client { transport: Transport::Binding, ..client("cloud.stream.messaging", "Source Processor", Broker::Kafka, &[
        on("output", 0, Opens("output"), &[]),
    ]) },
    client("kafka", "KafkaTemplate KafkaOperations ReplyingKafkaTemplate RoutingKafkaTemplate ReactiveKafkaProducerTemplate KafkaProducer Producer", Broker::Kafka, &[
        on("send sendAndReceive", 1, Does(Send), FIRST),
        on("sendDefault", 1, Does(Send), &[Setting("spring.kafka.template.default-topic", None)]),
    ]),
    client("kafka", "KafkaConsumer Consumer", Broker::Kafka, &[on("subscribe assign", 1, Does(Subscribe), FIRST)]),
    client("kafka", "ConsumerFactory DefaultKafkaConsumerFactory", Broker::Kafka, &[on("createConsumer", 0, Becomes("KafkaConsumer"), &[])]),
    client("kafka", "ContainerProperties", Broker::Kafka, &[on(CONSTRUCTOR, 1, Does(Subscribe), ALL)]),
    client("kafka", "ConcurrentKafkaListenerContainerFactory KafkaListenerContainerFactory MethodKafkaListenerEndpoint", Broker::Kafka, &[
        on("createContainer setTopics", 1, Does(Subscribe), ALL),
    ]),
    builder("reactor.kafka", "ReceiverOptions", Broker::Kafka, &[on("subscription", 1, Does(Subscribe), FIRST)]),
    builder("kafka.streams", "StreamsBuilder KStreamBuilder KStream KTable Topology", Broker::Kafka, &[
        on("stream table globalTable", 1, Does(Subscribe), FIRST),
        on("addSource", 2, Does(Subscribe), &[Rest(1)]),
        on("to", 1, Does(Send), FIRST),
    ]),

    client("amqp", "RabbitTemplate AmqpTemplate RabbitOperations AsyncRabbitTemplate RabbitMessagingTemplate", Broker::RabbitMq, &[
        on(RABBIT_SENDING, 3, Does(Send), &[Argument(0), Argument(1)]),
        on(RABBIT_SENDING, 2, Does(Send), &[RABBIT_EXCHANGE, Argument(0)]),
        on(RABBIT_SENDING, 1, Does(Send), &[RABBIT_EXCHANGE, Setting("spring.rabbitmq.template.routing-key", None)]),
    ]),
    client("amqp", "SimpleMessageListenerContainer DirectMessageListenerContainer SimpleRabbitListenerEndpoint", Broker::RabbitMq, &[
        on("setQueueNames addQueueNames setQueues addQueues", 1, Does(Subscribe), ALL),
    ]),
    // A fanout exchange needs no `with`, so `to` binds already, and a key then narrows that.
    builder("amqp", "BindingBuilder", Broker::RabbitMq, &[
        on("bind", 1, Remembers, FIRST),
        on("to", 1, Does(Bind), &[Receiver, Argument(0)]),
        on("with", 1, Does(Bind), &[Receiver, Argument(0)]),
    ]),
    client("amqp", "Binding", Broker::RabbitMq, &[on(CONSTRUCTOR, 4, Does(Bind), &[Argument(0), Argument(2), Argument(3)])]),
    client("com.rabbitmq", "Connection", Broker::RabbitMq, &[on("createChannel", 0, Becomes("Channel"), &[])]),
    client("com.rabbitmq", "ConnectionFactory", Broker::RabbitMq, &[on("newConnection", 0, Becomes("Connection"), &[])]),
    client("com.rabbitmq", "Channel", Broker::RabbitMq, &[
        on("basicConsume", 2, Does(Subscribe), FIRST),
        on("basicPublish", 3, Does(Send), &[Argument(0), Argument(1)]),
        on("queueBind", 3, Does(Bind), &[Argument(0), Argument(1), Argument(2)]),
        on("queueDeclare", 1, Names, FIRST),
        on("queueDeclare", 0, Names, &[Anonymous]),
    ]),

    client("jms", "JmsTemplate JmsOperations JmsMessagingTemplate", Broker::Jms, &[
        on(JMS_SENDING, 2, Does(Send), FIRST),
        on(JMS_SENDING, 1, Does(Send), &[Setting("spring.jms.template.default-destination", None)]),
    ]),
    builder("jms", "JMSProducer", Broker::Jms, &[on("send", 2, Does(Send), FIRST)]),
    client("jms", "Session QueueSession TopicSession JMSContext", Broker::Jms, &[
        on("createQueue createTopic", 1, Names, FIRST),
        on("createConsumer createReceiver createSubscriber createDurableSubscriber createDurableConsumer createSharedConsumer createSharedDurableConsumer", 1, Does(Subscribe), FIRST),
        on("createProducer createSender createPublisher", 1, Does(Send), FIRST),
        on("createProducer", 0, Becomes("JMSProducer"), &[]),
    ]),
    client("jms", "DefaultMessageListenerContainer SimpleMessageListenerContainer SimpleJmsListenerEndpoint", Broker::Jms, &[
        on("setDestination setDestinationName", 1, Does(Subscribe), FIRST),
    ]),

    client("aws", "SqsTemplate SqsOperations QueueMessagingTemplate", Broker::Sqs, &[on("send sendAsync sendMany convertAndSend", 2, Does(Send), FIRST)]),
    builder("services.sqs", "ReceiveMessageRequest", Broker::Sqs, &[on("new queueUrl withQueueUrl", 1, Does(Subscribe), FIRST)]),
    builder("services.sqs", "SendMessageRequest", Broker::Sqs, &[on("new queueUrl withQueueUrl", 1, Does(Send), FIRST)]),

    client("rocketmq", "RocketMQTemplate RocketMQClientTemplate DefaultMQProducer TransactionMQProducer", Broker::RocketMq, &[
        on("send convertAndSend syncSend asyncSend sendOneWay sendOneway syncSendOrderly asyncSendOrderly sendOneWayOrderly sendMessageInTransaction sendAndReceive syncSendDelayTimeSeconds syncSendNormalMessage", 1, Does(Send), FIRST),
    ]),
    client("rocketmq", "DefaultMQPushConsumer DefaultLitePullConsumer MQPushConsumer", Broker::RocketMq, &[on("subscribe", 1, Does(Subscribe), FIRST)]),

    client("pulsar", "PulsarTemplate PulsarOperations ReactivePulsarTemplate", Broker::Pulsar, &[on("send sendAsync", 2, Does(Send), FIRST)]),
    client("pulsar", "PulsarClient", Broker::Pulsar, &[
        on("newConsumer", 0, Becomes("ConsumerBuilder"), &[]),
        on("newProducer", 0, Becomes("ProducerBuilder"), &[]),
    ]),
    builder("pulsar", "ConsumerBuilder", Broker::Pulsar, &[on("topic topics topicsPattern", 1, Does(Subscribe), ALL)]),
    builder("pulsar", "ProducerBuilder", Broker::Pulsar, &[on("topic", 1, Does(Send), FIRST)]),

    Client { transport: Transport::Eventuate, ..builder("eventuate", "DomainEventHandlersBuilder SagaCommandHandlersBuilder CommandHandlersBuilder", Broker::Kafka, &[
        on("forAggregateType andForAggregateType fromChannel andFromChannel", 1, Does(Subscribe), FIRST),
    ]) },
    Client { transport: Transport::Binding, ..client("cloud.stream", "StreamBridge StreamOperations", Broker::Kafka, &[on("send", 2, Does(Send), FIRST)]) },
    Client { transport: Transport::Channel, ..client("reactive.messaging", "Emitter MutinyEmitter", Broker::Kafka, &[
        on("send sendAndAwait sendAndForget sendMessage sendMessageAndAwait sendMessageAndForget", 1, Does(Send), &[Receiver]),
    ]) },
];

/// The types whose objects stand for the name that they are first given, each after a part of the
/// name of its package.
const NAMED: [(&str, &str); 6] = [
    ("kafka", "ProducerRecord TopicPartition TopicPartitionOffset NewTopic TopicBuilder"),
    (
        "amqp",
        "Queue AnonymousQueue QueueBuilder Exchange DirectExchange TopicExchange FanoutExchange \
         HeadersExchange CustomExchange ExchangeBuilder",
    ),
    ("jms", "Queue Topic Destination"),
    ("activemq", "ActiveMQQueue ActiveMQTopic"),
    ("rocketmq", "Message"),
    ("springframework.messaging", "MessageBuilder"),
];

impl Client {
    /// The operation that a call of `method` with so many arguments is.
    pub(crate) fn operation(&self, method: &str, arguments: usize) -> Option<&'static Operation> {
        let mut operations = self.operations.iter();
        operations
            .find(|operation| arguments >= operation.arguments && lists(operation.methods, method))
    }

    /// Whether one of its methods may give the other client, directly or not.
    fn leads_to(&self, other: &Self) -> bool {
        self.package == other.package
            && self.operations.iter().any(|operation| matches!(operation.effect, Becomes(_)))
    }

    /// The words that a function holds if it does what is `wanted` with this client.
    fn words(&self, wanted: impl Fn(Action) -> bool) -> impl Iterator<Item = &'static str> {
        let types = self.types;
        let acting = self.operations.iter().filter(move |operation| match operation.effect {
            Does(action) => wanted(action),
            Opens(_) => wanted(Send),
            _ => false,
        });
        let methods = acting.flat_map(|operation| operation.methods.split(' '));
        methods
            .flat_map(move |method| if method == CONSTRUCTOR { types } else { method }.split(' '))
    }
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

/// The position in [`CLIENTS`] of the client that a library's type of this name is in `scope`.
pub(crate) fn client_of(index: &Index<'_>, scope: TypeId, name: &str) -> Option<usize> {
    let simple = simple_name(name.trim_end_matches(".Builder"));
    is_listed(simple).then_some(())?;
    CLIENTS.iter().position(|client| {
        lists(client.types, simple) && is_from(index, scope, name, client.package)
    })
}

/// The position of the client into which a client of the same package turns.
pub(crate) fn sibling(client: &Client, name: &str) -> Option<usize> {
    CLIENTS.iter().position(|other| other.package == client.package && lists(other.types, name))
}

/// Whether a type of this name may be a client or stand for a name, whatever its package.
pub(crate) fn may_be_known(name: &str) -> bool {
    name.ends_with("Stub") || is_listed(name)
}

/// Whether [`CLIENTS`] or [`NAMED`] has a type of this simple name. Most types are in neither.
fn is_listed(name: &str) -> bool {
    static TYPES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let lists = CLIENTS.iter().map(|client| client.types).chain(NAMED.map(|(_, types)| types));
        lists.flat_map(|types| types.split(' ')).collect()
    });
    TYPES.contains(name)
}

/// Whether a library's type of this name stands for a topic, a queue or an exchange in `scope`.
pub(crate) fn is_named(index: &Index<'_>, scope: TypeId, name: &str) -> bool {
    is_listed(simple_name(name))
        && NAMED.iter().any(|(package, types)| {
            lists(types, simple_name(name)) && is_from(index, scope, name, package)
        })
}

fn is_from(index: &Index<'_>, scope: TypeId, name: &str, package: &str) -> bool {
    match index.single_import(scope, name) {
        Some(path) => path.contains(package),
        None if name.starts_with(char::is_lowercase) => name.contains(package),
        None => index.unit(scope.file).imports.iter().any(|import| import.path.contains(package)),
    }
}

/// The files that name a client, and those of their subclasses, each with the words that a
/// function holds if it uses the client.
pub(super) fn files(index: &Index<'_>) -> BTreeMap<FileId, BTreeSet<String>> {
    let mut files = BTreeMap::<_, BTreeSet<_>>::new();
    for client in CLIENTS {
        for file in files_using(index, client) {
            let family = CLIENTS.iter().filter(|other| client.leads_to(other)).chain([client]);
            let words: Vec<_> = family.flat_map(|client| client.words(|_| true)).collect();
            for heir in index.types_in(file).flat_map(|id| index.subtypes(id)) {
                files
                    .entry(heir.file)
                    .or_default()
                    .extend(words.iter().map(|word| (*word).to_owned()));
            }
        }
    }
    files
}

fn files_using(index: &Index<'_>, client: &Client) -> Vec<FileId> {
    let types: Vec<_> = client.types.split(' ').collect();
    let mut files = index.files_mentioning(&types);
    files.retain(|file| {
        index.source(*file).text.contains(client.package)
            && index.types_in(*file).next().is_some_and(|scope| {
                let is_used = |name: &&str| syntax::mentions(&index.source(*file).text, name);
                types.iter().copied().filter(is_used).any(|name| {
                    is_from(index, scope, name, client.package)
                        && index.resolve(scope, name).is_none()
                })
            })
    });
    files
}

/// The classes that may subscribe through a client.
pub(super) fn subscribers(
    index: &Index<'_>,
    files: &BTreeMap<FileId, BTreeSet<String>>,
) -> Vec<TypeId> {
    let subscribing: BTreeSet<_> =
        CLIENTS.iter().flat_map(|client| client.words(|action| action == Subscribe)).collect();
    let mut classes = Vec::new();
    for (file, words) in files {
        let calls: Vec<_> = words
            .iter()
            .filter(|word| subscribing.contains(word.as_str()))
            .map(|word| format!("{word}("))
            .collect();
        classes.extend(index.types_in(*file).filter(|id| {
            let functions =
                index.get(*id).functions.iter().filter_map(|function| function.body.as_ref());
            let mut bodies = functions
                .chain(index.members(*id).constructors.iter().map(|constructor| &constructor.body));
            bodies.any(|body| calls.iter().any(|call| body.text().contains(call)))
        }));
    }
    classes
}
