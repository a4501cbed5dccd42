//! What an application's configuration and build say about it as a service.

use model::{Bias, Inventory, Service, Slug, Warning};

use super::{
    applications::Application,
    dispatch, login, sampling,
    setup::Setup,
    stack::{SERVLET_STACK, has_reactive_stack, uses},
};
use crate::jvm::{
    build::{Config, Module, ModuleId, Project, name_of},
    jax_rs::settings::is_quarkus,
    micronaut,
};

/// Where the generations of Spring Cloud Gateway keep their routes.
pub(super) const GATEWAY_KEYS: [&str; 4] = [
    "spring.cloud.gateway",
    "spring.cloud.gateway.mvc",
    "spring.cloud.gateway.server.webflux",
    "spring.cloud.gateway.server.webmvc",
];
const GATEWAY_ARTIFACTS: [&str; 2] =
    ["spring-cloud-starter-gateway", "spring-cloud-gateway-server"];
const REACTIVE_BASE_PATH: &str = "spring.webflux.base-path";

pub(super) fn service(
    setup: &Setup<'_>,
    application: &Application<'_>,
    inventory: &mut Inventory,
) -> Service {
    let (project, config) = (setup.index.project, setup.config);
    let module = &project.modules[application.module];
    let name = name(project, module, config, &mut inventory.notices);
    let mut base_path = String::new();
    for keys in base_path_keys(project, application.module, config) {
        match keys.iter().find_map(|key| Some((key, config.get_profiled(key)?))) {
            Some((_, Ok(path))) => base_path += &prefix(&path),
            Some((key, Err(error))) => inventory.warnings.push(Warning::new(
                Slug::UnresolvedBasePath,
                format!("`{key}` of {name} is unknown: {error}"),
                format!("give the property a default, or write under [services.{name:?}]: base_path = \"/…\""),
            ).with_bias(Bias::Low)),
            None => {}
        }
    }
    if base_path.is_empty() {
        base_path = prefix(module.servlets.mvc.as_deref().unwrap_or_default());
    }
    let actuator = config
        .get("management.endpoints.web.base-path")
        .or_else(|| config.get("management.context-path"));
    let mut service = Service::named(name);
    service.base_path = base_path;
    if is_micronaut(module, config) {
        service.http.trailing_slash = model::TrailingSlash::Ignored;
    }
    service.port = config
        .get("server.port")
        .or_else(|| config.get("micronaut.server.port"))
        .and_then(|port| port.ok()?.parse().ok());
    service.folder.clone_from(&module.folder);
    service.gateway = application.enables_zuul || is_gateway(module, config);
    service.actuator_path =
        actuator.and_then(Result::ok).map(|path| prefix(&path)).filter(|path| path != "/actuator");
    let is_reactive = is_reactive(project, application.module, config);
    service.login_paths = login::paths(setup);
    service.method_parameter = dispatch::method_parameter(setup, is_reactive);
    service.api_versioning = dispatch::api_versioning(setup, is_reactive);
    service.sampling = sampling::describe(setup, &service.name);
    service
}

fn name(project: &Project, module: &Module, config: &Config, notices: &mut Vec<Warning>) -> String {
    let folder = name_of(&module.path);
    let deployed = project.environment(module, None).service_name();
    match config
        .get("spring.application.name")
        .or_else(|| config.get_profiled("quarkus.application.name"))
        .or_else(|| config.get("micronaut.application.name"))
    {
        Some(Ok(name)) if !name.trim().is_empty() => return name.trim().to_owned(),
        Some(Err(error)) if deployed.is_none() => notices.push(Warning::new(
            Slug::UnresolvedServiceName,
            format!(
                "{} is named after its folder, since in its spring.application.name {error}",
                module.label()
            ),
            format!(
                "if traces name it otherwise, write under [services.{folder:?}]: aliases = [\"…\"]"
            ),
        )),
        _ => {}
    }
    deployed.unwrap_or(folder).to_owned()
}

/// For each part of the base path, the keys that may hold it.
fn base_path_keys(
    project: &Project,
    module: ModuleId,
    config: &Config,
) -> Vec<&'static [&'static str]> {
    const CONTEXT: [&str; 2] = ["server.servlet.context-path", "server.context-path"];
    const SERVLET: [&str; 3] =
        ["spring.mvc.servlet.path", "server.servlet.path", "server.servlet-path"];
    match project.modules[module].build.boot {
        _ if is_quarkus(&project.modules[module]) => vec![&["quarkus.http.root-path"]],
        _ if is_micronaut(&project.modules[module], config) => {
            vec![&["micronaut.server.context-path"]]
        }
        _ if is_reactive(project, module, config) => vec![&[REACTIVE_BASE_PATH]],
        // Later versions ignore the keys of Spring Boot 1.
        Some((2.., _)) => vec![&CONTEXT[..1], &SERVLET[..2]],
        _ => vec![&CONTEXT, &SERVLET],
    }
}

fn is_micronaut(module: &Module, config: &Config) -> bool {
    micronaut::is_used_by(module) || config.has_under("micronaut.")
}

/// What precedes the paths of servlets, which is nothing. It is an error where the service's base
/// path includes that of Spring's own servlet, since the others then lie outside it.
pub(super) fn servlet_base(module: &Module, config: &Config) -> Result<String, String> {
    let configured = config.get("spring.mvc.servlet.path").and_then(Result::ok);
    match prefix(configured.as_deref().or(module.servlets.mvc.as_deref()).unwrap_or_default()) {
        path if path.is_empty() => Ok(path),
        path => Err(format!("it lies outside {path}, under which the controllers are served")),
    }
}

pub(super) fn is_reactive(project: &Project, module: ModuleId, config: &Config) -> bool {
    if config.get("spring.main.web-application-type").is_some() {
        return config.is("spring.main.web-application-type", "reactive");
    }
    // With neither stack in sight, the keys that are set tell.
    has_reactive_stack(project, module)
        || (config.get(REACTIVE_BASE_PATH).is_some() && !uses(project, module, &SERVLET_STACK))
}

fn is_gateway(module: &Module, config: &Config) -> bool {
    let has_starter = module
        .artifacts()
        .any(|name| GATEWAY_ARTIFACTS.iter().any(|known| name.starts_with(known)));
    let has_routes = GATEWAY_KEYS.iter().any(|key| {
        config.has_under(&format!("{key}.routes"))
            || config.is(&format!("{key}.discovery.locator.enabled"), "true")
    });
    let is_off = GATEWAY_KEYS.iter().any(|key| config.is(&format!("{key}.enabled"), "false"));
    config.has_under("zuul.routes") || ((has_starter || has_routes) && !is_off)
}

/// A path with one leading slash and no trailing one; the root is empty.
fn prefix(path: &str) -> String {
    let bare = path.trim().trim_end_matches("/*").trim_matches('/');
    if bare.is_empty() { String::new() } else { format!("/{bare}") }
}
