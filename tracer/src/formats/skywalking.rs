//! SkyWalking's segments, as agents send them, as its server stores them and as GraphQL gives
//! them, the relation metrics that remain when segments are gone, and the counts that prove
//! sampling.

pub(super) mod buckets;
pub(super) mod call_counts;
pub(super) mod graphql;
mod ids;
pub(crate) mod messages;
pub(super) mod relation;
pub(crate) mod segment;
