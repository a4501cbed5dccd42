//! What the evaluator must know of Go and its libraries beyond their model files.

mod graphql;
mod injection;
mod named_types;
mod routers;
mod rpc;
mod settings;
mod zeros;

use std::sync::OnceLock;

use self::{injection::Container, named_types::NamedTypes, settings::Settings, zeros::Zeros};
use super::{live_code::DeadCode, packages::Packages};
use crate::{
    code::Site,
    eval::{Arguments, Invocation, Value},
    models::{Hook, Reader},
    workspace::Workspace,
};

pub(super) struct GoHook<'w> {
    workspace: &'w Workspace,
    packages: &'w Packages<'w>,
    zeros: Zeros,
    named_types: NamedTypes,
    settings: Settings<'w>,
    container: Container,
    dead_code: &'w OnceLock<DeadCode>,
}

/// A call of something in a library.
struct LibraryCall<'c> {
    /// The import path and the members that lead to the callee: `go.uber.org/fx.Provide`.
    path: &'c str,
    name: &'c str,
    arguments: &'c [Value],
    site: Site,
}

impl LibraryCall<'_> {
    /// Whether the callee's name says that it fills the structs that it is given.
    fn loads(&self) -> bool {
        let starts = ["Unmarshal", "Decode", "Parse", "Process", "Load", "Read", "Scan", "ValueOf"];
        starts.iter().any(|start| self.name.trim_start_matches("Must").starts_with(start))
    }
}

impl<'w> GoHook<'w> {
    pub(super) fn new(
        workspace: &'w Workspace,
        packages: &'w Packages<'w>,
        dead_code: &'w OnceLock<DeadCode>,
    ) -> Self {
        Self {
            workspace,
            packages,
            zeros: Zeros::default(),
            named_types: NamedTypes::default(),
            settings: Settings::new(workspace),
            container: Container::default(),
            dead_code,
        }
    }

    fn library_call(&self, reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
        note_service_name(reader, call);
        Zeros::forget_handed_over(reader, call.arguments, call.loads());
        if let ("sync.Once.Do", [function]) = (call.path, call.arguments) {
            return Some(reader.call(function, Arguments::default(), call.site));
        }
        (self.settings.call(reader, call))
            .or_else(|| self.container.call(reader, call))
            .or_else(|| routers::library_call(reader, call))
    }
}

impl Hook for GoHook<'_> {
    fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        let arguments = &call.arguments.positional[..];
        if let Some(converted) = self.named_types.call(reader, call) {
            return Some(converted);
        }
        match (call.name, &call.receiver) {
            (name, None) if name.starts_with('<') => return self.zeros.call(reader, call),
            // A constant of a named string type has lost its type, and with it this usual method.
            ("String", Some(text @ Value::Text(_))) => return Some(text.clone()),
            ("NewExecutableSchema", _) => {
                graphql::declare_fields(reader, self.workspace, self.packages, call);
                return Some(Value::Unknown);
            }
            _ => {}
        }
        let result = rpc::call(reader, self.packages, call).or_else(|| routers::call(reader, call));
        result.or_else(|| {
            let path = reader.symbol(&call.callee)?.name.clone();
            self.library_call(
                reader,
                &LibraryCall { path: &path, name: call.name, arguments, site: call.site },
            )
        })
    }

    fn member(&self, reader: &mut Reader<'_>, owner: &Value, name: &str) -> Option<Value> {
        if name == "DefaultServeMux" {
            return reader.package_router("net-http");
        }
        self.named_types
            .method(reader, owner, name)
            .or_else(|| settings::url_path(reader, owner, name))
            .or_else(|| reader.base_path(owner, name))
    }

    fn start(&self, reader: &mut Reader<'_>) {
        self.container.run(reader);
    }

    fn finish(&self, reader: &mut Reader<'_>) {
        routers::list_unread_frameworks(reader, self.packages);
    }

    fn is_dead(&self, reader: &Reader<'_>, Site { file, line }: Site) -> bool {
        let find = || DeadCode::of(reader.host.project, self.packages, reader.sources);
        self.dead_code.get_or_init(find).holds(file, line, reader.sources)
    }
}

/// Takes the service's name from the attribute that the code gives to OpenTelemetry's resource.
fn note_service_name(reader: &mut Reader<'_>, call: &LibraryCall<'_>) {
    if !call.path.starts_with("go.opentelemetry.io/otel/") {
        return;
    }
    let name = match (call.name, call.arguments) {
        ("ServiceName", [name]) => name,
        ("String", [name]) if call.path.ends_with(".ServiceNameKey.String") => name,
        ("String", [key, name]) if reader.known_text(key).as_deref() == Some("service.name") => {
            name
        }
        _ => return,
    };
    if let Some(name) = reader.known_text(name).filter(|name| !name.is_empty()) {
        reader.host.service_name.get_or_insert(name);
    }
}
