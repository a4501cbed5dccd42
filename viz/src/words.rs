//! Wording that the formats for people share.

use std::collections::BTreeMap;

use model::{
    Attribution, Bias, Gateway, Inventory, Ratio, ServiceCoverage, TestCoverage, TestStatus,
    Tracing,
};
pub(crate) use model::{counted, grouped, inert};

/// Users' text as the content or a quoted attribute of XML or HTML.
pub(crate) fn xml(text: &str) -> String {
    let text = inert(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;")
}

/// What a warning of this bias says of a figure.
pub(crate) fn direction(bias: Bias) -> &'static str {
    match bias {
        Bias::High => "may be too high",
        Bias::Low => "may be too low",
        Bias::Either => "may be too high or too low",
    }
}

/// The percentage, or a dash for 0 of 0.
pub(crate) fn percent(ratio: Ratio) -> String {
    ratio.percent().map_or_else(|| "-".to_owned(), |percent| percent.to_string())
}

/// What a reader must know to understand a service's figure.
pub(crate) fn service_notes(service: &ServiceCoverage) -> Vec<&'static str> {
    let tracing = match service.tracing {
        Tracing::NoTracesSeen => Some("no traces seen"),
        Tracing::NotCalled => Some("no test called it"),
        Tracing::Inferred => Some("inferred from callers"),
        Tracing::NotDeployed => Some("not deployed"),
        Tracing::Traced => None,
    };
    let role = if service.service.gateway {
        Some("gateway")
    } else {
        let empty = service.ratio.total == 0 && service.tracing != Tracing::NotDeployed;
        empty.then_some("no endpoints")
    };
    role.into_iter().chain(tracing).collect()
}

/// Whether its counts are a measurement. Zero is none where nothing could be tied to the test.
pub(crate) fn has_figure(test: &TestCoverage) -> bool {
    test.ratio.covered > 0
        || (test.attribution != Attribution::None && test.status != TestStatus::Skipped)
}

/// What a reader must know to understand a test's figure.
pub(crate) fn test_notes(test: &TestCoverage) -> Vec<String> {
    let mut notes = Vec::new();
    if test.ambiguous > 0 {
        let bound = Ratio { covered: test.ratio.covered + test.ambiguous, ..test.ratio };
        notes.push(format!("up to {bound} ({}) with ambiguous hits", percent(bound)));
    }
    match test.attribution {
        Attribution::InferredWindow => notes.push("inferred window".to_owned()),
        Attribution::None if test.status != TestStatus::Skipped => {
            notes.push("no time and no tag".to_owned());
        }
        _ => {}
    }
    notes
}

/// For each pair of services, the calls and routes from one to the other: `2 calls, 1 route`.
pub(crate) fn declared_edges(inventory: &Inventory) -> BTreeMap<(String, String), String> {
    let mut counts = BTreeMap::<_, [usize; 2]>::new();
    for call in &inventory.calls {
        let to = call.via.as_ref().unwrap_or(&call.to);
        counts.entry((call.from.clone(), to.clone())).or_default()[0] += 1;
    }
    let mut serving: Vec<_> = inventory.endpoints.iter().map(|one| one.service.as_str()).collect();
    serving.dedup();
    for service in &inventory.services {
        for to in Gateway::new(service, &serving).targets() {
            counts.entry((service.name.clone(), to.to_owned())).or_default()[1] += 1;
        }
    }
    let label = |counts: [usize; 2]| {
        let each = counts.into_iter().zip(["call", "route"]).filter(|(count, _)| *count > 0);
        each.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(", ")
    };
    counts.into_iter().map(|(ends, counts)| (ends, label(counts))).collect()
}
