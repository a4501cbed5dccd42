//! The start-up of a web application: the calls that turn on what the framework finds by itself.

use std::cell::RefCell;

use model::Method;

use super::{
    controllers::has_controllers,
    conventions::{ConventionalRoute, Conventions},
    fast_endpoints::FastEndpoints,
    versions::GroupVersions,
};
use crate::{
    code::Site,
    dotnet::{
        runtime::{Program, Runtime},
        syntax::has_modifier,
    },
    eval::{Arguments, Invocation, Value},
    models::{Methods, Reader},
};

/// The calls after which the routes of attributes are served. A conventional route does that too.
const MAP_CONTROLLERS: [&str; 4] =
    ["MapControllers", "UseMvc", "UseConfiguredEndpoints", "MapRazorPages"];
/// What `MapIdentityApi` serves.
const IDENTITY_API: [(Method, &str); 10] = [
    (Method::Post, "register"),
    (Method::Post, "login"),
    (Method::Post, "refresh"),
    (Method::Get, "confirmEmail"),
    (Method::Post, "resendConfirmationEmail"),
    (Method::Post, "forgotPassword"),
    (Method::Post, "resetPassword"),
    (Method::Post, "manage/2fa"),
    (Method::Get, "manage/info"),
    (Method::Post, "manage/info"),
];

#[derive(Default)]
pub(in crate::dotnet) struct WebHost {
    pub(super) setup: RefCell<Setup>,
    pub(in crate::dotnet) versions: GroupVersions,
    fast_endpoints: FastEndpoints,
    root: RefCell<Option<Value>>,
    /// The branches of the pipeline that `Map` has started.
    branches: RefCell<Vec<Value>>,
    /// The router on which a library such as Carter was told to map the classes that it finds.
    module_router: RefCell<Option<Value>>,
}

/// What a program has turned on.
#[derive(Default)]
pub(super) struct Setup {
    pub(super) maps_controllers: bool,
    pub(super) maps_pages: bool,
    pub(super) maps_components: bool,
    pub(super) conventions: Conventions,
    /// Further routes to pages, each after the name of its page.
    pub(super) page_routes: Vec<(String, String)>,
    pub(super) builtin_paths: Vec<String>,
    pub(super) base_path: String,
}

impl WebHost {
    pub(in crate::dotnet) fn call(
        &self,
        runtime: &Runtime<'_>,
        reader: &mut Reader<'_>,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        if let Some(result) = self
            .fast_endpoints
            .call(runtime, reader, call)
            .or_else(|| self.versions.call(reader, call))
        {
            return Some(result);
        }
        let receiver =
            call.receiver.as_ref().filter(|_| !matches!(call.callee, Value::Function(_)))?;
        self.note(runtime, reader, call);
        if let Some(symbol) = reader.symbol(receiver) {
            let is_builder =
                symbol.name.starts_with("WebApplication") && !symbol.name.contains(".Services");
            if is_builder && matches!(call.name, "Build" | "Create") {
                return Some(self.root(reader, call.site));
            }
        }
        match call.name {
            "UseStartup" => {
                let class =
                    call.arguments.types.first().filter(|class| reader.class(class).is_some())?;
                self.run_startup(reader, class, call.site);
            }
            "Configure"
                if call.arguments.types.is_empty()
                    && text_of_callback(reader, call)
                        .is_some_and(|text| text.contains("app") && text.contains(".Use")) =>
            {
                let (callback, root) =
                    (call.arguments.positional.first()?, self.root(reader, call.site));
                let count = reader.code_of(callback)?.0.parameters.len();
                let before = std::iter::repeat_n(Value::Unknown, count.saturating_sub(1));
                reader.call(callback, Arguments::of(before.chain([root])), call.site);
            }
            _ => return self.call_on_router(reader, receiver, call),
        }
        Some(receiver.clone())
    }

    /// Runs the parts of a start-up that libraries would call.
    pub(in crate::dotnet) fn complete_start(&self, runtime: &Runtime<'_>, reader: &mut Reader<'_>) {
        let program = runtime.program;
        if !self.is_started() {
            for id in program
                .solution
                .types(program.project)
                .filter(|id| program.solution.get(*id).name == "Startup")
            {
                let class = program.class(reader, id);
                self.run_startup(reader, &class, Site { file: id.file, line: 1 });
            }
        }
        reader.run_callbacks();
        let module_router = self.module_router.take();
        if let Some(router) = module_router {
            map_modules(runtime, reader, &router);
        }
        self.fast_endpoints.declare(runtime, reader);
        self.note_unreached_calls(program);
    }

    /// Whether the program was seen to make an application that serves requests.
    pub(in crate::dotnet) fn is_started(&self) -> bool {
        self.root.borrow().is_some()
    }

    fn root(&self, reader: &mut Reader<'_>, site: Site) -> Value {
        self.root
            .borrow_mut()
            .get_or_insert_with(|| reader.new_router("aspnet", true, site))
            .clone()
    }

    fn run_startup(&self, reader: &mut Reader<'_>, class: &Value, site: Site) {
        let (startup, root) = (reader.instance_of(class), self.root(reader, site));
        reader.call_method(&startup, "ConfigureServices", Arguments::partial([]), site);
        let configure = reader.member(&startup, "Configure");
        let Some((code, _)) = reader.code_of(&configure) else { return };
        let arguments = code.parameters.iter().map(|parameter| {
            let is_application = parameter.declared.as_ref().is_some_and(|declared| {
                declared.name.contains("Application") && !declared.name.contains("Lifetime")
            });
            if is_application { root.clone() } else { Value::Unknown }
        });
        reader.call(&configure, Arguments::of(arguments), site);
    }

    /// Takes note of a call that turns something on, whatever it is made on.
    fn note(&self, runtime: &Runtime<'_>, reader: &mut Reader<'_>, call: &Invocation<'_>) {
        // Code that no entry point reaches may be another program's.
        if reader.host.is_sweeping
            && runtime.program.solution.home(call.site.file) != runtime.program.project
        {
            return;
        }
        let mut text = |position, name| reader.known_text(call.arguments.get(position, name)?);
        let with_slash = |path: String| format!("/{}", path.trim_matches('/'));
        match call.name {
            "MapHealthChecks"
            | "UseHealthChecks"
            | "MapPrometheusScrapingEndpoint"
            | "MapMetrics" => {
                let path = text(0, "pattern").map(with_slash);
                self.setup.borrow_mut().builtin_paths.extend(path);
            }
            "UsePathBase" => {
                let path = text(0, "pathBase").map(with_slash).filter(|path| path != "/");
                self.setup.borrow_mut().base_path = path.unwrap_or_default();
            }
            "AddPageRoute" => {
                let route = text(0, "pageName").zip(text(1, "route"));
                self.setup.borrow_mut().page_routes.extend(route);
            }
            "Add" | "Insert" => {
                let convention = Conventions::added(runtime.program, reader, call);
                self.setup.borrow_mut().conventions.merge(convention);
            }
            name => {
                let route = ConventionalRoute::of(reader, call);
                let mut setup = self.setup.borrow_mut();
                setup.maps_controllers |= MAP_CONTROLLERS.contains(&name) || route.is_some();
                setup.maps_pages |= matches!(
                    name,
                    "MapRazorPages"
                        | "UseMvc"
                        | "UseMvcWithDefaultRoute"
                        | "UseConfiguredEndpoints"
                );
                setup.maps_components |= name == "MapRazorComponents";
                setup.conventions.routes.extend(route);
            }
        }
    }

    /// A start-up is often run by a library, or in ways that evaluation does not follow. So a web
    /// project serves the controllers of its own, and a call that its own text shows counts as made.
    fn note_unreached_calls(&self, program: Program<'_>) {
        let mut texts =
            program.solution.files(program.project).iter().map(|file| program.text(*file));
        let is_shown = |text: &str| {
            ["MapControllers(", "UseConfiguredEndpoints(", "AddControllers"]
                .iter()
                .any(|call| text.contains(call))
        };
        let mut setup = self.setup.borrow_mut();
        setup.maps_controllers = setup.maps_controllers
            || !program.solution.has_entry_point(program.project)
            || texts.any(is_shown)
            || (program.build().is_web() && has_controllers(program));
    }

    fn call_on_router(
        &self,
        reader: &mut Reader<'_>,
        router: &Value,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        let first = call.arguments.get(0, "pattern").cloned().unwrap_or(Value::Null);
        if call.name == "MapHub" {
            let mut item = reader.item(
                call.site,
                "unread-websocket",
                "a SignalR hub is not measured; to accept that, exclude its file",
            );
            item.path = reader.known_text(&first);
            reader.host.inventory.unresolved.push(item);
        }
        reader.tag(router)?;
        match call.name {
            "MapIdentityApi" => {
                for (method, path) in IDENTITY_API {
                    reader.add_route(
                        router,
                        Methods::Only(vec![method]),
                        &path.into(),
                        &Value::Unknown,
                        call.site,
                    );
                }
            }
            "MapForwarder" => {
                _ = reader.add_route(router, Methods::Any, &first, &Value::Unknown, call.site)
            }
            // `Map` also starts a branch of the pipeline, which its callback then sets up.
            "Map"
                if text_of_callback(reader, call)
                    .is_some_and(|text| text.contains(".Run(") || text.contains(".Use")) =>
            {
                let branch = reader.add_group(router, &first, call.site);
                self.branches.borrow_mut().push(branch.clone());
                reader.call(
                    call.arguments.positional.last()?,
                    Arguments::partial([branch]),
                    call.site,
                );
            }
            "Run"
                if reader.function(&first).is_some() && self.branches.borrow().contains(router) =>
            {
                reader.add_route(router, Methods::Any, &"{**path}".into(), &first, call.site);
            }
            "UseFastEndpoints" | "MapFastEndpoints" => {
                self.fast_endpoints.turn_on(reader, router, call)
            }
            "MapCarter"
            | "MapEndpoints"
            | "MapModules"
            | "MapEndpointModules"
            | "UseEndpointDefinitions" => {
                self.module_router.replace(Some(router.clone()));
            }
            _ => return None,
        }
        Some(router.clone())
    }
}

/// Calls the method that takes a router on each class that implements a library's interface.
fn map_modules(runtime: &Runtime<'_>, reader: &mut Reader<'_>, router: &Value) {
    let program = runtime.program;
    let takes_router = |id: &_| {
        program.lineage_has(*id, "IEndpointRouteBuilder")
            || program.lineage_has(*id, "WebApplication ")
    };
    for id in program
        .derived_classes()
        .filter(takes_router)
        .filter(|id| !program.solution.library_bases(*id).is_empty())
    {
        let class = program.class(reader, id);
        let site =
            Site { file: id.file, line: reader.class(&class).map_or(1, |class| class.code.line) };
        let (module, base_path) = runtime
            .with_base_route(reader, |reader| reader.call(&class, Arguments::partial([]), site));
        let group = reader.add_group(router, &base_path.unwrap_or(Value::Null), site);
        let methods = program
            .solution
            .lineage(id)
            .iter()
            .filter_map(|id| program.solution.class(*id))
            .flat_map(|class| &class.methods);
        let mut mapping = methods.filter(|method| {
            let declared =
                method.parameters.first().and_then(|parameter| parameter.declared.as_ref());
            declared.is_some_and(|declared| {
                matches!(declared.simple_name(), "IEndpointRouteBuilder" | "WebApplication")
            }) && has_modifier(&method.decorators, "public")
        });
        if let Some(method) = mapping.next() {
            reader.call_method(&module, &method.name, Arguments::partial([group]), site);
        }
    }
}

/// The source of the lambda that is a call's last argument, unless that is a handler of requests.
fn text_of_callback<'a>(reader: &mut Reader<'a>, call: &Invocation<'_>) -> Option<&'a str> {
    let (code, file) = reader.code_of(call.arguments.positional.last()?)?;
    (!has_modifier(&code.decorators, "async")).then(|| reader.text_of(code, file))
}
