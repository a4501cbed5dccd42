//! The page's data on the measures that go further than "reached once". `web/src/depth.d.ts`
//! describes it.

use model::{Coverage, Kind, Metric, Signature, TestIndex};
use serde_json::{Value, json};

use super::columns::Pool;
use crate::graph::position_of;

pub(super) fn of<'a>(coverage: &'a Coverage, test_lists: &Pool<'a, [TestIndex]>) -> Value {
    let position =
        |endpoint: &Signature| position_of(coverage, &endpoint.service, &endpoint.address);
    let measures = Metric::ALL.iter().filter_map(|metric| {
        let ratio = (metric.of)(coverage).filter(|ratio| ratio.total > 0);
        let (name, counts, unknown) = (metric.name, metric.counts, (metric.unknown)(coverage));
        let repeats_the_suite = Kind::parse(name).is_some() && ratio == Some(coverage.suite);
        (!repeats_the_suite && (ratio.is_some() || unknown > 0))
            .then(|| json!({ "name": name, "counts": counts, "ratio": ratio, "unknown": unknown }))
    });
    let operations = coverage.operations.iter().map(|result| {
        json!({
            "service": result.operation.service,
            "system": result.operation.system,
            "resource": result.operation.resource,
            "verb": result.operation.verb,
            "covered": result.covered,
            "referenceHits": result.reference_hits,
            "hits": result.traffic.hits,
            "errors": result.traffic.errors,
            "tests": test_lists.position(&result.traffic.tests),
        })
    });
    let versions = (coverage.services.iter().filter(|service| service.versions.len() > 1))
        .map(|service| json!({ "name": service.service.name, "versions": service.versions }));
    let pairs = (coverage.edges.iter().filter(|edge| edge.versions.len() > 1))
        .map(|edge| json!({ "from": edge.from, "to": edge.to, "pairs": edge.versions }));
    let unchecked = coverage.depth.unchecked_after_upgrade.iter().filter_map(position);
    let reference = coverage.reference.as_ref().map(|reference| {
        let gaps =
            reference.gaps.iter().filter_map(|gap| Some((position(&gap.endpoint)?, gap.hits)));
        json!({
            "bound": reference.bound,
            "reached": reference.reached,
            "traffic": reference.traffic,
            "gaps": gaps.collect::<Vec<_>>(),
            "runs": reference.runs,
        })
    });
    json!({
        "measures": measures.collect::<Value>(),
        "operations": operations.collect::<Value>(),
        "versions": versions.collect::<Value>(),
        "versionPairs": pairs.collect::<Value>(),
        "upgrade": coverage.depth.upgrade,
        "unchecked": unchecked.collect::<Value>(),
        "reference": reference,
    })
}
