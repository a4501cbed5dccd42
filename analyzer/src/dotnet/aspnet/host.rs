//! The start-up of a web application: the calls that turn on what the framework finds by itself.

use std::{cell::RefCell, sync::LazyLock};

use model::{Method, Slug};
use regex::Regex;

use super::{fast_endpoints::FastEndpoints, groups::Groups, modules, setup::Setup};
use crate::{
    code::Site,
    dotnet::{runtime::Runtime, syntax::has_modifier},
    eval::{Arguments, Invocation, Value},
    models::{Methods, Reader},
    pattern::regex,
};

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
    pub(in crate::dotnet) groups: Groups,
    fast_endpoints: FastEndpoints,
    root: RefCell<Option<Value>>,
    /// The branches of the pipeline that `Map` has started.
    branches: RefCell<Vec<Value>>,
    /// The router on which a library such as Carter was told to map the classes that it finds.
    module_router: RefCell<Option<Value>>,
}

impl WebHost {
    pub(in crate::dotnet) fn call(
        &self,
        runtime: &Runtime<'_>,
        reader: &mut Reader<'_>,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        let taken = self.fast_endpoints.call(runtime, reader, call);
        if let result @ Some(_) = taken.or_else(|| self.groups.call(reader, call)) {
            return result;
        }
        let receiver =
            call.receiver.as_ref().filter(|_| !matches!(call.callee, Value::Function(_)))?;
        let turned_on = Setup::of_call(runtime.program, reader, call);
        self.setup.borrow_mut().merge(turned_on);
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
            "Configure" if call.arguments.types.is_empty() && sets_up_pipeline(reader, call) => {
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
            let is_startup = |id: &_| program.solution.get(*id).name == "Startup";
            for id in program.solution.types(program.project).filter(is_startup) {
                let class = program.class(reader, id);
                self.run_startup(reader, &class, Site { file: id.file, line: 1 });
            }
        }
        reader.run_callbacks();
        let module_router = self.module_router.take();
        if let Some(router) = module_router {
            modules::map(runtime, reader, &router);
        }
        self.fast_endpoints.declare(runtime, reader);
        self.setup.borrow_mut().merge(Setup::of_text(program));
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
                Slug::UnreadWebsocket,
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
                reader.add_route(router, Methods::Any, &first, &Value::Unknown, call.site);
            }
            // `Map` also starts a branch of the pipeline, which its callback then sets up.
            "Map" if sets_up_pipeline(reader, call) => {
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
            "UseDispatcherEndpoints" => {
                let builder = reader.new_router("convey", false, call.site);
                reader.mount(router, &Value::Null, &builder);
                reader.call(&first, Arguments::of([builder]), call.site);
            }
            "MapControllers" => {
                self.setup.borrow_mut().group_prefix = self.groups.prefix_of(reader.tag(router)?);
            }
            "UseFastEndpoints" | "MapFastEndpoints" => {
                self.fast_endpoints.turn_on(reader, router, call);
            }
            name if modules::CALLS.contains(&name) => {
                self.module_router.replace(Some(router.clone()));
            }
            _ => return None,
        }
        Some(router.clone())
    }
}

/// Whether the last argument of a call is a lambda that sets up a pipeline, and not a handler of requests.
fn sets_up_pipeline(reader: &mut Reader<'_>, call: &Invocation<'_>) -> bool {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| regex(r"\.(?:Run\(|Use[A-Z(])"));
    let lambda = call.arguments.positional.last().and_then(|last| reader.code_of(last));
    lambda.is_some_and(|(code, file)| {
        let takes_builder = code.parameters.last().is_some_and(|last| {
            last.declared.as_ref().is_none_or(|declared| declared.name.ends_with("Builder"))
        });
        takes_builder
            && !has_modifier(&code.decorators, "async")
            && SIGN.is_match(reader.text_of(code, file))
    })
}
