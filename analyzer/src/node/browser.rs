//! Reads the requests that front ends make.
//!
//! `bundle` finds each front end's pages and scripts. `run` runs them in the evaluator: first
//! their top levels, and then every function that nothing has called, since a user's click may.
//! `clients` knows the calls that send a request, and `url` writes down where it goes. The model
//! links those requests to endpoints.

mod bundle;
mod clients;
mod components;
mod graphql;
mod nginx;
mod proxies;
mod requests;
mod run;
mod scripts;
mod session;
mod unused;
mod url;

use model::FrontEnd;
use rayon::prelude::*;

use self::{bundle::Bundle, scripts::Scripts, unused::Unused};
use super::resolve::Resolver;
use crate::{
    code::FileId,
    eval::{Linker, Standard},
    workspace::{File, Workspace, name_of, relative},
};

/// The front ends of a workspace.
#[derive(Default)]
pub(super) struct FrontEnds {
    pub(super) list: Vec<FrontEnd>,
    /// For each page, the files that it loads, itself among them.
    pub(super) pages: Vec<Vec<File>>,
}

impl FrontEnds {
    /// Parses the front ends on all cores, and then evaluates them beside `meanwhile`.
    pub(super) fn read<T: Send>(
        workspace: &Workspace,
        resolver: &Resolver<'_>,
        standard: &Standard,
        meanwhile: impl FnOnce() -> T + Send,
    ) -> (Self, T) {
        let scripts = Scripts::new(resolver);
        let bundles = bundle::discover(workspace, &scripts);
        let parsed = bundles.par_iter().map(|bundle| {
            bundle.files.par_iter().for_each(|file| _ = scripts.sources.module(*file));
            (bundle, Unused::new(bundle))
        });
        let read = parsed.collect::<Vec<_>>().into_par_iter().filter_map(|(bundle, unused)| {
            Some((bundle, front_end(workspace, bundle, &unused, standard)?))
        });
        let (read, other): (Vec<_>, _) = rayon::join(|| read.collect(), meanwhile);
        let mut front_ends = Self::default();
        for (bundle, front_end) in read {
            let files = |page: &Vec<FileId>| {
                page.iter().map(|file| scripts.sources.file(*file).clone()).collect()
            };
            front_ends.pages.extend(bundle.pages.iter().map(files));
            front_ends.list.push(front_end);
        }
        (front_ends, other)
    }
}

fn front_end(
    workspace: &Workspace,
    bundle: &Bundle<'_>,
    unused: &Unused<'_>,
    standard: &Standard,
) -> Option<FrontEnd> {
    let (requests, development_proxies) = run::run(bundle, unused, standard);
    let root = &bundle.sources().file(*bundle.files.first()?).root;
    (!requests.is_empty()).then(|| FrontEnd {
        name: name_of(&bundle.folder).to_owned(),
        folder: relative(&bundle.folder, root).unwrap_or_default(),
        proxies: [nginx::proxies(workspace, &bundle.folder), development_proxies].concat(),
        requests,
    })
}
