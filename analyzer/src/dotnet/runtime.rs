//! What the evaluator lacks to run C#: method lookup, LINQ, reflection and configuration.

mod methods;
mod program;
mod queries;
mod reflection;
mod settings;

use std::cell::RefCell;

pub(super) use self::program::{Program, simple_name};
use self::{methods::Methods, queries::Queries, reflection::Reflection, settings::Settings};
use super::syntax::DAMAGED;
use crate::{
    eval::{Arguments, Invocation, Value},
    models::Reader,
};

pub(super) struct Runtime<'s> {
    pub(super) program: Program<'s>,
    methods: Methods,
    queries: Queries,
    reflection: Reflection,
    settings: Settings,
    /// The arguments of the last call of a library's constructor that takes a route.
    route_arguments: RefCell<Option<Arguments>>,
}

impl<'s> Runtime<'s> {
    pub(super) fn new(program: Program<'s>) -> Self {
        Self {
            program,
            methods: Methods::default(),
            queries: Queries::default(),
            reflection: Reflection::default(),
            settings: Settings::read(program),
            route_arguments: RefCell::default(),
        }
    }

    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        if let Some(symbol) = reader.symbol(&call.callee) {
            let takes_route = symbol.name.ends_with("Attribute")
                && (symbol.name.contains("Route") || symbol.name.contains("Http"));
            if takes_route || symbol.name.ends_with("CarterModule") {
                self.route_arguments.replace(Some(call.arguments.clone()));
            }
        }
        (self.methods.call(self.program, reader, call))
            .or_else(|| self.reflection.call(self.program, reader, call))
            .or_else(|| self.queries.call(reader, call))
            .or_else(|| self.settings.call(reader, call))
            .or_else(|| library_call(reader, call))
    }

    pub(super) fn member(
        &self,
        reader: &mut Reader<'_>,
        owner: &Value,
        name: &str,
    ) -> Option<Value> {
        if let Some(value) = self.settings.member(reader, owner, name) {
            return Some(value);
        }
        let project = self.program.build();
        match (owner, name) {
            (Value::Library(_) | Value::Method(..) | Value::Unknown, "ApplicationName") => {
                Some(project.assembly_name.as_ref().unwrap_or(&project.name).as_str().into())
            }
            // `IOptions<T>` is lowered to `T`.
            (Value::Object(_), "Value" | "CurrentValue") if reader.class_of(owner).is_some() => {
                reader.find_member(owner, name).or(Some(owner.clone()))
            }
            (Value::List(group), "Key") => self.queries.key_of(*group),
            (Value::Text(text), "Length") => {
                Some(Value::Integer(text.known()?.len().try_into().ok()?))
            }
            (Value::Library(_), _) => {
                let symbol = reader.symbol(owner).filter(|symbol| symbol.arguments.is_none())?;
                if name == "Empty" && symbol.name.eq_ignore_ascii_case("string") {
                    return Some("".into());
                }
                // A namespace looks like a library, until a name in it is one of the project's types.
                let id =
                    self.program.solution.in_namespace(self.program.project, &symbol.name, name)?;
                Some(self.program.class(reader, id))
            }
            _ => None,
        }
    }

    /// Makes an object with `construct`, and gives the route that it passed to its library's base
    /// class, as an attribute that derives from `RouteAttribute` does.
    pub(super) fn with_base_route(
        &self,
        reader: &mut Reader<'_>,
        construct: impl FnOnce(&mut Reader<'_>) -> Value,
    ) -> (Value, Option<Value>) {
        self.route_arguments.take();
        let made = construct(reader);
        (
            made,
            self.route_arguments.take().and_then(|arguments| arguments.get(0, "template").cloned()),
        )
    }
}

/// The methods of libraries that the standard model cannot describe.
fn library_call(reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
    let first = call.arguments.get(0, "serviceName")?;
    match call.name {
        "IsNullOrEmpty" | "IsNullOrWhiteSpace" => Some(match reader.truth(first) {
            Value::Bool(is_set) => Value::Bool(!is_set),
            Value::Likely(is_set) => Value::Likely(!is_set),
            _ => Value::Unknown,
        }),
        "Substring" => {
            let text = reader.known_text(call.receiver.as_ref()?)?;
            let mut numbers = call
                .arguments
                .positional
                .iter()
                .map(|number| reader.known_text(number)?.parse::<usize>().ok());
            let rest = text.get(numbers.next()??..)?;
            Some(rest.get(..numbers.next().unwrap_or(Some(rest.len()))?)?.into())
        }
        // OpenTelemetry's resource builder.
        "AddService" if !matches!(call.callee, Value::Function(_)) => {
            reader.host.service_name =
                Some(reader.known_text(first).filter(|name| !name.is_empty())?);
            call.receiver.clone()
        }
        DAMAGED if reader.known_text(first)?.contains("Map") => {
            let reason = "this code cannot be parsed, and it seems to declare routes; fix it, or list them in an inventory file";
            reader.unresolved(call.site, reason);
            Some(Value::Unknown)
        }
        _ => None,
    }
}
