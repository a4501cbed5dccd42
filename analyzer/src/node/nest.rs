//! NestJS applications.
//!
//! The bootstrap code runs like any other, and its calls fill an [`Application`]: the root module,
//! the global prefix, versioning and transports. The controllers that the root module leads to are
//! declared once that code is done.

mod http;
mod messages;
mod modules;

use std::cell::{Cell, RefCell};

use self::modules::Controller;
use super::{
    decorators::{classes_where, marks},
    values::{argument, field, library_name},
};
use crate::{
    code::Site,
    eval::{Invocation, Value},
    models::Reader,
};

#[derive(Default)]
pub(super) struct Nest {
    /// The applications that have been made and whose endpoints are not yet declared.
    pending: RefCell<Vec<Application>>,
    has_application: Cell<bool>,
}

#[derive(Clone)]
struct Application {
    /// The value that the code holds, which is also the router of its routes.
    router: Value,
    controllers: Vec<Controller>,
    serves_http: bool,
    is_started: bool,
    prefix: Value,
    /// The routes that go without the global prefix.
    excluded: Value,
    /// The options of `enableVersioning`, if it was called.
    versioning: Option<Value>,
    /// The options of each transport of messages.
    transports: Vec<Value>,
}

impl Nest {
    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        if let Some(kind) =
            library_name(reader, &call.callee).strip_prefix("@nestjs/core.NestFactory.")
        {
            return Some(self.create(reader, kind, call));
        }
        let receiver = call.receiver.as_ref()?;
        let position =
            self.pending.borrow().iter().position(|application| application.router == *receiver)?;
        let [first, second] = [0, 1].map(|position| argument(reader, &call.arguments, position));
        if matches!(call.name, "get" | "resolve") && !matches!(first, Value::Text(_)) {
            return Some(if reader.class(&first).is_some() {
                reader.instance_of(&first)
            } else {
                first
            });
        }
        let excluded = field(reader, &second, "exclude");
        let application = &mut self.pending.borrow_mut()[position];
        match call.name {
            "setGlobalPrefix" => (application.prefix, application.excluded) = (first, excluded),
            "enableVersioning" => application.versioning = Some(first),
            "connectMicroservice" => application.transports.push(first),
            "listen" | "listenAsync" | "init" => application.is_started = true,
            _ => return None,
        }
        Some(receiver.clone())
    }

    fn create(&self, reader: &mut Reader<'_>, kind: &str, call: &Invocation<'_>) -> Value {
        let [module, second] = [0, 1].map(|position| argument(reader, &call.arguments, position));
        let model = if library_name(reader, &second).contains("FastifyAdapter") {
            "fastify"
        } else {
            "nestjs"
        };
        // The modules are read now, since the code that follows asks for the settings that they load.
        let (mut controllers, is_whole) = modules::controllers(reader, &module, call.site);
        if !is_whole {
            let strays = strays(reader)
                .into_iter()
                .filter(|stray| controllers.iter().all(|own| own.class != stray.class));
            controllers.extend(strays.collect::<Vec<_>>());
        }
        let mut application =
            Application::new(reader.new_router(model, true, call.site), controllers);
        application.serves_http = kind == "create";
        application.transports.extend((kind == "createMicroservice").then_some(second));
        let router = application.router.clone();
        self.pending.borrow_mut().push(application);
        self.has_application.set(true);
        router
    }

    pub(super) fn declare_applications(&self, reader: &mut Reader<'_>) {
        // Code may make an application only to read its settings or to run a command.
        let mut applications = self.pending.take();
        if applications.iter().any(|application| application.is_started) {
            applications.retain(|application| application.is_started);
        }
        for application in applications {
            application.declare(reader);
        }
    }

    /// Declares all controllers of a project that a platform starts, with no `NestFactory` of its own.
    pub(super) fn declare_strays(&self, reader: &mut Reader<'_>) {
        if reader.host.uses("nestjs") && !self.has_application.get() {
            let router = reader.new_router("nestjs", true, Site::default());
            Application::new(router, strays(reader)).declare(reader);
        }
    }
}

impl Application {
    fn new(router: Value, controllers: Vec<Controller>) -> Self {
        let (prefix, excluded, transports) = (Value::Null, Value::Null, Vec::new());
        Self {
            router,
            controllers,
            serves_http: true,
            is_started: false,
            prefix,
            excluded,
            versioning: None,
            transports,
        }
    }

    fn declare(&self, reader: &mut Reader<'_>) {
        for controller in &self.controllers {
            if self.serves_http && controller.has_routes {
                http::declare(reader, self, controller);
            }
            if self.serves_http || !self.transports.is_empty() {
                messages::declare(reader, &self.transports, &controller.class);
            }
        }
    }
}

/// Every controller of the project, for when the modules do not tell which of them are served.
fn strays(reader: &mut Reader<'_>) -> Vec<Controller> {
    let mut classes =
        classes_where(reader, |text| text.contains("Controller(") && text.contains("@nestjs/"));
    classes.retain(|class| marks(reader, class).iter().any(|mark| mark.name == "Controller"));
    classes
        .into_iter()
        .map(|class| Controller { class, module_path: Vec::new(), has_routes: true })
        .collect()
}
