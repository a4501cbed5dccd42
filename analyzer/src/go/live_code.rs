//! Finds the declarations that a program can reach, by the names that they mention.
//!
//! Programs share packages. A migration tool imports the package that also builds the server, and
//! the server's routes are not the tool's. The rule is that of Go's linker: a function is live if
//! live code names it, and a method if live code names both the method and its type.

use foldhash::{HashMap, HashSet};

use super::{
    lower::INIT,
    outline::{Declaration, DeclarationKind},
    packages::{PackageId, Packages},
    tokens::Tokens,
};
use crate::{
    code::{FileId, Sources},
    models::Project,
};

/// The methods that libraries call on the values that they are given.
const CALLED_BY_LIBRARIES: [&str; 10] = [
    "Execute",
    "Init",
    "Mount",
    "Register",
    "Routes",
    "Run",
    "Serve",
    "ServeHTTP",
    "Setup",
    "Start",
];

/// A file, and a position among its declarations.
type DeclarationId = (FileId, usize);

/// The first and last bytes of the declarations that a program cannot reach, by their files.
pub(super) struct DeadCode(HashMap<FileId, Vec<(usize, usize)>>);

impl DeadCode {
    pub(super) fn of(project: &Project, packages: &Packages<'_>, sources: &Sources<'_>) -> Self {
        let mut search = Search::new(project, packages, sources);
        // A module without a program is run by code that was not scanned.
        if !project.entries.iter().any(|entry| entry.function.as_deref() == Some("main")) {
            return Self(HashMap::default());
        }
        while let Some(id) = search.pending.pop() {
            search.visit(id);
        }
        let mut dead = HashMap::<_, Vec<_>>::default();
        for (file, position) in search.waiting.into_values().flatten() {
            let bytes = &packages.files[file].1.declarations[position].bytes;
            dead.entry(file).or_default().push((bytes.start, bytes.end));
        }
        Self(dead)
    }

    pub(super) fn holds(&self, file: FileId, line: u32, sources: &Sources<'_>) -> bool {
        let Some(dead) = self.0.get(&file) else { return false };
        let text = sources.text(file).as_bytes();
        let mut ends = memchr::memchr_iter(b'\n', text);
        let end = ends.nth((line as usize).saturating_sub(1)).unwrap_or(text.len());
        dead.iter().any(|(first, last)| (*first..=*last).contains(&end))
    }
}

/// What live code must mention for a declaration to be live.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mention<'t> {
    Name(PackageId, &'t str),
    Method(&'t str),
}

struct Search<'t> {
    packages: &'t Packages<'t>,
    sources: &'t Sources<'t>,
    mentioned: HashSet<Mention<'t>>,
    /// The declarations that are not yet live, by the next thing that they need.
    waiting: HashMap<Mention<'t>, Vec<DeclarationId>>,
    pending: Vec<DeclarationId>,
    /// For each file, the packages of the project that it imports, by their names there.
    imports: HashMap<FileId, Vec<(String, PackageId)>>,
}

impl<'t> Search<'t> {
    fn new(project: &Project, packages: &'t Packages<'t>, sources: &'t Sources<'t>) -> Self {
        let mut search = Self {
            packages,
            sources,
            mentioned: CALLED_BY_LIBRARIES.into_iter().map(Mention::Method).collect(),
            waiting: HashMap::default(),
            pending: Vec::new(),
            imports: HashMap::default(),
        };
        for file in &project.files {
            for position in 0..packages.files[*file].1.declarations.len() {
                search.consider((*file, position));
            }
        }
        search
    }

    fn declaration(&self, (file, position): DeclarationId) -> &'t Declaration {
        &self.packages.files[file].1.declarations[position]
    }

    /// Makes a declaration live if all that it needs has been mentioned, and else lets it wait.
    fn consider(&mut self, id: DeclarationId) {
        let Declaration { names, kind, .. } = self.declaration(id);
        let package = self.packages.id_of(self.sources.file(id.0));
        let needs = match (kind, &names[..]) {
            (DeclarationKind::Method(owner), [name]) => {
                vec![Mention::Name(package, owner), Mention::Method(name)]
            }
            (_, [name]) if ![INIT, "main", "_"].contains(&name.as_str()) => {
                vec![Mention::Name(package, name)]
            }
            _ => Vec::new(),
        };
        let reflects = self.mentioned.contains(&Mention::Method("MethodByName"))
            || self.mentioned.contains(&Mention::Method("NumMethod"));
        let is_met = |need: &Mention<'_>| {
            self.mentioned.contains(need) || (reflects && matches!(need, Mention::Method(_)))
        };
        match needs.into_iter().find(|need| !is_met(need)) {
            Some(need) => self.waiting.entry(need).or_default().push(id),
            None => self.pending.push(id),
        }
    }

    fn visit(&mut self, id: DeclarationId) {
        let (packages, file) = (self.packages, self.sources.file(id.0));
        let imports = self.imports.remove(&id.0).unwrap_or_else(|| {
            let resolve =
                |(name, path)| Some((name, packages.resolve(packages.containing(file), path)?));
            packages.imports(id.0).filter_map(resolve).collect()
        });
        let imported_as = |name: &'t str| {
            imports.iter().filter(move |(own, _)| own == name).map(|(_, package)| *package)
        };
        let own_package = packages.id_of(file);
        let text = self.sources.text(id.0).get(self.declaration(id).bytes.clone());
        let mut before = ["", ""];
        for token in Tokens::new(text.unwrap_or_default()).filter(|token| !token.ends_line()) {
            if token.is_word() {
                if before[1] == "." {
                    self.mention(Mention::Method(token.text));
                    imported_as(before[0])
                        .for_each(|id| self.mention(Mention::Name(id, token.text)));
                } else {
                    self.mention(Mention::Name(own_package, token.text));
                    imported_as(".").for_each(|id| self.mention(Mention::Name(id, token.text)));
                }
            }
            before = [before[1], token.text];
        }
        self.imports.insert(id.0, imports);
    }

    fn mention(&mut self, mention: Mention<'t>) {
        if !self.mentioned.insert(mention) {
            return;
        }
        let woken = match mention {
            Mention::Method("MethodByName" | "NumMethod") => {
                std::mem::take(&mut self.waiting).into_values().flatten().collect()
            }
            _ => self.waiting.remove(&mention).unwrap_or_default(),
        };
        for id in woken {
            self.consider(id);
        }
    }
}
