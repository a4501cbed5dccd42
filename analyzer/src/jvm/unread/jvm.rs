//! Finds the listeners, RPC and GraphQL handlers, web sockets, servlets and foreign routers of the
//! modules in Java and Kotlin. It goes by the text, and parses nothing.

use std::collections::{BTreeMap, BTreeSet};

use model::{Endpoint, Slug, Unresolved};
use rayon::prelude::*;

use super::{
    ROUTES, exclusion,
    signs::{self, SERVLET, Sign},
};
use crate::{
    jvm::{
        Homes,
        build::{FileId, ModuleId, Servlets, is_framework_servlet, name_of},
        index::Index,
        protocols::Explained,
        syntax,
    },
    pattern::regex,
};

pub(super) fn find(
    index: &Index<'_>,
    homes: &Homes,
    endpoints: &[Endpoint],
    explained: &[Explained],
    modelled: &[String],
) -> Vec<Unresolved> {
    let search = Search { index, homes };
    let all = |signs: &[Sign]| -> Vec<_> {
        signs.par_iter().flat_map_iter(|sign| search.items(sign, |_| true)).collect()
    };
    let mut items = all(signs::SIGNS);
    let with_routes = items.iter().filter(|item| item.code == ROUTES && item.path.is_some());
    let with_routes = with_routes.map(|item| item.service.clone());
    let with_routes: BTreeSet<_> = with_routes.chain(modelled.iter().cloned().map(Some)).collect();
    let servers = all(&signs::SERVERS).into_iter();
    items.extend(servers.filter(|server| !with_routes.contains(&server.service)));
    items.extend(search.items(&signs::FUNCTION_BEAN, |file| search.binds_functions(file)));
    search.add_servlets(endpoints, &mut items);
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for code in explained {
        by_file
            .entry((index.source(code.file).name.as_str(), code.kind))
            .or_default()
            .push(&code.lines);
    }
    items.retain(|item| {
        let mut read = by_file.get(&(item.file.as_str(), item.hidden_kind())).into_iter().flatten();
        !read.any(|lines| lines.contains(&item.line))
    });
    items
}

struct Search<'s> {
    index: &'s Index<'s>,
    homes: &'s Homes,
}

impl Search<'_> {
    /// The matches of a sign in the files that are `wanted`, outside comments and strings.
    fn items(&self, sign: &Sign, wanted: impl Fn(FileId) -> bool) -> Vec<Unresolved> {
        let words: Vec<_> = sign.words.split(' ').collect();
        let mut files = self.index.files_mentioning(&words);
        files.retain(|file| wanted(*file));
        if files.is_empty() {
            return Vec::new();
        }
        let pattern = regex(sign.pattern);
        let mut items = Vec::new();
        for source in files.into_iter().map(|file| self.index.source(file)) {
            let code = syntax::Uncommented::of(&source.text);
            let is_used = words.iter().any(|word| syntax::mentions(&code.text, word));
            for found in pattern.captures_iter(&code.text).filter(|_| is_used) {
                let start = found.get(0).map_or(0, |whole| whole.start());
                if !code.is_in_literal(start) && !is_infrastructure(&found[0]) {
                    let path = found.iter().skip(1).flatten().next().map(|path| path.as_str());
                    let place = (source.name.as_str(), code.line_at(start));
                    items.push(self.item(sign.code, sign.what, source.module, place, path));
                }
            }
        }
        items
    }

    /// A servlet shows where it is registered, and as a class. A framework's is in no total.
    fn add_servlets(&self, endpoints: &[Endpoint], items: &mut Vec<Unresolved>) {
        let index = self.index;
        let handlers = || endpoints.iter().flat_map(|endpoint| &endpoint.handlers);
        let read_classes: BTreeSet<_> = handlers().map(|handler| &handler.class).collect();
        let declaring = endpoints.iter().flat_map(|endpoint| &endpoint.file);
        let read_files: BTreeSet<_> =
            handlers().map(|handler| &handler.file).chain(declaring).collect();
        let registers_own = |file| {
            let is_class = |word: &&str| {
                let is_servlet = word.ends_with("Servlet") || *word == "ServletContainer";
                is_servlet && *word != "Servlet" && word.starts_with(char::is_uppercase)
            };
            let mut classes = syntax::words(&index.source(file).text).filter(is_class).peekable();
            classes.peek().is_none() || classes.any(|name| !is_framework_servlet(name))
        };
        let registered = self.items(&signs::SERVLET_REGISTRATION, registers_own);
        // The text that names each registered servlet's class, and the servlet's path.
        let mut paths: Vec<(&str, String)> = Vec::new();
        for item in &registered {
            let source = index.project.sources.iter().find(|source| source.name == item.file);
            let line = source.and_then(|source| source.text.lines().nth(item.line as usize - 1));
            paths.extend(line.zip(item.path.clone()));
        }
        items.extend(registered);
        for (id, module) in index.project.modules.iter().enumerate() {
            let Some(descriptor) = Servlets::descriptor(&module.path) else { continue };
            let file = module.name_of(&descriptor);
            for mapping in module
                .servlets
                .others
                .iter()
                .filter(|mapping| !read_classes.contains(&mapping.class))
            {
                let place = (file.as_str(), mapping.line);
                items.push(self.item(SERVLET, "a servlet", id, place, Some(&mapping.pattern)));
                paths.push((&mapping.class, mapping.pattern.clone()));
            }
        }
        let listed = items.iter().filter(|item| item.code == SERVLET);
        let listed: BTreeSet<_> = listed.map(|item| item.file.clone()).collect();
        let is_unlisted = |file| {
            let source = index.source(file);
            !listed.contains(&source.name)
                && !read_files.contains(&source.name)
                && !source.text.contains("abstract class")
        };
        items.extend(self.items(&signs::SERVLET_CLASS, is_unlisted).into_iter().map(|item| {
            let class = item.file.rsplit(['/', '.']).nth(1).unwrap_or_default();
            let path = paths.iter().find(|(text, _)| syntax::mentions(text, class));
            Unresolved { path: path.map(|(_, path)| path.clone()), ..item }
        }));
    }

    fn binds_functions(&self, file: FileId) -> bool {
        let modules = &self.index.project.modules;
        let classpath = modules[self.index.source(file).module].classpath.iter();
        let mut artifacts = classpath.flat_map(|id| modules[*id].artifacts());
        artifacts.any(|name| signs::FUNCTION_ARTIFACTS.iter().any(|start| name.starts_with(start)))
    }

    fn item(
        &self,
        code: Slug,
        what: &str,
        module: ModuleId,
        (file, line): (&str, u32),
        path: Option<&str>,
    ) -> Unresolved {
        let service = self.service_of(module);
        let accept = exclusion(file);
        let reason =
            format!("{what} is not read; list its endpoints with --inventory, or write {accept}");
        Unresolved {
            service: Some(service),
            path: path.map(str::to_owned),
            ..Unresolved::new(file, line, code, reason)
        }
    }

    /// The service that runs a module's code. Where none is known, the module is taken for one.
    fn service_of(&self, module: ModuleId) -> String {
        let modules = &self.index.project.modules;
        let users = self.homes.iter().filter_map(|(name, home)| {
            Some((modules[*home].classpath.iter().position(|used| *used == module)?, name))
        });
        users.min().map_or(name_of(&modules[module].path), |(_, name)| name).to_owned()
    }
}

/// The health and reflection services of gRPC are in no total.
fn is_infrastructure(code: &str) -> bool {
    code.contains("HealthImplBase") || code.contains("ServerReflectionImplBase")
}
