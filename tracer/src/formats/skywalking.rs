//! SkyWalking's segments, as agents send them, as its server stores them and as GraphQL gives
//! them, and the relation metrics that remain when segments are gone.

pub(super) mod graphql;
pub(crate) mod messages;
pub(super) mod relation;
pub(crate) mod segment;
