//! The part of `System.Reflection` with which programs find the classes that map their routes.
//!
//! A type, an assembly and a member are plain objects with a hidden field. An assembly lists only
//! the types that may map routes, so that the others are never parsed.

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeSet,
};

use super::program::{Program, simple_name};
use crate::{
    dotnet::{
        project::ProjectId,
        solution::TypeId,
        syntax::{TYPE_OF, TYPE_TEST},
    },
    eval::{Arguments, Invocation, Value},
    models::Reader,
};

/// The fields that hold a type's position in [`Reflection::types`], an assembly's project and a
/// member's name.
const TYPE: &str = "<type>";
const ASSEMBLY: &str = "<assembly>";
const MEMBER: &str = "<member>";
/// A type may map routes if its file, or that of an ancestor, holds one of these.
const ROUTING_WORDS: [&str; 4] =
    ["EndpointRouteBuilder", "RouteGroupBuilder", "WebApplication", "IApplicationBuilder"];

#[derive(Default)]
pub(super) struct Reflection {
    types: RefCell<Vec<TypeId>>,
    /// The types of the program that may map routes.
    routing: OnceCell<Vec<TypeId>>,
}

impl Reflection {
    pub(super) fn call(
        &self,
        program: Program<'_>,
        reader: &mut Reader<'_>,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        let (receiver, arguments) = (call.receiver.as_ref(), &call.arguments.positional[..]);
        // A method that is passed as a value, as in `Select(Activator.CreateInstance)`, has no written name.
        let passed = call.name.is_empty().then(|| simple_name(reader, &call.callee)).flatten();
        Some(match (passed.as_deref().unwrap_or(call.name), arguments) {
            (TYPE_OF, [named]) => self.type_named(program, reader, named),
            (TYPE_TEST, [named, value]) => is_instance(program, reader, named, value),
            ("GetType", []) => {
                let id = program.type_id(reader, receiver?)?;
                self.type_object(program, reader, id)
            }
            ("GetExecutingAssembly", []) => {
                assembly(program, reader, program.solution.home(call.site.file))
            }
            ("GetEntryAssembly", []) => assembly(program, reader, program.project),
            ("GetAssembly", [of]) => reader.member(of, "Assembly"),
            ("GetAssemblies", []) => reader.new_list([Value::Unknown]),
            ("GetTypes" | "GetExportedTypes" | "DefinedTypes" | "ExportedTypes", []) => {
                self.types_of(program, reader, receiver?)
            }
            ("GetServices", []) => self.services(program, reader, call.arguments.types.first()?)?,
            ("CreateInstance" | "GetService" | "GetRequiredService", _) => {
                let id = arguments.iter().find_map(|argument| self.id_of(reader, argument));
                let class = id
                    .map(|id| program.class(reader, id))
                    .or_else(|| call.arguments.types.first().cloned());
                match class.filter(|class| reader.class(class).is_some()) {
                    Some(class) => reader.instance_of(&class),
                    // The type that the code declares for the instance says more than this call does.
                    None if call.name.starts_with("Get") => return None,
                    None => Value::Unknown,
                }
            }
            _ => {
                return self.call_on_type(
                    program,
                    reader,
                    receiver.filter(|receiver| matches!(receiver, Value::Object(_)))?,
                    call,
                );
            }
        })
    }

    fn call_on_type(
        &self,
        program: Program<'_>,
        reader: &mut Reader<'_>,
        receiver: &Value,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        reader.find_member(receiver, TYPE)?;
        let derives = |reader: &mut Reader<'_>, heir: &Value, base: &Value| {
            let name = reader.member(base, "Name");
            let both = self.id_of(reader, heir).zip(reader.known_text(&name));
            both.map_or(Value::Unknown, |(heir, base)| {
                Value::Bool(program.solution.derives_from(heir, &base))
            })
        };
        Some(match (call.name, &call.arguments.positional[..]) {
            ("GetTypeInfo" | "AsType", []) => receiver.clone(),

            ("IsAssignableFrom", [heir]) => derives(reader, heir, receiver),
            ("IsSubclassOf", [base])
                if self.id_of(reader, receiver) == self.id_of(reader, base) =>
            {
                Value::Bool(false)
            }

            ("IsAssignableTo" | "IsSubclassOf", [base]) => derives(reader, receiver, base),
            ("GetMethod" | "GetProperty" | "GetField", [name, ..]) => {
                let position = reader.member(receiver, TYPE);
                reader.new_object([(TYPE.to_owned(), position), (MEMBER.to_owned(), name.clone())])
            }
            ("Invoke" | "GetValue", [target, rest @ ..]) => {
                let (id, name) = (self.id_of(reader, receiver)?, reader.member(receiver, MEMBER));
                let name = reader.known_text(&name)?;
                let owner = if reader.class_of(target).is_some() {
                    reader.force(target)
                } else {
                    program.class(reader, id)
                };
                if call.name == "GetValue" {
                    return Some(reader.find_member(&owner, &name).unwrap_or(Value::Null));
                }
                let passed = rest.last().and_then(|list| reader.items(list)).unwrap_or_default();
                reader.call_method(&owner, &name, Arguments::partial(passed), call.site)
            }
            _ => Value::Unknown,
        })
    }

    fn type_named(&self, program: Program<'_>, reader: &mut Reader<'_>, named: &Value) -> Value {
        if let Some(id) = program.type_id(reader, named) {
            return self.type_object(program, reader, id);
        }
        match simple_name(reader, named) {
            // Top-level statements have a class of this name that no file declares.
            Some(name) if name == "Program" => {
                let assembly = assembly(program, reader, program.project);
                open_object(reader, vec![(TYPE, Value::Unknown), ("Assembly", assembly)])
            }
            Some(name) => {
                open_object(reader, vec![(TYPE, Value::Unknown), ("Name", name.as_str().into())])
            }
            None => Value::Unknown,
        }
    }

    fn type_object(&self, program: Program<'_>, reader: &mut Reader<'_>, id: TypeId) -> Value {
        let position = self.types.borrow().len();
        self.types.borrow_mut().push(id);
        let declared = program.solution.get(id);
        let namespace =
            declared.qualified_name.rsplit_once('.').map_or("", |(namespace, _)| namespace);
        let assembly = assembly(program, reader, program.solution.home(id.file));
        let fields = vec![
            (TYPE, integer(position)),
            ("Name", declared.name.as_str().into()),
            ("FullName", declared.qualified_name.as_str().into()),
            ("Namespace", namespace.into()),
            ("Assembly", assembly),
            ("IsAbstract", Value::Bool(declared.is_abstract)),
            ("IsInterface", Value::Bool(declared.is_interface)),
            ("IsClass", Value::Bool(!declared.is_interface)),
        ];
        open_object(reader, fields)
    }

    /// The types of an assembly that may map routes. An unknown assembly stands for all of them.
    fn types_of(&self, program: Program<'_>, reader: &mut Reader<'_>, assembly: &Value) -> Value {
        let project = position_in(reader, assembly, ASSEMBLY);
        let is_own =
            |id: &&TypeId| project.is_none_or(|project| program.solution.home(id.file) == project);
        let own = self.routing_types(program).iter().filter(is_own);
        let types: Vec<_> = own.map(|id| self.type_object(program, reader, *id)).collect();
        reader.new_list(types)
    }

    fn routing_types(&self, program: Program<'_>) -> &[TypeId] {
        self.routing.get_or_init(|| {
            let files = program.solution.visible_files(program.project);
            let files: BTreeSet<_> = files
                .filter(|file| ROUTING_WORDS.iter().any(|word| program.has(*file, word)))
                .collect();
            let is_routing = |id: &TypeId| {
                program.solution.lineage(*id).iter().any(|ancestor| files.contains(&ancestor.file))
            };
            program.types().filter(is_routing).collect()
        })
    }

    /// What the container gives for an interface, if classes that may map routes implement it.
    fn services(
        &self,
        program: Program<'_>,
        reader: &mut Reader<'_>,
        interface: &Value,
    ) -> Option<Value> {
        let name = reader.class(interface)?.code.name.as_str();
        let is_implementation = |id: &&TypeId| {
            !program.solution.get(**id).is_abstract && program.solution.derives_from(**id, name)
        };
        let instances = self.routing_types(program).iter().filter(is_implementation).map(|id| {
            let class = program.class(reader, *id);
            reader.instance_of(&class)
        });
        let instances: Vec<_> = instances.collect();
        (!instances.is_empty()).then(|| reader.new_list(instances))
    }

    fn id_of(&self, reader: &mut Reader<'_>, value: &Value) -> Option<TypeId> {
        let position = position_in(reader, value, TYPE)?;
        self.types.borrow().get(position).copied()
    }
}

fn is_instance(
    program: Program<'_>,
    reader: &mut Reader<'_>,
    named: &Value,
    value: &Value,
) -> Value {
    match (reader.force(value), program.type_id(reader, value), simple_name(reader, named)) {
        (Value::Null, ..) => Value::Bool(false),
        (_, Some(id), Some(name)) if !program.solution.get(id).is_abstract => {
            Value::Bool(program.solution.derives_from(id, &name))
        }
        _ => Value::Unknown,
    }
}

fn assembly(program: Program<'_>, reader: &mut Reader<'_>, project: ProjectId) -> Value {
    let build = &program.solution.projects[project];
    let name = build.assembly_name.as_ref().unwrap_or(&build.name).as_str().into();
    open_object(reader, vec![(ASSEMBLY, integer(project)), ("Name", name)])
}

/// An object whose other members are unknown, and not null.
fn open_object(reader: &mut Reader<'_>, fields: Vec<(&str, Value)>) -> Value {
    let object =
        reader.new_object(fields.into_iter().map(|(name, value)| (name.to_owned(), value)));
    reader.hand_over(&Arguments::of([object.clone()]));
    object
}

fn integer(position: usize) -> Value {
    position.try_into().map_or(Value::Unknown, Value::Integer)
}

fn position_in(reader: &mut Reader<'_>, object: &Value, field: &str) -> Option<usize> {
    let object @ Value::Object(_) = reader.force(object) else { return None };
    if let Value::Integer(position) = reader.find_member(&object, field)? {
        position.try_into().ok()
    } else {
        None
    }
}
