//! The binary as a user meets it: exit status, standard output and standard error.

mod config;
mod explain;
mod openapi;
mod outputs;
mod pull_request;
mod report;
mod sandbox;
mod scan;
mod traffic;
