//! Joins the records of one trace: into a tree, into the requests that services served, and into
//! the requests that entered the system, each with all that it caused.

mod caused;
mod deliveries;
mod entering;
mod gateway;
mod graphql;
mod requests;
mod served;
mod tree;

pub(crate) use self::{
    caused::{Caused, caused},
    entering::{EnteringRequest, EnteringRequests, Marks, each_trace, each_trace_with},
    requests::served,
    served::Served,
    tree::{Linked, Tree},
};
