//! The kinds of endpoint, and the systems that carry those that are not HTTP.

use crate::named::named_enum;

named_enum! {
    /// The kind of way into a service.
    pub enum Kind {
        /// An HTTP route.
        Http = "http",
        /// A method of a gRPC or Dubbo service.
        Rpc = "rpc",
        /// A listener on a topic or queue.
        Message = "message",
        /// A root field of a GraphQL schema.
        GraphQl = "graphql",
    }
}

named_enum! {
    /// A protocol for remote procedure calls.
    pub enum RpcSystem {
        /// gRPC, and the protocols that share its names, such as Connect.
        Grpc = "GRPC",
        /// Apache Dubbo.
        Dubbo = "DUBBO",
    }
}

named_enum! {
    /// A kind of message broker.
    pub enum Broker {
        /// Apache Kafka.
        Kafka = "KAFKA",
        /// RabbitMQ.
        RabbitMq = "RABBITMQ",
        /// Any broker behind JMS, such as ActiveMQ.
        Jms = "JMS",
        /// Amazon SQS.
        Sqs = "SQS",
        /// Apache RocketMQ.
        RocketMq = "ROCKETMQ",
        /// Apache Pulsar.
        Pulsar = "PULSAR",
        /// NATS.
        Nats = "NATS",
        /// Any MQTT broker.
        Mqtt = "MQTT",
        /// Redis channels and streams.
        Redis = "REDIS",
        /// Google Cloud Pub/Sub.
        PubSub = "PUBSUB",
        /// Azure Service Bus.
        ServiceBus = "SERVICEBUS",
        /// Azure Event Hubs.
        EventHubs = "EVENTHUBS",
    }
}
