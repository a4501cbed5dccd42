//! Real servers on loopback. Each is ready when `start` returns, and stops when it is dropped.

mod jaeger;
mod nginx;
mod node;
mod oap;
mod zipkin;

pub(crate) use jaeger::{JaegerCollector, JaegerQuery};
pub(crate) use nginx::Nginx;
pub(crate) use node::{Document, Node, User};
pub(crate) use oap::Oap;
pub(crate) use zipkin::Zipkin;
