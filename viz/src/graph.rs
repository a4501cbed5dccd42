//! The graphs in a coverage: of services, which every picture starts from, and of endpoints.

mod calls;
mod curve;
mod declared;
mod layers;
mod layout;
pub(crate) mod palette;
mod services;

pub(crate) use calls::{CallGraph, position_of};
pub(crate) use curve::paths;
pub(crate) use declared::declared_edges;
pub(crate) use layout::{Frame, Layout, Route};
pub(crate) use services::{Graph, Node, Usage};
