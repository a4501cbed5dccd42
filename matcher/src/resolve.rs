//! From one span to the endpoint that it shows, with a file or folder for each protocol.
//!
//! Everything here looks at a single span. What needs the rest of the trace, such as a controller
//! span under the request, is settled later, in `join`.

mod ending;
mod generated_names;
mod graphql;
mod http;
mod message;
mod resolution;
mod rpc;

pub(crate) use self::{
    ending::Ending,
    generated_names::without_ids,
    http::{HIDDEN_METHODS, Plugin, Request, method_rank, split_port},
    message::shown_destination,
    resolution::{ALL_HANDLERS, PathHash, Resolution, Resolved, RouteFit},
    rpc::{is_builtin_rpc, rpc_in_path},
};
