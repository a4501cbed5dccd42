//! A collector as agents meet it, on a free loopback port.

mod fixture;
mod forward;
mod grpc;
mod http;
mod privacy;
mod recording;
mod signs_of_life;
