//! Turns any tracer's attributes and span names into the fields of a [`Span`](model::Span).
//!
//! A format adds each attribute to an [`Attributes`], which keeps those that `keys` knows. Then
//! `complete` asks the file of each protocol (`graphql`, `messaging`, `rpc`, `http`) whether the
//! span is one of its own. A new protocol needs its keys, such a file, and a line in `complete`.

mod actions;
mod attributes;
mod complete;
mod graphql;
mod http;
mod kept;
mod keys;
mod kubernetes;
mod lists;
mod messaging;
mod names;
mod rpc;
mod sampling;
mod selection;
mod test_ids;
#[cfg(test)]
mod tests;
pub(crate) mod uses;
mod work;

pub(crate) use attributes::Attributes;
pub(crate) use keys::{
    CALLER, SCOPE, SKYWALKING_COMPONENT, SKYWALKING_LAYER, TRACE_LABEL, TRACE_STATE, kind,
};
