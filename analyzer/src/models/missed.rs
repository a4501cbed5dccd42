//! Lists the calls that look like routes and gave none, so that no miss is silent.
//!
//! Evaluation misses a route if its code does not run, as in a branch that the default settings
//! turn off, or if the router that it is declared on is unknown. Names such as `get` are also those
//! of maps and HTTP clients, so a call counts only with further evidence: a path and a handler, or
//! a receiver on which the same file declares other routes.

use foldhash::HashSet;

use super::{
    reading::{Reader, Visit},
    signs::any_within,
};
use crate::{
    code::{Call, Code, FileId, Function, Site},
    eval::Text,
};

/// A call with a route's name.
struct Candidate<'a> {
    call: &'a Call,
    is_decorator: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn list_missed_routes(&mut self, file: FileId) {
        self.list_damaged_routes(file);
        let mut open_lines = self.host.shared.signs.lines(file).to_vec();
        open_lines.retain(|line| self.visit(file, *line) != Some(Visit::Understood));
        if open_lines.is_empty() {
            return;
        }

        let nodes = self.host.graph.nodes.iter();
        let routes = nodes.filter(|node| node.site.file == file && node.handler.is_some());
        let route_lines: HashSet<_> = routes.map(|route| route.site.line).collect();
        let (found, others): (Vec<_>, Vec<_>) = (self.candidates(file).into_iter())
            .partition(|candidate| route_lines.contains(&candidate.call.line));
        let router_names: HashSet<_> = found.iter().filter_map(Candidate::receiver_name).collect();

        for candidate in others {
            let line = candidate.call.line;
            if open_lines.binary_search(&line).is_err() {
                continue;
            }
            let has_run = self.visit(file, line).is_some();
            let is_on_router = match candidate.receiver_name() {
                Some(name) => router_names.contains(name) && candidate.may_be_route(),
                None => candidate.is_block() && self.has_route_blocks(file),
            };
            let has_shape = if has_run {
                candidate.is_decorator && self.mentions_route_model(file, candidate.name())
            } else {
                candidate.has_path_and_handler(!route_lines.is_empty())
            };
            if is_on_router || has_shape {
                let path = candidate.path().map(Text::from);
                let reason = reason(path.as_ref(), has_run);
                self.doubt_route(Site { file, line }, path.as_ref(), reason);
            }
        }
    }

    fn visit(&self, file: FileId, line: u32) -> Option<Visit> {
        self.host.visits.get(&Site { file, line }).copied()
    }

    /// Lists code that cannot be parsed if it has a route's name, or if its first line has a path
    /// that a route may use. Later lines say less, since on the JVM damage reaches to the file's end.
    fn list_damaged_routes(&mut self, file: FileId) {
        let (sources, signs) = (self.sources, self.host.shared.signs);
        for damaged in &sources.module(file).damage {
            let first = *damaged.start();
            let text = sources.lines(file, first..=first);
            let has_path = ["'/", "\"/", "`/"].iter().any(|start| text.contains(start));
            let with_names = signs.lines(file).iter().filter(|line| damaged.contains(line));
            let mut suspects = with_names.copied().chain(has_path.then_some(first));
            if suspects.all(|line| self.visit(file, line).is_some()) {
                continue;
            }
            let reason = "this code cannot be parsed, and it seems to declare routes; fix it, or \
                          list them in an inventory file";
            self.doubt_route(Site { file, line: first }, None, reason.to_owned());
        }
    }

    /// The calls with a route's name in the live code of a file, outside its handlers.
    fn candidates(&self, file: FileId) -> Vec<Candidate<'a>> {
        let signs = self.host.shared.signs;
        let enters = |function: &Function| {
            any_within(signs.lines(file), &(function.line..=function.end_line))
                && !self.is_handler(function)
                && !self.is_dead(function, file)
        };
        let mut candidates = Vec::new();
        self.sources.module(file).each_call(enters, |call, is_decorator| {
            if call.callee.last_name().is_some_and(|name| signs.is_route_name(name)) {
                candidates.push(Candidate { call, is_decorator });
            }
        });
        candidates
    }

    /// Whether a file uses a framework whose routes are blocks without a receiver, as Ktor's are.
    fn has_route_blocks(&self, file: FileId) -> bool {
        let signs = self.host.shared.signs;
        self.host.models.iter().any(|model| {
            let takes_block = model.router.iter().any(|rule| !rule.callback.0.is_empty());
            model.globals && takes_block && signs.mentions(file, model)
        })
    }

    /// Whether a file uses a framework that declares routes by calls of this name.
    pub(super) fn mentions_route_model(&self, file: FileId, name: &str) -> bool {
        self.host.models.iter().any(|model| {
            self.host.shared.signs.mentions(file, model)
                && model.route.iter().any(|rule| rule.matches(name).is_some())
        })
    }
}

impl<'a> Candidate<'a> {
    fn name(&self) -> &'a str {
        self.call.callee.last_name().unwrap_or_default()
    }

    fn arguments(&self) -> Vec<&'a Code> {
        self.call.arguments.iter().map(|argument| &argument.value).collect()
    }

    /// The variable or field with which the chain of calls starts.
    fn receiver_name(&self) -> Option<&'a str> {
        let mut callee = &self.call.callee;
        loop {
            let Code::Member(receiver, _) = callee else { return None };
            match &**receiver {
                Code::Call(earlier) => callee = &earlier.callee,
                other => return other.last_name(),
            }
        }
    }

    /// The first argument, if it is a literal, without the method in `GET /a`.
    fn path(&self) -> Option<&'a str> {
        let Code::Text(text) = self.arguments().first()? else { return None };
        let after_method = text.split_once(' ').map(|(_, path)| path.trim_start());
        Some(after_method.unwrap_or(text))
    }

    fn starts_with_slash(&self) -> bool {
        self.path().is_some_and(|path| path.starts_with('/'))
    }

    /// Whether it has the form of `get("a") { }`.
    fn is_block(&self) -> bool {
        matches!(self.call.callee, Code::Name(_))
            && matches!(self.arguments().last(), Some(Code::Function(_)))
    }

    /// Whether it declares a route if its receiver is a router. With one argument it may read a
    /// setting. A route at the base path itself only redirects, where a deployment has set one.
    fn may_be_route(&self) -> bool {
        let arguments = self.arguments();
        let terms = match arguments.first() {
            Some(Code::Sum(terms)) => &terms[..],
            Some(only) => std::slice::from_ref(*only),
            None => &[],
        };
        let is_base = |term: &Code| {
            let name = term.last_name().unwrap_or_default().to_ascii_lowercase();
            ["base", "prefix", "root"].iter().any(|word| name.contains(word))
        };
        let is_slash = |term: &Code| matches!(term, Code::Text(text) if text == "/");
        let is_at_base =
            terms.iter().any(is_base) && terms.iter().all(|term| is_base(term) || is_slash(term));
        (arguments.len() > 1 || self.is_decorator || self.starts_with_slash()) && !is_at_base
    }

    /// A named handler is no evidence by itself, since a client's options look the same.
    fn has_path_and_handler(&self, is_among_routes: bool) -> bool {
        self.starts_with_slash()
            && match self.arguments()[..] {
                [_, .., Code::Function(_)] => true,
                [_, .., Code::Name(_) | Code::Member(..) | Code::Call(_)] => is_among_routes,
                _ => self.is_decorator,
            }
    }
}

/// Why a route is missed: its code has run on an unknown router, or else has not run.
pub(super) fn reason(path: Option<&Text>, has_run: bool) -> String {
    let route = path.map_or_else(|| "a route".to_owned(), |path| format!("the route `{path}`"));
    if has_run {
        format!(
            "{route} is declared on a router that could not be traced, so its full path is \
             unknown; list it in an inventory file"
        )
    } else {
        format!(
            "{route} is declared in code that does not run with the default settings; list it in \
             an inventory file if the tested service has it"
        )
    }
}
