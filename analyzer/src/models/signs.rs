//! Finds, without parsing, the lines that may declare endpoints.
//!
//! Parsing takes most of a scan's time. A file with no such line is parsed only if one of its
//! values is used, and a function with none runs only if something calls it.

use std::{collections::BTreeSet, ops::RangeInclusive};

use foldhash::HashSet;
use rayon::prelude::*;
use regex::bytes::Regex;

use super::format::{Model, Models, Rule};
use crate::{
    code::{FileId, Sources},
    pattern::ascii_regex,
};

/// What follows a name that is called: perhaps type arguments, then the opening parenthesis.
const OPENING: &str = r"\s*(?:<[^()\n]*>)?\(";
/// A first argument that is a text with a slash at its start, or after a method as in `GET /a`.
const PATH_ARGUMENT: &str = r#"\s*(?:\w+\s*[=:]\s*)?[a-z@$]{0,2}["'`](?:[A-Z]+ +)?/"#;
/// The usual ends of the names of routers.
const ROUTER_NAME: &str = "(?:app|App|api|bp|[rR]outer|[rR]outes|server)";

pub(super) struct Signs {
    files: Vec<FileSigns>,
    route_names: HashSet<String>,
}

#[derive(Default)]
struct FileSigns {
    /// The names of the models whose words it has.
    models: Vec<String>,
    lines: Vec<u32>,
}

impl Signs {
    pub(super) fn find(sources: &Sources<'_>, models: &Models, used: &BTreeSet<FileId>) -> Self {
        let mentioned_in = |file: FileId| -> Vec<usize> {
            let text = if used.contains(&file) { sources.text(file) } else { "" };
            let has_word =
                |word: &String| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
            (0..models.all.len())
                .filter(|model| models.all[*model].words().iter().any(has_word))
                .collect()
        };
        let mentioned: Vec<_> = sources.ids().into_par_iter().map(mentioned_in).collect();
        let is_used = |model: usize| mentioned.iter().any(|models| models.contains(&model));
        let used_models: Vec<_> = (0..models.all.len())
            .filter(|model| is_used(*model))
            .map(|model| &models.all[model])
            .collect();

        let anywhere = pattern(anywhere(&used_models));
        let in_users: Vec<_> = (models.all.iter().enumerate())
            .map(|(position, model)| is_used(position).then(|| pattern(in_users(model)))?)
            .collect();

        let files = mentioned.par_iter().enumerate().map(|(file, mentioned)| {
            if !used.contains(&file) {
                return FileSigns::default();
            }
            let text = sources.text(file);
            let patterns = mentioned.iter().map(|model| &in_users[*model]).chain([&anywhere]);
            let lines = matching_lines(text, patterns.flatten());
            FileSigns {
                models: mentioned.iter().map(|model| models.all[*model].name.clone()).collect(),
                lines,
            }
        });
        let files: Vec<_> = files.collect();
        // These files are parsed now, on all cores, and not one by one as evaluation meets them.
        let with_signs = files.par_iter().enumerate().filter(|(_, signs)| !signs.lines.is_empty());
        with_signs.for_each(|(file, _)| _ = sources.module(file));
        let rules = used_models.iter().flat_map(|model| &model.route);
        let route_names = rules.flat_map(|rule| rule.calls.clone()).collect();
        Self { files, route_names }
    }

    pub(super) fn mentions(&self, file: FileId, model: &Model) -> bool {
        self.files[file].models.contains(&model.name)
    }

    /// The lines of a file that may declare endpoints, in order.
    pub(super) fn lines(&self, file: FileId) -> &[u32] {
        &self.files[file].lines
    }

    pub(super) fn is_route_name(&self, name: &str) -> bool {
        self.route_names.contains(name)
    }
}

/// Whether any of some lines, which are in order, lies in a range.
pub(super) fn any_within(lines: &[u32], range: &RangeInclusive<u32>) -> bool {
    lines
        .get(lines.partition_point(|line| line < range.start()))
        .is_some_and(|line| line <= range.end())
}

/// The patterns that count in any file, since a file that is handed a router need not import it.
fn anywhere(models: &[&Model]) -> Vec<String> {
    let on_routers = names(models.iter().flat_map(|model| model.router_rules()));
    let rare = models
        .iter()
        .flat_map(|model| model.listener.iter().filter(|rule| rule.distinctive).chain(&model.rpc));
    let on_routers = on_routers.into_iter().flat_map(|names| {
        [format!(r"\b{names}{OPENING}{PATH_ARGUMENT}"), format!(r"{ROUTER_NAME}\.{names}{OPENING}")]
    });
    on_routers.chain(names(rare).map(|names| format!(r"\b{names}{OPENING}"))).collect()
}

/// The patterns that count in a file that mentions a model's library.
fn in_users(model: &Model) -> Vec<String> {
    if !model.signs.is_empty() {
        return model.signs.clone();
    }
    let others = [&model.router, &model.listener].into_iter().flatten();
    let calls = names(model.router_rules().chain(others))
        .map(|names| format!(r"\b{names}(?:{OPENING}| ?\{{)"));
    let types = model
        .router
        .iter()
        .flat_map(|rule| &rule.types)
        .map(|name| format!(r"\b{}\b", regex::escape(name)));
    // A package that is itself called is usually imported under its own name, in either case.
    let is_called = model.router.iter().any(|rule| rule.calls.iter().any(String::is_empty));
    let packages = model
        .packages
        .iter()
        .filter(|_| is_called)
        .map(|package| format!(r#"\b(?i:{})['"]?\)?{OPENING}"#, regex::escape(package)));
    calls.into_iter().chain(types).chain(packages).collect()
}

/// A pattern for the last parts of the names that some rules are for.
fn names<'r>(rules: impl Iterator<Item = &'r Rule>) -> Option<String> {
    let last_parts = rules.flat_map(|rule| &rule.calls).filter_map(|name| name.rsplit('.').next());
    let names: BTreeSet<_> = last_parts
        .filter(|name| !name.is_empty())
        .map(|name| regex::escape(name).replace(r"\*", r"\w+"))
        .collect();
    (!names.is_empty()).then(|| format!("(?:{})", Vec::from_iter(names).join("|")))
}

/// One regex for any of some patterns. It works on bytes, since Unicode's word borders are slow.
fn pattern(patterns: impl IntoIterator<Item = String>) -> Option<Regex> {
    let patterns: Vec<_> = patterns.into_iter().collect();
    (!patterns.is_empty()).then(|| ascii_regex(&patterns.join("|")))
}

fn matching_lines<'p>(text: &str, patterns: impl IntoIterator<Item = &'p Regex>) -> Vec<u32> {
    let text = text.as_bytes();
    let mut starts: Vec<_> = patterns
        .into_iter()
        .flat_map(|pattern| pattern.find_iter(text))
        .map(|found| found.start())
        .collect();
    starts.sort_unstable();
    let (mut line, mut counted) = (1, 0);
    let mut lines = Vec::new();
    for start in starts {
        line += memchr::memchr_iter(b'\n', &text[counted..start]).count();
        counted = start;
        lines.push(u32::try_from(line).unwrap_or(u32::MAX));
    }
    lines.dedup();
    lines
}

#[cfg(test)]
pub(super) fn compile_all(models: &Models) {
    pattern(anywhere(&Vec::from_iter(&models.all)));
    for model in &models.all {
        pattern(in_users(model));
    }
}
