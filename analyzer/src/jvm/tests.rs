//! Cases of Java and Kotlin. Each is scanned lazily and in full, and the two must be equal.

mod applications;
mod bad_input;
mod callees;
mod calls;
mod clients;
mod config_servers;
mod configuration;
mod data_rest;
mod functional;
mod gateways;
mod generated;
mod handlers;
mod impact;
mod jax_rs;
mod kotlin;
mod labels;
mod mappings;
mod modules;
mod other_frameworks;
mod prefixes;
mod replies;
mod secrets;
mod services;
mod unread;

use crate::tests::{check, scan, show, write};
