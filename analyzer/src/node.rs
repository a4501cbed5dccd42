//! Reads JavaScript and TypeScript: the endpoints of Node services, and the requests of front ends.
//!
//! `packages` finds the projects, `resolve` follows imports, and `lower` turns files into the tree
//! that the evaluator runs. The files under `models/node` describe most frameworks. `hook` adds
//! what they cannot say, such as Nest's decorators and Next's folders. `browser` reads front ends.

mod aliases;
mod browser;
mod decorators;
mod dotenv;
mod fastify;
mod files;
mod graphql;
mod hook;
mod layout;
mod loaders;
mod lower;
mod markup;
mod nest;
mod next;
mod packages;
mod patterns;
mod projects;
mod resolve;
mod routers;
mod settings;
#[cfg(test)]
mod tests;
mod unread;
mod values;

use self::{browser::FrontEnds, hook::NodeHook, packages::Packages, resolve::Resolver};
use crate::{
    ecosystem::Declarations,
    models::{self, Models},
    workspace::Workspace,
};

/// Reads the services and the front ends, and runs `meanwhile` once the front ends are parsed.
///
/// A large front end keeps one core busy for longer than anything else in a scan. The scan thus
/// ends soonest if that evaluation starts first, and other work fills the remaining cores.
pub(crate) fn read<T: Send>(
    workspace: &Workspace,
    meanwhile: impl FnOnce() -> T + Send,
) -> (Declarations, T) {
    let (packages, models) = (Packages::discover(workspace), Models::of("node"));
    let resolver = Resolver::new(workspace, &packages);
    let read_services = || {
        let projects = projects::discover(&resolver, models);
        models::read(workspace, &resolver, models, &projects, |project| {
            NodeHook::new(workspace, &packages, project)
        })
    };
    let ((front_ends, other), mut declarations) = rayon::join(
        || FrontEnds::read(workspace, &resolver, &models.standard, meanwhile),
        read_services,
    );
    declarations.inventory.front_ends = front_ends.list;
    // The two halves share the texts, so only now are all unreadable files known.
    declarations.inventory.warnings.extend(resolver.sources.warnings());
    declarations.inventory.warnings.sort();
    declarations.inventory.warnings.dedup();
    declarations.pages = front_ends.pages;
    (declarations, other)
}
