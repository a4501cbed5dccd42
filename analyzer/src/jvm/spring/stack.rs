//! Which of Spring's web stacks a module runs on.

use crate::jvm::build::{ModuleId, Project};

/// How the names of each stack's artifacts end.
pub(super) const SERVLET_STACK: [&str; 3] = ["starter-web", "webmvc", "gateway-mvc"];
const REACTIVE_STACK: [&str; 3] = ["starter-webflux", "starter-gateway", "gateway-server-webflux"];

/// With both stacks on the classpath, Spring Boot starts the servlet one.
pub(super) fn has_reactive_stack(project: &Project, module: ModuleId) -> bool {
    uses(project, module, &REACTIVE_STACK) && !uses(project, module, &SERVLET_STACK)
}

pub(super) fn uses(project: &Project, module: ModuleId, endings: &[&str]) -> bool {
    let classpath = project.modules[module].classpath.iter();
    let mut artifacts = classpath.flat_map(|id| project.modules[*id].artifacts());
    artifacts.any(|name| endings.iter().any(|ending| name.ends_with(ending)))
}
