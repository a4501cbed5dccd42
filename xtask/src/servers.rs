//! Real servers on loopback. Each is ready when `start` returns, and stops when it is dropped.

mod jaeger;
mod opensearch;

pub(crate) use jaeger::JaegerCollector;
pub(crate) use opensearch::{Document, OpenSearch};
