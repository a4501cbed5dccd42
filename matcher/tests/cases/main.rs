//! The matcher through its public face. A case is a few endpoints, spans and tests, as text.

mod access_logs;
mod advice;
mod attribution;
mod decisions;
mod dependencies;
mod depth;
mod fixture;
mod frameworks;
mod graphql;
mod handlers;
mod laws;
mod messages;
mod missing_spans;
mod recorded_routes;
mod routes;
mod rpc;
mod skywalking;
mod total;
mod traces;
mod traffic;
mod turned_away;
