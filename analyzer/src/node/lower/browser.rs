//! What differs when code is lowered for the search of a front end's requests.
//!
//! A server's set-up runs once, so its variables hold what the sources say. A page's state changes
//! with every click: the empty list and the `null` with which it starts must not hide the code
//! that runs once they are filled.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::{ELEMENT, Place, Script};
use crate::{
    code::{Code, Entry},
    node::markup::regex,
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

    /// The field of a node that decides a branch. A comparison with a text stays exact, since that
    /// is how a helper chooses among methods and paths.
    pub(super) fn condition(&self, node: Node<'_>, field: &str) -> Code {
        static COMPARISON: LazyLock<Regex> =
            LazyLock::new(|| regex(r#"\A[^&|]{1,80}==\s*['"][^'"]"#));
        self.state(node, field).unwrap_or_else(|| {
            let condition = self.field(node, field);
            if COMPARISON.is_match(self.field_source(node, field)) {
                condition
            } else {
                self.doubted(condition)
            }
        })
    }

    /// The field of a node as an unknown value, if it reads a component's state.
    pub(super) fn state(&self, node: Node<'_>, field: &str) -> Option<Code> {
        static STATE: LazyLock<Regex> =
            LazyLock::new(|| regex(r"\A.{0,200}?(\b(this|self|that|_this|vm)|\$scope)\."));
        let reads_state = self.is_for_browser() && STATE.is_match(self.field_source(node, field));
        reads_state.then(|| Code::Other(vec![self.field(node, field)]))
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

    pub(super) fn observed(&self, node: Node<'_>, entries: Vec<Entry>) -> Code {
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
            && (entries.iter().any(is_telling) || self.is_in_proxy_table(node));
        let object = Code::Object(entries);
        if is_observed { Code::name(OBSERVE).call(vec![object], self.line(node)) } else { object }
    }

    fn is_in_proxy_table(&self, object: Node<'_>) -> bool {
        self.origin.path.file_name().is_some_and(|name| name.to_string_lossy().contains("conf"))
            && object.named_child_count() > 0
    }

    /// An assignment, which may make the browser load a URL or give Vue's components a member.
    pub(super) fn assigned(&self, node: Node<'_>, target: Code, value: Code) -> Code {
        let written = self.field_source(node, "left");
        let is_shared =
            written.starts_with("Vue.prototype.") || written.contains(".globalProperties.");
        match target.last_name().filter(|_| self.is_for_browser()).map(str::to_owned) {
            Some(name) if is_shared => {
                Code::name(PROVIDE).call(vec![Code::Text(name), value], self.line(node))
            }
            Some(name) if matches!(name.as_str(), "href" | "src" | "location") => {
                let address = Entry::Pair(Code::Text("href".into()), Code::assign(target, value));
                Code::name(ELEMENT)
                    .call(vec![Code::Text(name), Code::Object(vec![address])], self.line(node))
            }
            _ => Code::assign(target, value),
        }
    }
}
