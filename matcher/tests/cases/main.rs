//! The matcher through its public face. A case is a few endpoints, spans and tests, as text.

mod advice;
mod attribution;
mod decisions;
mod dependencies;
mod depth;
mod fixture;
mod frameworks;
mod laws;
mod routes;
mod traces;
mod traffic;
