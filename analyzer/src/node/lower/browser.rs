//! What differs when code is lowered for the search of a front end's requests.
//!
//! A server's set-up runs once, so its variables hold what the sources say. A page's state changes
//! with every click: the empty list and the `null` with which it starts must not hide the code
//! that runs once they are filled.

use std::sync::LazyLock;

use oxc_ast::ast::{AssignmentExpression, Expression};
use oxc_span::{GetSpan, Span};
use regex::Regex;

use super::{ELEMENT, Place, Script};
use crate::{
    code::{Code, Entry},
    pattern::regex,
};

/// The global function that makes a certain condition only likely, and an empty list unknown.
pub(in crate::node) const DOUBT: &str = "%doubt";
/// The global function that is shown each object which may be a component, a request or a proxy
/// table. It gives its argument.
pub(in crate::node) const OBSERVE: &str = "%observe";
/// The global function that gives every Vue component a member. It takes the name and the value.
pub(in crate::node) const PROVIDE: &str = "%provide";

impl Script<'_> {
    fn is_for_browser(&self) -> bool {
        self.origin.place == Place::Browser
    }

    /// An expression that decides a branch. A comparison with a text stays exact, since that is how
    /// a helper chooses among methods and paths.
    pub(super) fn condition(&self, condition: &Expression<'_>) -> Code {
        static COMPARISON: LazyLock<Regex> = LazyLock::new(|| regex(r#"==[= \t]*['"][^'"]"#));
        let is_comparison = || {
            let mut operands = self.start_of(condition).split(['&', '|']);
            operands.next().is_some_and(|first| COMPARISON.is_match(first))
        };
        self.state(condition).unwrap_or_else(|| {
            let code = self.expression(condition);
            if self.is_for_browser() && !is_comparison() { self.doubted(code) } else { code }
        })
    }

    /// An expression as an unknown value, if it reads a component's state.
    pub(super) fn state(&self, expression: &Expression<'_>) -> Option<Code> {
        static STATE: LazyLock<Regex> =
            LazyLock::new(|| regex(r"(?-u)(\b(this|self|that|_this|vm)|\$scope)\."));
        let reads_state = self.is_for_browser() && STATE.is_match(self.start_of(expression));
        reads_state.then(|| Code::Other(vec![self.expression(expression)]))
    }

    /// The start of an expression's source. Conditions nest, so searching all of each would be slow.
    fn start_of(&self, expression: &Expression<'_>) -> &str {
        const MAX_LETTERS: usize = 200;
        let source = self.source(expression.span());
        source.char_indices().nth(MAX_LETTERS).map_or(source, |(end, _)| &source[..end])
    }

    pub(super) fn doubted(&self, value: Code) -> Code {
        if self.is_for_browser() { Code::name(DOUBT).call(vec![value], 0) } else { value }
    }

    /// Whether an empty text under this name waits for the user's input, and is no part of a URL.
    pub(super) fn is_filled_later(&self, name: &str) -> bool {
        static URL_PART: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                "(?i-u)ur[li]|base|fix|path|api|host|ctx|context|root|server|query|param|endpoint",
            )
        });
        self.is_for_browser() && !URL_PART.is_match(name)
    }

    pub(super) fn observed(&self, span: Span, entries: Vec<Entry>) -> Code {
        let is_telling = |entry: &Entry| match entry {
            Entry::Pair(_, Code::Function(_)) => true,
            Entry::Pair(Code::Text(key), _) => {
                key.ends_with("Url")
                    || matches!(
                        key.as_str(),
                        "url" | "href" | "action" | "methods" | "target" | "destination"
                    )
            }
            _ => false,
        };
        let is_observed = self.is_for_browser()
            && (entries.iter().any(is_telling) || !entries.is_empty() && self.may_hold_proxies());
        let object = Code::Object(entries);
        if is_observed { Code::name(OBSERVE).call(vec![object], self.line(span)) } else { object }
    }

    fn may_hold_proxies(&self) -> bool {
        self.origin.path.file_name().is_some_and(|name| name.to_string_lossy().contains("conf"))
    }

    /// An assignment, which may make the browser load a URL or give Vue's components a member.
    pub(super) fn assigned(
        &self,
        assignment: &AssignmentExpression<'_>,
        target: Code,
        value: Code,
    ) -> Code {
        if !self.is_for_browser() {
            return Code::assign(target, value);
        }
        let (written, line) = (self.source(assignment.left.span()), self.line(assignment.span));
        let is_shared =
            written.starts_with("Vue.prototype.") || written.contains(".globalProperties.");
        match target.last_name().map(str::to_owned) {
            Some(name) if is_shared => {
                Code::name(PROVIDE).call(vec![Code::Text(name), value], line)
            }
            Some(name) if matches!(name.as_str(), "href" | "src" | "location") => {
                // All pages run in one evaluation, and none may take this for its own address.
                let value = if opens_page(written) { value } else { Code::assign(target, value) };
                let address = Entry::Pair(Code::Text("href".into()), value);
                Code::name(ELEMENT).call(vec![Code::Text(name), Code::Object(vec![address])], line)
            }
            _ => Code::assign(target, value),
        }
    }
}

/// Whether an assignment to this makes the browser go to another page.
fn opens_page(target: &str) -> bool {
    let window = target.strip_suffix(".location").and_then(|owner| owner.rsplit('.').next());
    target.ends_with("location.href")
        || matches!(window, Some("window" | "document" | "top" | "parent" | "globalThis"))
}
