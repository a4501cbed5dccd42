//! aio-pika, whose calls on a queue are made again as those of pika on a channel.

use super::library::LibraryCall;
use crate::{
    eval::{Arguments, Value},
    models::Reader,
};

pub(super) fn call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    let is_binding = call.path.ends_with("_queue.bind");
    if !is_binding
        && !["_queue.consume", "_queue.iterator"].iter().any(|end| call.path.ends_with(end))
    {
        return None;
    }
    let queue = reader.symbol(call.callee)?.parent.clone()?;
    let queue = declared_name(reader, &queue);
    let (name, arguments) = if is_binding {
        let exchange = declared_name(reader, &call.argument(0, "exchange"));
        ("queue_bind", Arguments::of([queue, exchange, call.argument(1, "routing_key")]))
    } else {
        ("basic_consume", Arguments::of([queue, call.argument(0, "callback")]))
    };
    Some(reader.call_method(&Value::Unknown, name, arguments, call.site))
}

/// The name with which a queue or an exchange was declared. A text is that name already.
fn declared_name(reader: &mut Reader<'_>, declared: &Value) -> Value {
    match reader.symbol(declared) {
        Some(made) => made
            .arguments
            .as_ref()
            .and_then(|given| given.get(0, "name"))
            .cloned()
            .unwrap_or_default(),
        None => declared.clone(),
    }
}
