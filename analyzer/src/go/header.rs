//! What a Go file says without being parsed: its package, its imports, the names that it declares,
//! and whether it is built at all.

use model::Warning;

use super::{
    outline::{self, Declaration},
    tokens::Tokens,
};

/// The systems other than Linux, as build constraints and the ends of file names spell them.
const OTHER_SYSTEMS: [&str; 14] = [
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "illumos",
    "ios",
    "js",
    "netbsd",
    "openbsd",
    "plan9",
    "solaris",
    "wasip1",
    "windows",
];

/// The tags that by convention keep a file out of every deployed program. A file with any other tag
/// is read, since some build may set it.
const NEVER_SET: [&str; 9] =
    ["ignore", "wireinject", "tools", "mage", "generate", "test", "e2e", "!linux", "!unix"];

#[derive(Default)]
pub(super) struct Header {
    /// The whole source.
    pub(super) text: String,
    /// Why the file could not be read.
    pub(super) problem: Option<Warning>,
    pub(super) package: String,
    pub(super) imports: Vec<ImportSpec>,
    pub(super) declarations: Vec<Declaration>,
    /// Whether only a build with a tag of the project's own holds the file.
    pub(super) needs_tag: bool,
}

pub(super) struct ImportSpec {
    /// The name that the file gives the package, which may be `.` or `_`.
    pub(super) alias: Option<String>,
    pub(super) path: String,
    /// The name that the package probably declares, for the case that its code is not scanned.
    pub(super) library_name: String,
}

impl Header {
    /// The header of a file, or nothing if a build for Linux leaves the file out.
    pub(super) fn read(text: String) -> Option<Self> {
        let mut tokens = Tokens::new(&text).filter(|token| !token.ends_line());
        let clause = tokens.next().filter(|token| token.text == "package")?;
        let constraint = text[..clause.start].lines().find_map(|line| {
            line.strip_prefix("//go:build ").or_else(|| line.strip_prefix("// +build "))
        });
        if constraint.is_some_and(is_never_met) {
            return None;
        }

        let package = tokens.next()?.text.to_owned();
        let (mut imports, mut alias) = (Vec::new(), None);
        for token in tokens {
            match token.text {
                "func" | "var" | "const" | "type" => break,
                "import" | "(" | ")" => {}
                quoted if quoted.starts_with(['"', '`']) => {
                    let path = quoted.trim_matches(['"', '`']).to_owned();
                    imports.push(ImportSpec {
                        alias: alias.take(),
                        path,
                        library_name: String::new(),
                    });
                }
                name => alias = Some(name.to_owned()),
            }
        }
        let taken: Vec<_> = imports
            .iter()
            .map(|spec: &ImportSpec| {
                spec.alias.as_deref().unwrap_or(last_part(&spec.path)).to_owned()
            })
            .collect();
        for spec in &mut imports {
            spec.library_name = library_name(&spec.path, &taken, &text);
        }
        Some(Self {
            package,
            imports,
            declarations: outline::declarations(&text),
            needs_tag: constraint.is_some_and(needs_tag),
            problem: None,
            text,
        })
    }

    /// Whether a function, method, type, variable or constant of the file's top level has a name.
    pub(super) fn declares(&self, name: &str) -> bool {
        self.declarations.iter().flat_map(|declaration| &declaration.names).any(|own| own == name)
    }
}

/// Whether a file holds what `protoc` generates for messages and gRPC. Such files are large, and
/// the index of services reads them. Kratos generates HTTP routes, and those are code like any other.
pub(super) fn is_stub(name: &str) -> bool {
    let endings = [".pb.go", ".pb.gw.go", ".pb.validate.go", ".connect.go"];
    endings.iter().any(|ending| name.ends_with(ending)) && !name.ends_with("_http.pb.go")
}

/// Whether a build for Linux can hold a file of this name, which is relative to the scanned folder.
pub(super) fn is_built(name: &str) -> bool {
    let Some(stem) = name.strip_suffix(".go") else { return false };
    let file = stem.rsplit('/').next().unwrap_or(stem);
    let is_left_out = |part: &str| matches!(part, "vendor" | "testdata") || part.starts_with('_');
    !file.ends_with("_test")
        && !name.split('/').any(is_left_out)
        && !file.split('_').skip(1).any(|part| OTHER_SYSTEMS.contains(&part))
}

/// The last part of an import path that is no version: `chi` for `go-chi/chi/v5`.
fn last_part(path: &str) -> &str {
    let is_version = |part: &&str| {
        part.strip_prefix('v')
            .is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path)
}

/// The name of a library's package. Where its path ends in several words, as `kafka-go`, `yaml.v3`
/// and `gin-swagger` do, it is the spelling that the file uses and no other import has taken.
fn library_name(path: &str, taken: &[String], text: &str) -> String {
    let last = last_part(path);
    let words: Vec<_> = last.split(['.', '-']).filter(|word| *word != "go").collect();
    if words == [last] {
        // Generated packages are often named for their version.
        let version = path.rsplit('/').next().filter(|_| !text.contains(&format!("{last}.")));
        return version.unwrap_or(last).to_owned();
    }
    let capitalised = words.iter().skip(1).filter_map(|word| {
        word.split_at_checked(1).map(|(first, rest)| first.to_uppercase() + rest)
    });
    let camel_case = words.iter().take(1).map(ToString::to_string).chain(capitalised).collect();
    let spellings =
        [camel_case, words.concat()].into_iter().chain(words.iter().map(ToString::to_string));
    let mut free = spellings.filter(|name| !taken.contains(name));
    free.find(|name| text.contains(&format!("{name}."))).unwrap_or_else(|| "_".to_owned())
}

/// Whether each alternative of a build constraint needs a tag that a plain build does not set.
fn needs_tag(constraint: &str) -> bool {
    let is_own = |tag: &str| {
        tag.starts_with(char::is_alphabetic)
            && !tag.starts_with("go1")
            && !["linux", "unix", "amd64", "cgo"].contains(&tag)
    };
    !constraint.contains("!(")
        && constraint.split("||").all(|all| all.split([' ', ',', '(', ')']).any(is_own))
}

/// Whether each alternative of a build constraint needs a tag that no deployed program has.
fn is_never_met(constraint: &str) -> bool {
    let is_never_set = |tag: &str| NEVER_SET.contains(&tag) || OTHER_SYSTEMS.contains(&tag);
    !constraint.contains("!(")
        && constraint.split("||").all(|all| all.split([' ', ',', '(', ')']).any(is_never_set))
}
