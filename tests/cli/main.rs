//! The binary as a user meets it: exit status, standard output and standard error.

mod config;
mod outputs;
mod report;
mod sandbox;
mod scan;
mod traffic;
