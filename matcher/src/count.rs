//! Counts each entering request that is the tests', in parallel.

mod calls;
mod counter;
mod counts;
mod endpoint_counts;
mod handling;
mod loss;
mod measurement;
mod tally;
mod traffic;

pub(crate) use self::{
    calls::{EdgeCounts, Graph},
    counter::count,
    counts::{Counts, Miss, MissedAddress, UnlistedWay},
    endpoint_counts::EndpointCounts,
    measurement::Measurement,
    traffic::TrafficCounts,
};
