//! An inventory with the user's set-up applied, and indexed so that requests can be matched.

mod conditions;
mod exclusion;
mod ids;
mod indexed;
pub(crate) mod infrastructure;
mod listeners;
pub(crate) mod names;
mod narrowing;
mod ports;
mod repositories;
mod routes;
mod service;
mod setup;

pub(crate) use model::table_header;

pub(crate) use self::{
    conditions::{Condition, HandlerConditions, Version},
    exclusion::Excluding,
    ids::{EndpointId, ServiceId},
    listeners::{Listener, short_name},
    routes::{NamedHandlers, Routes},
    service::IndexedService,
};
pub use self::{
    exclusion::{Exclusion, Glob},
    indexed::System,
    narrowing::Narrowing,
    setup::{ServiceSetup, Setup},
};
