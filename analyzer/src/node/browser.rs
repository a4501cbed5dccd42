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

use self::{bundle::Bundle, scripts::Scripts};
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
    pub(super) fn read(
        workspace: &Workspace,
        resolver: &Resolver<'_>,
        standard: &Standard,
    ) -> Self {
        let scripts = Scripts::new(resolver);
        let bundles = bundle::discover(workspace, &scripts);
        let read = bundles
            .par_iter()
            .filter_map(|bundle| Some((bundle, front_end(workspace, bundle, standard)?)));
        let mut front_ends = Self::default();
        for (bundle, front_end) in read.collect::<Vec<_>>() {
            let files = |page: &Vec<FileId>| {
                page.iter().map(|file| scripts.sources.file(*file).clone()).collect()
            };
            front_ends.pages.extend(bundle.pages.iter().map(files));
            front_ends.list.push(front_end);
        }
        front_ends
    }
}

fn front_end(workspace: &Workspace, bundle: &Bundle<'_>, standard: &Standard) -> Option<FrontEnd> {
    let sources = bundle.sources();
    bundle.files.par_iter().for_each(|file| _ = sources.module(*file));
    let (requests, development_proxies) = run::run(bundle, standard);
    let root = &sources.file(*bundle.files.first()?).root;
    (!requests.is_empty()).then(|| FrontEnd {
        name: name_of(&bundle.folder).to_owned(),
        folder: relative(&bundle.folder, root).unwrap_or_default(),
        proxies: [nginx::proxies(workspace, &bundle.folder), development_proxies].concat(),
        requests,
    })
}
