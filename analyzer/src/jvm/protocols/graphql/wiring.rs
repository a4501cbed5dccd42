//! The resolvers that code hands to graphql-java: by runtime wiring, by a code registry, or as the
//! fields of an object type that it builds.

use super::resolvers::{Framework, Resolver};
use crate::jvm::{
    Place,
    index::{Index, TypeId},
    protocols::service::Implementation,
    syntax::{Call, Code, Expression, Function},
};

pub(super) const WORDS: [&str; 3] = ["dataFetcher", "dataFetchers", "makeExecutableSchema"];

/// Whether a function of the type wires a schema.
pub(super) fn is_in(index: &Index<'_>, id: TypeId) -> bool {
    let text = &index.source(id.file).text;
    (text.contains("graphql.schema") || text.contains("RuntimeWiring"))
        && wiring_functions(index, id).next().is_some()
}

fn wiring_functions<'i>(index: &'i Index<'_>, id: TypeId) -> impl Iterator<Item = &'i Function> {
    index.get(id).functions.iter().filter(|function| {
        let text = function.body.as_ref().map_or("", |body| body.text());
        WORDS.iter().any(|word| text.contains(&format!(".{word}(")))
    })
}

pub(super) fn of<'i>(index: &'i Index<'i>, id: TypeId) -> Vec<Resolver<'i>> {
    let mut resolvers = Vec::new();
    for function in wiring_functions(index, id).filter(|_| is_in(index, id)) {
        let reader = Reader { index, scope: id, code: Implementation::new(id, id, function) };
        // Each piece of code comes with the type that the call around it names.
        let mut pending: Vec<_> = function.code().map(|code| (code, None)).into_iter().collect();
        while let Some((code, outer)) = pending.pop() {
            let Code::Call(call) = code else {
                pending.extend(code.parts().into_iter().map(|part| (part, outer.clone())));
                continue;
            };
            let parent = reader.parent(call).or(outer.clone());
            resolvers.extend(reader.resolver(call, parent.clone()));
            pending.extend(call.receiver.as_deref().map(|receiver| (receiver, outer)));
            pending.extend(call.arguments.iter().map(|argument| (argument, parent.clone())));
        }
    }
    resolvers
}

struct Reader<'i> {
    index: &'i Index<'i>,
    scope: TypeId,
    code: Implementation<'i>,
}

impl<'i> Reader<'i> {
    fn resolver(&self, call: &Call, parent: Option<String>) -> Option<Resolver<'i>> {
        let (framework, parent, field) = match (call.name.as_str(), &call.arguments[..]) {
            ("dataFetcher", [Code::Call(coordinates), _]) if coordinates.name == "coordinates" => {
                (Framework::Wired, self.text(coordinates, 0), self.text(coordinates, 1))
            }
            ("dataFetcher", [_, _]) => (Framework::Wired, parent, self.text(call, 0)),
            ("field", [definition]) => {
                let named = chain(definition).find(|call| call.name == "name");
                (Framework::CodeFirst, parent, named.and_then(|call| self.text(call, 0)))
            }
            _ => return None,
        };
        Some(Resolver {
            framework,
            parent,
            is_exact: field.is_some(),
            field: field.unwrap_or_default(),
            place: Place { file: self.scope.file, line: call.line },
            code: self.code,
        })
    }

    /// The type that this call, or an earlier one of its chain, names.
    fn parent(&self, call: &Call) -> Option<String> {
        let calls: Vec<_> = [call]
            .into_iter()
            .chain(call.receiver.iter().flat_map(|receiver| chain(receiver)))
            .collect();
        let builds_object = calls.iter().any(|call| call.name == "newObject");
        let naming = calls.into_iter().find(|call| match call.name.as_str() {
            "type" => call.arguments.len() == 2,
            "name" => builds_object,
            name => matches!(name, "newTypeWiring" | "typeName"),
        });
        self.text(naming?, 0)
    }

    fn text(&self, call: &Call, position: usize) -> Option<String> {
        match call.arguments.get(position)? {
            Code::Text(text) => Some(text.clone()),
            Code::Name(name) => {
                self.index.evaluate(self.scope, &Expression::Name(name.clone())).ok()
            }
            _ => None,
        }
    }
}

/// The calls of a chain, from the last to the first.
fn chain(code: &Code) -> impl Iterator<Item = &Call> {
    fn as_call(code: &Code) -> Option<&Call> {
        if let Code::Call(call) = code { Some(call) } else { None }
    }
    std::iter::successors(as_call(code), |call| as_call(call.receiver.as_deref()?))
}
