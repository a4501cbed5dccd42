//! Tells, without parsing them, what the scripts of a workspace are to a browser.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use crate::{
    code::{FileId, Sources},
    node::{layout, lower, markup::COMPONENTS, resolve::Resolver},
    pattern::regex,
};

/// What all front ends of a workspace share.
pub(super) struct Scripts<'r> {
    pub(super) resolver: &'r Resolver<'r>,
    /// The resolver's files, lowered as a browser runs them.
    pub(super) sources: Sources<'r>,
    /// The owner of each file. Every import asks for it, and finding it takes a search of the text.
    owners: Vec<OnceLock<Owner>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    FrontEnd,
    /// The file is a copy of a library, or a bundler's output.
    Vendor,
    /// The file imports what only a server has, so its requests are none of a browser's.
    Server,
}

impl<'r> Scripts<'r> {
    pub(super) fn new(resolver: &'r Resolver<'r>) -> Self {
        let sources = resolver.sources.lowered_by(lower::for_browser);
        Self { resolver, owners: sources.ids().map(|_| OnceLock::new()).collect(), sources }
    }

    pub(super) fn is_vendored(&self, file: FileId) -> bool {
        self.sources.file(file).extension() == "js" && self.owner(file) == Owner::Vendor
    }

    /// Whether a file is the front end's own code, if a page or a component imports it.
    pub(super) fn is_own(&self, file: FileId) -> bool {
        self.owner(file) == Owner::FrontEnd
    }

    fn owner(&self, id: FileId) -> Owner {
        static SERVER: LazyLock<Regex> = LazyLock::new(|| {
            regex(r#"(?-u)(from|require\()\s*['"](@nestjs/\w+|express|fastify|koa)['"]"#)
        });
        *self.owners[id].get_or_init(|| {
            let (file, text) = (self.sources.file(id), self.sources.text(id));
            if file.extension() == "js" && layout::is_vendored(file, text) {
                Owner::Vendor
            } else if SERVER.is_match(text) {
                Owner::Server
            } else {
                Owner::FrontEnd
            }
        })
    }

    pub(super) fn is_component(&self, id: FileId) -> bool {
        static FRAMEWORK: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r#"(?-u)(from|require\()\s*['"](@angular/core|react|react-dom(/client)?|preact|vue|svelte|solid-js|lit|angular|jquery|@sveltejs/kit)['"]|angular\s*\.module\("#,
            )
        });
        let file = self.sources.file(id);
        COMPONENTS.contains(&file.extension())
            || matches!(file.extension(), "jsx" | "tsx")
            || layout::is_script(file)
                && FRAMEWORK.is_match(self.sources.text(id))
                && !self.is_vendored(id)
    }

    /// Whether a script lies among the files that a server hands out as they are.
    pub(super) fn is_served(&self, id: FileId) -> bool {
        const PUBLIC: [&str; 5] = ["static", "public", "wwwroot", "webapp", "assets"];
        let file = self.sources.file(id);
        let is_public = file.name.split('/').any(|folder| PUBLIC.contains(&folder));
        is_public && layout::is_script(file) && !self.is_vendored(id)
    }
}
