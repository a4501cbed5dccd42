//! Finds the endpoint of an HTTP request: by its route, else by its path, else by its handler.

mod calls;
mod conversion;
mod endpoint;
mod forwarding;
mod handlers;
mod query;
mod ranking;
mod relation_names;
mod request;
mod route_or_path;
mod skywalking_plugin;

pub(crate) use self::{
    calls::split_port, endpoint::HIDDEN_METHODS, ranking::method_rank, request::Request,
    skywalking_plugin::Plugin,
};
