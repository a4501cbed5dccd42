//! What ASP.NET Core serves without a call for each route: controllers, pages, and the endpoint
//! classes of libraries. `host` follows a program's start-up and notes in `setup` what it turns on,
//! and [`declare`] then reads that.

mod actions;
mod attributes;
mod controller_classes;
mod controllers;
mod conventions;
mod endpoints;
mod fast_endpoints;
mod groups;
mod host;
mod modules;
mod pages;
mod setup;
mod versions;

use model::{PathTemplate, Service};

pub(super) use self::{controller_classes::has_controllers, host::WebHost};
use super::runtime::Runtime;
use crate::models::Reader;

/// The paths that the framework and its usual packages serve by themselves.
const BUILTIN_PATHS: [&str; 13] = [
    "/swagger/**",
    "/openapi/**",
    "/scalar/**",
    "/_framework/**",
    "/_blazor/**",
    "/_content/**",
    "/.well-known/**",
    "/connect/**",
    "/Identity/Account/**",
    "/signin-oidc",
    "/signout-callback-oidc",
    "/metrics",
    "/dapr/**",
];

pub(super) fn declare(host: &WebHost, runtime: &Runtime<'_>, reader: &mut Reader<'_>) {
    let setup = host.setup.take();
    controllers::declare(&setup, runtime, reader);
    pages::declare(&setup, runtime.program, reader);

    let mut http = reader.http_rules("aspnet");
    let builtin = BUILTIN_PATHS.into_iter().chain(setup.builtin_paths.iter().map(String::as_str));
    http.builtin_paths = builtin.filter_map(|path| PathTemplate::parse(path).ok()).collect();
    reader.host.inventory.services.push(Service {
        http,
        base_path: setup.base_path,
        ..Service::named("")
    });
}
