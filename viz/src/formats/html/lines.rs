//! Line coverage for the page's script, without the sets of lines that ran.

use model::{Coverage, ServiceLines};
use serde_json::{Value, json};

use crate::graph::position_of;

pub(super) fn of(coverage: &Coverage) -> Option<Value> {
    let lines = coverage.lines.as_ref()?;
    let tests = lines.tests.iter().map(|test| json!({ "id": test.id, "lines": test.lines }));
    let endpoints = lines.services.iter().flat_map(|service| endpoints(coverage, service));
    Some(json!({
        "ratio": lines.ratio,
        "reset": lines.reset,
        "services": lines.services.iter().map(service).collect::<Value>(),
        "endpoints": endpoints.collect::<Value>(),
        "tests": tests.collect::<Value>(),
    }))
}

fn service(service: &ServiceLines) -> Value {
    json!({
        "name": service.name,
        "ratio": service.ratio,
        "extent": service.extent,
        "before": service.before,
        "gained": service.gained,
        "dependencies": service.dependencies,
    })
}

fn endpoints(coverage: &Coverage, service: &ServiceLines) -> impl Iterator<Item = Value> {
    let known = service.endpoints.iter().filter(|_| service.extent != model::Extent::Unknown);
    known.filter_map(|endpoint| {
        let mut code = endpoint.handler.code.clone();
        endpoint.callees.iter().for_each(|callees| code.unite(&callees.code));
        Some(json!({
            "endpoint": position_of(coverage, &service.name, &endpoint.address)?,
            "handler": endpoint.handler.ratio,
            "callees": endpoint.callees.as_ref().map(|callees| callees.ratio),
            "missed": code.without(&service.ran),
        }))
    })
}
