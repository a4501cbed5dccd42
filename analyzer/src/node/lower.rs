//! Lowers JavaScript and TypeScript to the language-neutral tree.
//!
//! Both module systems become one: a file fills the object `module.exports`, and `import` and
//! `require` give that object. A page or a single-file component is lowered like a script, made of
//! its `<script>` elements and of the elements in its markup that send a request.

mod browser;
mod declarations;
mod expressions;
mod modules;
mod pages;
mod statements;

use std::{ops::Deref, path::Path};

use tree_sitter::Node;
use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

pub(super) use self::browser::{DOUBT, OBSERVE, PROVIDE};
use super::markup;
use crate::{
    code::{Code, Entry, Lowering, Module, parse},
    workspace::File,
};

/// The global function that stands for an element of JSX or of a page. It takes the tag's name or
/// the component, the attributes, and the children.
pub(super) const ELEMENT: &str = "%element";
/// The word that stands in a template's text for a value that the server fills in.
pub(super) const SERVER_VALUE: &str = "__server_value__";

/// Where code runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Server,
    Browser,
}

/// The file that is being lowered.
#[derive(Clone, Copy)]
struct Origin<'t> {
    /// The file's path, which the code can ask for.
    path: &'t Path,
    place: Place,
}

pub(super) fn for_server(file: &File, text: &str) -> Module {
    lower(file, text, Place::Server)
}

pub(super) fn for_browser(file: &File, text: &str) -> Module {
    lower(file, text, Place::Browser)
}

fn lower(file: &File, text: &str, place: Place) -> Module {
    let origin = Origin { path: &file.path, place };
    let mut module = Module { exports: Some(exports()), ..Module::default() };
    let holder = Entry::Pair(Code::Text("exports".into()), Code::name("exports"));
    module.body.push(Code::declare("exports", Code::Object(Vec::new())));
    module.body.push(Code::declare("module", Code::Object(vec![holder])));
    match file.extension() {
        "json" => {
            let value = expression(origin, text, 1);
            module.body.push(Code::assign(exports(), value));
        }
        extension if markup::is_markup(extension) => pages::lower(origin, text, &mut module),
        extension => {
            let has_jsx = !matches!(extension, "ts" | "mts" | "cts");
            add_script(origin, (text, 1), has_jsx, &mut module);
        }
    }
    module
}

fn exports() -> Code {
    Code::name("module").member("exports")
}

/// Appends the statements of a text, which is given with its first line.
fn add_script(
    origin: Origin<'_>,
    (text, first_line): (&str, u32),
    has_jsx: bool,
    module: &mut Module,
) {
    // Only the grammar without JSX reads the cast `<T>value`.
    let tree = parse(&if has_jsx { LANGUAGE_TSX } else { LANGUAGE_TYPESCRIPT }.into(), text);
    let script = Script { lowering: Lowering::new(text, first_line), origin };
    module.body.extend(script.statements(tree.root_node()));
    module.damage.extend(script.damage(tree.root_node()));
}

/// Lowers a text that is one expression.
fn expression(origin: Origin<'_>, text: &str, first_line: u32) -> Code {
    let mut module = Module::default();
    add_script(origin, (&format!("({text}\n)"), first_line), false, &mut module);
    module.body.pop().filter(|_| module.damage.is_empty()).unwrap_or_else(Code::unknown)
}

/// A script that is being lowered.
struct Script<'t> {
    lowering: Lowering<'t>,
    origin: Origin<'t>,
}

impl<'t> Deref for Script<'t> {
    type Target = Lowering<'t>;

    fn deref(&self) -> &Self::Target {
        &self.lowering
    }
}

/// Whether a node has a keyword, such as `static`, among its own tokens.
fn has_keyword(node: Node<'_>, keyword: &str) -> bool {
    node.children(&mut node.walk()).any(|child| !child.is_named() && child.kind() == keyword)
}
