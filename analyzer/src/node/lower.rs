//! Lowers JavaScript and TypeScript to the language-neutral tree.
//!
//! Both module systems become one: a file fills the object `module.exports`, and `import` and
//! `require` give that object. A page or a single-file component is lowered like a script, made of
//! its `<script>` elements and of the elements in its markup that send a request.

mod browser;
mod declarations;
mod expressions;
mod jsx;
mod modules;
mod pages;
mod parsing;
mod patterns;
mod statements;

use std::path::Path;

use oxc_ast::ast::{Expression, Program, Statement};
use oxc_span::{GetSpan, Span};

pub(super) use self::browser::{DOUBT, OBSERVE, PROVIDE};
use super::markup;
use crate::{
    code::{Code, Depth, Entry, LowerBody, Module},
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
    if !module.damage.is_empty() {
        // What the file does not seem to export may stand in the lines that could not be parsed.
        let unknown_names = Code::Object(vec![Entry::Spread(Code::unknown())]);
        module.body[0] = Code::declare("exports", unknown_names);
    }
    module
}

fn exports() -> Code {
    Code::name("module").member("exports")
}

/// The code for a name such as `Menu.Item`, of which only a few parts are read.
fn dotted_name(name: &str) -> Code {
    const MAX_PARTS: usize = 16;
    let mut parts = name.splitn(MAX_PARTS, '.').map(str::trim);
    let first = Code::name(parts.next().unwrap_or_default());
    parts.fold(first, Code::member)
}

/// Appends the statements of a text, which is given with its first line.
fn add_script(
    origin: Origin<'_>,
    (text, first_line): (&str, u32),
    has_jsx: bool,
    module: &mut Module,
) {
    let lines = Lines::new(text, first_line);
    // Few of a server's functions ever run, and all of a page's do.
    let lower_later: LowerBody = if has_jsx { lower_body::<true> } else { lower_body::<false> };
    let lower_later = (origin.place == Place::Server).then_some(lower_later);
    let parsed = parsing::parse(text, has_jsx, |program| {
        Script { lower_later, ..Script::new(program, &lines, origin) }.statements(&program.body)
    });
    module.body.extend(parsed.lowered.into_iter().flatten());
    module.body.extend(parsed.beyond_limits.iter().map(|start| Code::TooDeep(lines.at(*start))));
    module
        .damage
        .extend(parsed.damage.iter().map(|bytes| lines.at(bytes.start)..=lines.at(bytes.end)));
}

/// Lowers the body of a server's function, with its braces, when the function first runs.
fn lower_body<const HAS_JSX: bool>(body: &str, first_line: u32) -> Code {
    let function = format!("async () => {body}");
    let lines = Lines::new(&function, first_line);
    let parsed = parsing::parse(&function, HAS_JSX, |program| {
        let Statement::ExpressionStatement(only) = program.body.first()? else { return None };
        let Expression::ArrowFunctionExpression(arrow) = &only.expression else { return None };
        let origin = Origin { path: Path::new(""), place: Place::Server };
        Some(Script::new(program, &lines, origin).block_of(&arrow.body))
    });
    parsed
        .lowered
        .flatten()
        .filter(|_| parsed.damage.is_empty())
        .unwrap_or(Code::TooDeep(first_line))
}

/// Lowers a text that is one expression.
fn expression(origin: Origin<'_>, text: &str, first_line: u32) -> Code {
    let mut module = Module::default();
    add_script(origin, (&format!("({text}\n)"), first_line), false, &mut module);
    module.body.pop().filter(|_| module.damage.is_empty()).unwrap_or_else(Code::unknown)
}

/// The lines of a script, which may start in the middle of a page.
struct Lines {
    first_line: u32,
    /// The offset of each line but the first.
    line_starts: Vec<usize>,
}

impl Lines {
    fn new(text: &str, first_line: u32) -> Self {
        let line_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1).collect();
        Self { first_line, line_starts }
    }

    fn at(&self, offset: usize) -> u32 {
        let before = self.line_starts.partition_point(|start| *start <= offset);
        u32::try_from(before).unwrap_or(u32::MAX).saturating_add(self.first_line)
    }
}

/// A script that is being lowered.
struct Script<'t> {
    text: &'t str,
    lines: &'t Lines,
    depth: Depth,
    origin: Origin<'t>,
    /// What lowers a function's body, if that is put off until the function runs.
    lower_later: Option<LowerBody>,
}

impl<'t> Script<'t> {
    fn new(program: &'t Program<'_>, lines: &'t Lines, origin: Origin<'t>) -> Self {
        let text = program.source_text;
        Self { text, lines, depth: Depth::default(), origin, lower_later: None }
    }

    /// Lowers a node one level down. Every recursion must pass through here or through `depth`,
    /// so that no file can exhaust the stack.
    fn nested(&self, node: &impl GetSpan, lower: impl FnOnce() -> Code) -> Code {
        self.depth.within(lower).unwrap_or_else(|| Code::TooDeep(self.line(node.span())))
    }

    fn source(&self, span: Span) -> &'t str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    fn line(&self, span: Span) -> u32 {
        self.lines.at(span.start as usize)
    }

    fn end_line(&self, span: Span) -> u32 {
        self.lines.at(span.end as usize)
    }
}
