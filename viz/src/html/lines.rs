//! Line coverage for the page's script, without the sets of lines.

use model::{Lines, ServiceLines};
use serde_json::{Value, json};

pub(super) fn of(lines: &Lines) -> Value {
    let tests = lines.tests.iter().map(|test| json!({ "id": test.id, "lines": test.lines }));
    json!({
        "ratio": lines.ratio,
        "reset": lines.reset,
        "services": lines.services.iter().map(service).collect::<Value>(),
        "tests": tests.collect::<Value>(),
    })
}

fn service(service: &ServiceLines) -> Value {
    let endpoints = service.endpoints.iter().map(|one| {
        let mut code = one.handler.code.clone();
        one.callees.iter().for_each(|callees| code.unite(&callees.code));
        json!({
            "method": one.address.method(),
            "path": one.address.path(),
            "handler": one.handler.ratio,
            "callees": one.callees.as_ref().map(|callees| callees.ratio),
            "missed": code.without(&service.ran),
        })
    });
    json!({
        "name": service.name,
        "ratio": service.ratio,
        "extent": service.extent,
        "before": service.before,
        "gained": service.gained,
        "dependencies": service.dependencies,
        "endpoints": endpoints.collect::<Value>(),
    })
}
