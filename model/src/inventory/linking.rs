//! Resolves declared calls and routes to the endpoints that they reach.

mod hosts;
mod link;
mod pattern;
mod remote;
mod supplied;

pub use hosts::ServiceOverride;
