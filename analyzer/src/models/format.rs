//! The format of model files. `docs/extending.md` describes it for those who write one.

use std::{collections::BTreeMap, sync::OnceLock};

use model::{Broker, HttpRules, Method, PathSyntax};
use serde::Deserialize;

use crate::eval::{Standard, Symbol};

/// The language, the name and the text of each model file.
pub(super) const FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/models.rs"));

/// The model files of one language.
#[derive(Default)]
pub(crate) struct Models {
    pub(crate) standard: Standard,
    pub(super) all: Vec<Model>,
}

impl Models {
    /// The models in the folder `analyzer/models/LANGUAGE`.
    pub(crate) fn of(language: &str) -> &'static Self {
        static PARSED: [OnceLock<Models>; FILES.len()] = [const { OnceLock::new() }; _];
        let first = FILES.iter().position(|(own, ..)| *own == language);
        PARSED[first.expect("the language has a folder of models")].get_or_init(|| {
            let files = FILES.iter().filter(|(own, ..)| *own == language);
            Self::parse(files.map(|(_, name, text)| (*name, *text)))
                .expect("a test parses every model file")
        })
    }

    /// The texts by which a file shows that it uses any of the libraries.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.all.iter().flat_map(Model::words).map(String::as_str)
    }

    pub(super) fn parse<'t>(
        files: impl Iterator<Item = (&'t str, &'t str)>,
    ) -> Result<Self, String> {
        let mut models = Self::default();
        for (name, text) in files {
            let broken = |error| format!("{name}.toml: {error}");
            if name == "standard" {
                models.standard = toml::from_str(text).map_err(broken)?;
            } else {
                models
                    .all
                    .push(Model { name: name.to_owned(), ..toml::from_str(text).map_err(broken)? });
            }
        }
        Ok(models)
    }
}

/// What one library's calls mean.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Model {
    /// The name of its file.
    #[serde(skip)]
    pub(super) name: String,
    /// The packages with which the dotted names of the library's values start.
    pub(super) packages: Vec<String>,
    /// Whether names that nothing declares may be the library's too.
    pub(super) globals: bool,
    /// The texts by which a file shows that it uses the library. The default is `packages`.
    words: Vec<String>,
    /// Patterns for the code that is worth running in such a file. The default is the rules' names.
    pub(super) signs: Vec<String>,
    pub(super) http: HttpRules,
    pub(super) join: Join,
    /// The texts by which a handler shows that it redirects.
    pub(super) redirects: Vec<String>,
    /// The texts by which a handler shows that it may pass a request on to a later route.
    pub(super) passes_on: Vec<String>,
    /// The fields of a router that stand for the router.
    pub(super) same: Vec<String>,
    /// The method by which an object handles requests, such as `ServeHTTP`.
    pub(super) serves_by: Option<String>,
    /// The ends of the names of library handlers that are no endpoints, such as a file server.
    pub(super) ignored_handlers: Vec<String>,
    /// Whether a route with no path at all is middleware, and not the root path.
    pub(super) needs_path: bool,
    /// The methods that are no endpoints of their own where one route names them beside another.
    pub(super) implied_methods: Vec<Method>,
    /// The methods of a route that names none, where its handler is a function and not a class.
    pub(super) function_methods: Vec<Method>,
    /// Whether a path variable has the type of the handler's parameter of the same name.
    pub(super) typed_parameters: bool,

    pub(super) router: Vec<Rule>,
    pub(super) group: Vec<Rule>,
    pub(super) route: Vec<Rule>,
    pub(super) mount: Vec<Rule>,
    pub(super) amend: Vec<Rule>,
    pub(super) serve: Vec<Rule>,
    pub(super) listener: Vec<Rule>,
    pub(super) binding: Vec<Rule>,
    pub(super) rpc: Vec<Rule>,
    pub(super) result: Vec<Rule>,
}

/// How a prefix and a path are put together.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Join {
    /// With exactly one slash between them.
    #[default]
    Slash,
    /// As they are.
    Concat,
}

/// One kind of call. The table that holds it says what the call does, and which keys apply.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the file format")]
pub(super) struct Rule {
    /// The called names, in which one `*` stands for any text.
    #[serde(alias = "made_by")]
    pub(super) calls: Vec<String>,
    /// The names of the types that a router is declared with.
    pub(super) types: Vec<String>,
    /// The kinds of node on which the call is made. The default is `router`. `package` stands for
    /// a function of the package that works on its default router.
    on: Vec<String>,
    /// How many positional arguments the call has, where overloads differ in that.
    pub(super) arguments: Option<usize>,
    /// The kind of the node that the call returns.
    pub(super) gives: Option<String>,
    /// Whether the router serves requests unless it is mounted in another.
    pub(super) root: bool,
    pub(super) path: Selector,
    /// The syntax of the path, if not the model's.
    pub(super) syntax: Option<PathSyntax>,
    pub(super) methods: Selector,
    pub(super) default_methods: Vec<Method>,
    /// Whether the path may start with a method and a host, as in `GET example.com/a`.
    pub(super) method_in_path: bool,
    /// Whether the route also takes every path below its own.
    pub(super) subtree: bool,
    /// Whether it does so if its path ends in a slash.
    pub(super) slash_is_subtree: bool,
    /// Whether the route takes only some requests for its path, so that it shadows no other.
    pub(super) narrows: bool,
    pub(super) handler: Selector,
    /// Whether the call returns a function that takes the handler.
    pub(super) decorator: bool,
    /// The function that is called with the new router.
    pub(super) callback: Selector,
    /// The routers that are mounted or served.
    pub(super) router: Selector,
    /// Whether the mount's path takes the place of the mounted router's own prefix.
    pub(super) replaces_prefix: bool,
    /// Whether the name is so rare that it counts on an unknown receiver in any file.
    pub(super) distinctive: bool,
    pub(super) broker: Option<Broker>,
    pub(super) destination: Selector,
    pub(super) pattern: Selector,
    pub(super) group: Selector,
    pub(super) exchange: Selector,
    pub(super) key: Selector,
    pub(super) service: Selector,
    /// The fields of the call's result, by their dotted names.
    pub(super) fields: BTreeMap<String, Selector>,
}

/// The places where a call may have a value. The first that has one counts.
#[derive(Default, Deserialize)]
#[serde(from = "WrittenSelector")]
pub(super) struct Selector(pub(super) Vec<Place>);

pub(super) enum Place {
    /// `0`, or `-1` for the last argument.
    Position(i64),
    /// `"1.."`: all arguments from a position.
    From(usize),
    /// `"0.url"`: a field of an argument.
    Field(usize, String),
    /// `"prefix"`: a named argument, or a field of an object of options.
    Named(String),
    /// `"<0>"`: a type argument.
    Type(usize),
    /// `"call-name"`: what the `*` of the rule's name stood for, or else the whole name.
    CallName,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum WrittenSelector {
    Position(i64),
    Text(String),
    Several(Vec<WrittenSelector>),
}

impl From<WrittenSelector> for Selector {
    fn from(written: WrittenSelector) -> Self {
        Self(match written {
            WrittenSelector::Position(position) => vec![Place::Position(position)],
            WrittenSelector::Text(text) => vec![Place::parse(&text).unwrap_or(Place::Named(text))],
            WrittenSelector::Several(all) => {
                all.into_iter().flat_map(|written| Self::from(written).0).collect()
            }
        })
    }
}

impl Place {
    fn parse(text: &str) -> Option<Self> {
        if text == "call-name" {
            return Some(Self::CallName);
        }
        if let Some(position) = text.strip_prefix('<') {
            return position.strip_suffix('>')?.parse().ok().map(Self::Type);
        }
        let (position, field) = text.split_once('.')?;
        let position = position.parse().ok()?;
        Some(if field == "." {
            Self::From(position)
        } else {
            Self::Field(position, field.to_owned())
        })
    }
}

impl Model {
    pub(super) fn words(&self) -> &[String] {
        if self.words.is_empty() { &self.packages } else { &self.words }
    }

    /// The rules for calls on a router.
    pub(super) fn router_rules(&self) -> impl Iterator<Item = &Rule> {
        [&self.mount, &self.amend, &self.group, &self.route].into_iter().flatten()
    }

    /// The part of a symbol's name after the library's package, if the symbol is the library's.
    pub(super) fn member_path<'s>(&self, symbol: &'s Symbol) -> Option<&'s str> {
        let in_package = self.packages.iter().find_map(|package| {
            let rest = symbol.name.strip_prefix(package.as_str())?;
            if rest.is_empty() { Some(rest) } else { rest.strip_prefix(['.', '/']) }
        });
        in_package.or((self.globals && symbol.is_global).then_some(&symbol.name))
    }
}

impl Rule {
    pub(super) fn is_on(&self, kind: &str) -> bool {
        if self.on.is_empty() { kind == "router" } else { self.on.iter().any(|own| own == kind) }
    }

    /// What `call-name` stands for, if the rule is for a call of this name.
    pub(super) fn matches<'n>(&self, name: &'n str) -> Option<&'n str> {
        self.calls.iter().find_map(|pattern| match_name(pattern, name))
    }

    /// Like [`Self::matches`], for the end of a dotted name.
    pub(super) fn matches_end<'n>(&self, path: &'n str) -> Option<&'n str> {
        self.calls.iter().find_map(|pattern| match_end(pattern, path))
    }
}

fn match_name<'n>(pattern: &str, name: &'n str) -> Option<&'n str> {
    match pattern.split_once('*') {
        Some((start, end)) => {
            name.strip_prefix(start)?.strip_suffix(end).filter(|middle| !middle.is_empty())
        }
        None => (pattern == name).then_some(name),
    }
}

/// Matches a pattern with as many of the last parts of a dotted name as it has itself.
pub(super) fn match_end<'n>(pattern: &str, path: &'n str) -> Option<&'n str> {
    let start =
        path.rmatch_indices('.').nth(pattern.matches('.').count()).map_or(0, |(dot, _)| dot + 1);
    match_name(pattern, &path[start..])
}
