//! The binary as a user meets it: exit status, standard output and standard error.

mod access_logs;
#[cfg(unix)]
mod collect;
mod config;
mod credentials;
mod dependencies;
mod doctor;
#[cfg(unix)]
mod examples;
mod explain;
mod faults;
mod formats;
mod gates;
mod impact;
#[cfg(unix)]
mod kept;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod lines;
mod listening;
mod manual;
#[cfg(unix)]
mod messages;
mod openapi;
mod operations;
mod outputs;
#[cfg(unix)]
mod phases;
mod pull_request;
mod recording;
mod report;
#[cfg(unix)]
mod run;
#[cfg(unix)]
mod run_with_store;
mod sandbox;
mod scan;
mod set_up;
mod shop;
mod traffic;
