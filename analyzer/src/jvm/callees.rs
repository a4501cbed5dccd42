//! The methods that each endpoint's handlers call within their service, directly or not.
//!
//! A call is followed by the declared type of its receiver, to the methods of that name and number
//! of parameters in the type, above it and below it. What only a framework calls is not found.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use foldhash::HashMap;
use model::{Endpoint, Handler, LineSet, Service, Signature};
use rayon::prelude::*;

use crate::{
    Error,
    jvm::{
        build::{Module, Project},
        index::{FunctionId, Index, TypeId},
        syntax::{Call, Code, TypeName},
    },
    workspace::Workspace,
};

/// How far a chain of calls is followed back to learn a receiver's type.
const LONGEST_CHAIN: usize = 16;

/// Their lines, for each of `services`' endpoints whose handlers are under `roots`.
pub fn callees(
    roots: &[PathBuf],
    services: &[(&Service, Vec<&Endpoint>)],
) -> Result<BTreeMap<Signature, LineSet>, Error> {
    let project = Project::discover(&Workspace::open(roots)?);
    let index = Index::lazy(&project);
    let of_each = services.par_iter().flat_map_iter(|(service, endpoints)| {
        let homes = project.modules.iter().filter(|module| module.folder == service.folder);
        let mut graph = Graph { index: &index, homes: homes.collect(), calls: BTreeMap::new() };
        endpoints
            .iter()
            .filter_map(move |&endpoint| Some((endpoint.into(), graph.behind(endpoint)?)))
    });
    Ok(of_each.collect())
}

/// One service's call graph, as far as it has been asked for.
struct Graph<'i> {
    index: &'i Index<'i>,
    /// Its module, and that of the same folder under any other root.
    homes: Vec<&'i Module>,
    calls: BTreeMap<FunctionId, Vec<FunctionId>>,
}

impl Graph<'_> {
    fn behind(&mut self, endpoint: &Endpoint) -> Option<LineSet> {
        let index = self.index;
        let mut pending: Vec<_> =
            endpoint.handlers.iter().filter_map(|handler| self.find(handler)).collect();
        let mut seen: BTreeSet<_> = pending.iter().copied().collect();
        let start = index.module_of(pending.first()?.owner);
        let home = self.homes.iter().find(|home| home.classpath.contains(&start));
        let mut lines = LineSet::default();
        while let Some(caller) = pending.pop() {
            let called =
                self.calls.entry(caller).or_insert_with(|| Body::new(index, caller).calls());
            for &callee in &*called {
                let module = index.module_of(callee.owner);
                if home.is_none_or(|home| home.classpath.contains(&module)) && seen.insert(callee) {
                    let function = index.function(callee);
                    lines.add_range(&file_name(index, callee), function.line..=function.end_line);
                    pending.push(callee);
                }
            }
        }
        Some(lines)
    }

    fn find(&self, handler: &Handler) -> Option<FunctionId> {
        let index = self.index;
        let file = index.project.sources.iter().position(|source| source.name == handler.file)?;
        index.types_in(file).flat_map(|id| index.functions(id)).find(|&id| {
            let function = index.function(id);
            function.line == handler.line && function.name == handler.method
        })
    }
}

/// As JaCoCo names it.
fn file_name(index: &Index<'_>, function: FunctionId) -> String {
    let file = function.owner.file;
    let package = index.unit(file).package.split_terminator('.');
    package.chain(index.source(file).name.rsplit('/').next()).collect::<Vec<_>>().join("/")
}

/// One function's code, and the types of its variables.
struct Body<'i> {
    index: &'i Index<'i>,
    owner: TypeId,
    code: Option<&'i Code>,
    /// None for a variable whose type is not in the sources. It still hides a field.
    variables: HashMap<&'i str, Option<TypeId>>,
}

impl<'i> Body<'i> {
    fn new(index: &'i Index<'i>, id: FunctionId) -> Self {
        let (owner, function) = (id.owner, index.function(id));
        let parameters = function.parameters.iter().flatten();
        let typed = parameters
            .map(|parameter| (&*parameter.name, index.resolve(owner, &parameter.type_name.name)));
        Self { index, owner, code: function.code(), variables: typed.collect() }
    }

    fn calls(mut self) -> Vec<FunctionId> {
        let mut called = Vec::new();
        for code in self.code.into_iter().flat_map(Code::walk) {
            match code {
                Code::Declare(variable, value) => {
                    let found =
                        self.declared(self.owner, variable.type_name.as_ref(), value.as_deref(), 0);
                    self.variables.insert(&variable.name, found);
                }
                Code::Lambda(variables, _) => {
                    for variable in variables {
                        let found = self.declared(self.owner, variable.type_name.as_ref(), None, 0);
                        self.variables.insert(&variable.name, found);
                    }
                }
                Code::Call(call) => {
                    called.extend(self.targets(call, Some(call.arguments.len()), 0));
                }
                Code::Reference(call) => called.extend(self.targets(call, None, 0)),
                _ => {}
            }
        }
        called
    }

    fn targets(&self, call: &Call, arguments: Option<usize>, depth: usize) -> Vec<FunctionId> {
        let index = self.index;
        let named =
            |id: TypeId| index.functions(id).filter(|&f| index.function(f).name == call.name);
        let owners: Vec<_> = match call.receiver.as_deref() {
            Some(receiver) => self.type_of(receiver, depth + 1).into_iter().collect(),
            None => self.in_scope(&call.name),
        };
        let declares =
            |&id: &TypeId| index.lineage(id).into_iter().flat_map(named).next().is_some();
        let Some(owner) = owners.into_iter().find(declares) else { return Vec::new() };
        let fits = |id: &FunctionId| {
            let parameters = index.function(*id).parameters.as_ref();
            arguments.zip(parameters).is_none_or(|(given, taken)| given == taken.len())
        };
        let family = [index.lineage(owner), index.subtypes(owner).split_off(1)];
        // With default values or variable arguments, no declaration need fit the count.
        let is_exact = family[0].iter().copied().flat_map(named).any(|id| fits(&id));
        let own = |id| named(id).filter(|id| !is_exact || fits(id)).collect::<Vec<_>>();
        let nearest = family[0].iter().copied().map(own).find(|found| !found.is_empty());
        nearest.into_iter().chain(family[1].iter().copied().map(own)).flatten().collect()
    }

    /// The types whose function a bare name may mean, nearest first.
    fn in_scope(&self, name: &str) -> Vec<TypeId> {
        let (index, scope) = (self.index, self.owner);
        let imported = index.single_import(scope, name).and_then(|path| path.rsplit_once('.'));
        let imported = imported.map(|(class, _)| class).into_iter().chain(index.wildcards(scope));
        let top_level = index.top_level(scope, name, |id, name| {
            index.get(id).functions.iter().any(|function| function.name == name).then_some(id)
        });
        let imported = imported.filter_map(|class| index.resolve(scope, class));
        index.enclosing(scope).chain(imported).chain(top_level).collect()
    }

    fn type_of(&self, code: &Code, depth: usize) -> Option<TypeId> {
        let index = self.index;
        match code {
            _ if depth > LONGEST_CHAIN => None,
            Code::Name(name) => self.named(name, depth),
            Code::Member(of, name) => self.field(self.type_of(of, depth + 1)?, name, depth),
            Code::Cast(to, _) => index.resolve(self.owner, &to.name),
            Code::New(new) => index.resolve(self.owner, &new.type_name.name),
            Code::Call(call) => match self.targets(call, Some(call.arguments.len()), depth).first()
            {
                Some(&id) => index.resolve(id.owner, &index.function(id).returns.as_ref()?.name),
                // Kotlin writes a constructor as it writes a call.
                None if call.receiver.is_none() => index.resolve(self.owner, &call.name),
                None => None,
            },
            _ => None,
        }
    }

    fn named(&self, name: &str, depth: usize) -> Option<TypeId> {
        let index = self.index;
        let value = match name.rsplit_once('.') {
            Some((of, field)) => self.named(of, depth).and_then(|of| self.field(of, field, depth)),
            None if name == "this" => Some(self.owner),
            None if name == "super" => {
                index.resolve(self.owner, &index.get(self.owner).supertypes.last()?.name)
            }
            None => match self.variables.get(name) {
                Some(&variable) => return variable,
                None => index.enclosing(self.owner).find_map(|id| self.field(id, name, depth)),
            },
        };
        value.or_else(|| index.resolve(self.owner, name))
    }

    fn field(&self, of: TypeId, name: &str, depth: usize) -> Option<TypeId> {
        self.index.lineage(of).into_iter().find_map(|id| {
            let field =
                self.index.members(id).fields.iter().find(|field| field.variable.name == name)?;
            let value = field.value.as_ref().filter(|_| id == self.owner);
            self.declared(id, field.variable.type_name.as_ref(), value, depth)
        })
    }

    /// The type that is written, else that of the first value.
    fn declared(
        &self,
        scope: TypeId,
        written: Option<&TypeName>,
        value: Option<&Code>,
        depth: usize,
    ) -> Option<TypeId> {
        match written {
            Some(written) => self.index.resolve(scope, &written.name),
            None => self.type_of(value?, depth + 1),
        }
    }
}
