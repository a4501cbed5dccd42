//! The page's data for the views below the endpoint. `web/src/depth.d.ts` describes it.

use model::{Coverage, Metric, Signature};
use serde_json::{Value, json};

use super::data::{Positions, pack};

pub(super) fn of(coverage: &Coverage, positions: &Positions<'_>) -> Value {
    let position = |one: &Signature| positions.get(&one.sort_key()).copied();
    let measures = Metric::ALL.iter().filter_map(|metric| {
        let ratio = (metric.of)(coverage).filter(|ratio| ratio.total > 0);
        let (name, counts, unknown) = (metric.name, metric.counts, (metric.unknown)(coverage));
        (ratio.is_some() || unknown > 0)
            .then(|| json!({ "name": name, "counts": counts, "ratio": ratio, "unknown": unknown }))
    });
    let operations = coverage.operations.iter().map(|one| {
        json!({
            "service": one.operation.service,
            "system": one.operation.system,
            "resource": one.operation.resource,
            "verb": one.operation.verb,
            "covered": one.covered,
            "wanted": one.is_wanted(),
            "referenceHits": one.reference_hits,
            "hits": one.traffic.hits,
            "errors": one.traffic.errors,
            "tests": pack(&one.traffic.tests),
        })
    });
    let versions = coverage.services.iter().filter(|one| one.versions.len() > 1);
    let versions =
        versions.map(|one| json!({ "name": one.service.name, "versions": one.versions }));
    let pairs = coverage.edges.iter().filter(|edge| edge.versions.len() > 1);
    let pairs =
        pairs.map(|edge| json!({ "from": edge.from, "to": edge.to, "pairs": edge.versions }));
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
        "measures": measures.collect::<Vec<_>>(),
        "operations": operations.collect::<Vec<_>>(),
        "versions": versions.collect::<Vec<_>>(),
        "versionPairs": pairs.collect::<Vec<_>>(),
        "upgrade": coverage.depth.upgrade,
        "unchecked": unchecked.collect::<Vec<_>>(),
        "reference": reference,
    })
}
