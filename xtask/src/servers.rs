//! Real servers on loopback. Each is ready when `start` returns, and stops when it is dropped.

mod jaeger;
mod kafka;
mod nginx;
mod node;
mod oap;
mod rabbitmq;
mod zipkin;

pub(crate) use jaeger::{JaegerCollector, JaegerQuery};
pub(crate) use kafka::Kafka;
pub(crate) use nginx::Nginx;
pub(crate) use node::{Document, Node, User};
pub(crate) use oap::Oap;
pub(crate) use rabbitmq::RabbitMq;
pub(crate) use zipkin::Zipkin;
