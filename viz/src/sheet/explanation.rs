//! Why an endpoint, a service or a test has the coverage that it has.

use model::{
    Attribution, Coverage, EndpointCoverage, Explanation, Flag, TestIndex, TestStatus, Topic,
    Tracing,
};

use super::{Field, Sheet, gaps, summary};
use crate::{
    Level, caveats,
    remarks::{handler_verdict, remarks, statuses},
    words::service_notes,
};

pub(crate) fn sheet<'a>(explanation: &'a Explanation<'_>) -> Sheet<'a> {
    let coverage = explanation.coverage;
    let mut sheet = Sheet::default();
    match explanation.topic {
        Topic::Service(at) => service(&mut sheet, coverage, at),
        Topic::Endpoint(at) => endpoint(&mut sheet, coverage, &coverage.endpoints[at]),
        Topic::Test(at) => test(&mut sheet, coverage, at),
        Topic::Excluded(at) => {
            let one = &coverage.excluded[at];
            sheet.headline = vec![
                Field::name(one.endpoint.to_string()),
                Field::words("is excluded from the total"),
            ];
            sheet.table(
                "Exclusion",
                &["Rule", "Reason"],
                [vec![Field::name(&one.rule), Field::name(&one.reason)]],
            );
        }
    }
    sheet
        .remarks
        .extend(caveats::doubt(coverage).map(|doubt| format!("The suite's figure {doubt}.")));
    sheet.remarks.extend(caveats::counting(coverage).into_iter().map(str::to_owned));
    sheet.find(Level::NearMiss, &explanation.near_misses);
    sheet.find(Level::Warning, &coverage.warnings);
    sheet
}

fn state(one: &EndpointCoverage) -> &'static str {
    match (one.covered, one.flag) {
        (_, Some(Flag::TurnedAway)) => "not covered: every request was turned away",
        (false, _) => "not covered",
        (true, None) if one.inferred_hits == one.traffic.hits => {
            "covered, as inferred from callers"
        }
        (true, None) => "covered",
        (true, Some(Flag::ErrorOnly)) => "covered, but only by errors",
        (true, Some(Flag::DeniedOnly)) => "covered, but only by 401 or 403",
    }
}

fn service(sheet: &mut Sheet<'_>, coverage: &Coverage, at: usize) {
    let service = &coverage.services[at];
    let name = &service.service.name;
    sheet.headline =
        vec![Field::name(name), Field::words("has a coverage of"), Field::ratio(service.ratio)];
    if service.tracing == Tracing::NotCalled {
        sheet.remarks.push("Its agent reports, and no request of a test reached it.".into());
    }
    let facts = [
        ("Spans", Field::count(service.spans).text().to_owned()),
        ("Traced as", service.traced_as.join(", ")),
        ("Base path", service.service.base_path.clone()),
        ("Notes", service_notes(service).join(", ")),
    ];
    let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
    sheet.table(
        "Service",
        &[],
        facts.map(|(label, value)| vec![Field::words(label), Field::name(value)]),
    );
    let own = coverage.endpoints.iter().filter(|one| one.endpoint.service == *name);
    sheet.table(
        "Endpoints",
        &["Endpoint", "State", "Hits", "Tests"],
        own.clone().map(|one| {
            let signature = Field::name(one.endpoint.address.to_string());
            vec![
                signature,
                Field::words(state(one)),
                Field::count(one.traffic.hits),
                Field::count(one.traffic.tests.len() as u64),
            ]
        }),
    );
    gaps::handlers(sheet, own);
    let excluded = coverage.excluded.iter().filter(|one| one.endpoint.service == *name);
    sheet.table(
        "Excluded",
        &["Endpoint", "Reason"],
        excluded.map(|one| vec![Field::name(one.endpoint.to_string()), Field::name(&one.reason)]),
    );
    let unmatched = coverage.unmatched.iter().filter(|miss| miss.service == *name);
    sheet.table(
        "Requests that fit no endpoint",
        &["Request", "Reason", "Hits"],
        unmatched.map(|miss| {
            vec![
                Field::name(format!("{} {}", miss.method, miss.path)),
                Field::name(&miss.reason),
                Field::count(miss.hits),
            ]
        }),
    );
}

fn endpoint(sheet: &mut Sheet<'_>, coverage: &Coverage, one: &EndpointCoverage) {
    let declared = &one.endpoint;
    sheet.headline =
        vec![Field::name(declared.to_string()), Field::words(format!("is {}", state(one)))];
    if one.flag == Some(Flag::TurnedAway) {
        sheet.remarks.push(
            "A login, a filter or the router answered before its handler could run. Send a request \
             that gets through; --count any counts these too."
                .into(),
        );
    } else if one.untraceable {
        sheet
            .remarks
            .push("Its agent makes no span for it, so tests may have reached it unseen.".into());
    } else if one.traffic.hits == 0 {
        sheet.remarks.push("No request of a test was served by it.".into());
    } else if one.covered && one.traffic.tests.is_empty() && one.ambiguous_tests.is_empty() {
        sheet.remarks.push(
            "Its requests count for the suite and for no test, as those of a class's set-up do."
                .into(),
        );
    }
    let turned_away = one.turned_away.clone().unwrap_or_default();
    let number = |count: u64| if count == 0 { String::new() } else { count.to_string() };
    let facts = [
        ("Source", Field::place(declared.file.as_deref(), declared.line).text().to_owned()),
        ("Handler", declared.handler.clone().unwrap_or_default()),
        ("Hits", number(one.traffic.hits)),
        ("Inferred from callers", number(one.inferred_hits)),
        ("Statuses", statuses(&one.statuses)),
        ("Turned away", statuses(&turned_away.statuses)),
        ("Example traces", one.traces.join(", ")),
    ];
    let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
    sheet.table(
        "Endpoint",
        &[],
        facts.map(|(label, value)| vec![Field::words(label), Field::name(value)]),
    );
    let handlers = declared.handlers.iter().zip(&one.handlers_ran);
    sheet.table(
        "Handlers that share it",
        &["Handler", "Conditions", "Verdict", "Source"],
        handlers.map(|(handler, &ran)| gaps::handler_row(handler, handler_verdict(ran))),
    );
    let named = |&test: &TestIndex| vec![Field::name(coverage.tests[test as usize].full_name())];
    sheet.table("Tests that reach it", &[], one.traffic.tests.iter().map(named));
    sheet.table(
        "Tests that may reach it: their windows overlap",
        &[],
        one.ambiguous_tests.iter().map(named),
    );
    sheet.table("Tests that were turned away", &[], turned_away.tests.iter().map(named));
    sheet.table(
        "Called by",
        &["Service", "Hits", "Errors"],
        one.callers.iter().map(|(caller, traffic)| {
            vec![Field::name(caller), Field::count(traffic.hits), Field::count(traffic.errors)]
        }),
    );
    let calls = coverage
        .calls
        .iter()
        .filter(|call| call.to == declared.service && call.address == declared.address);
    sheet.table(
        "Calls to it in the sources",
        &["Service", "Source"],
        calls.map(|call| {
            vec![Field::name(&call.from), Field::place(Some(&call.site.file), Some(call.site.line))]
        }),
    );
}

fn test(sheet: &mut Sheet<'_>, coverage: &Coverage, at: usize) {
    let test = &coverage.tests[at];
    sheet.headline = vec![
        Field::name(test.full_name()),
        Field::words("has a coverage of"),
        summary::test_figure(test),
    ];
    sheet.remarks.push(match (test.status, test.attribution) {
        (TestStatus::Skipped, _) => "It was skipped.",
        (_, Attribution::None) => "It has no time and no tag, so nothing ties a request to it. Record its times, or send its id.",
        (_, Attribution::Tag) => "Its requests carried its id.",
        _ if test.spans == 0 => "No trace began in its window: it calls no traced service, or its times are off (--tests-zone, --clock-offset).",
        (_, Attribution::Window) => "It has the traces that began in its window.",
        (_, Attribution::InferredWindow) => "It has the traces that began in its window, which was worked out from durations.",
    }.into());
    sheet.table("Its largest trace", &[], test.trace.iter().map(|trace| vec![Field::name(trace)]));
    let holds = |tests: &[TestIndex]| tests.iter().any(|&test| test as usize == at);
    let reached = coverage.endpoints.iter().filter(|one| holds(&one.traffic.tests));
    sheet.table(
        "Endpoints that it reaches",
        &[],
        reached.map(|one| {
            let alone = one.traffic.tests.len() == 1 && one.ambiguous_tests.is_empty();
            vec![
                Field::name(one.endpoint.to_string()),
                Field::words(if alone { "no other test does" } else { "" }),
                Field::words(remarks(one).join(", ")),
            ]
        }),
    );
    let turned_away = coverage.endpoints.iter().filter(|endpoint| {
        let tried = endpoint.turned_away.as_ref().is_some_and(|requests| holds(&requests.tests));
        tried && !holds(&endpoint.traffic.tests)
    });
    sheet.table(
        "Endpoints at which it was turned away",
        &[],
        turned_away.map(|endpoint| vec![Field::name(endpoint.endpoint.to_string())]),
    );
    let shared = coverage.endpoints.iter().filter(|one| holds(&one.ambiguous_tests));
    sheet.table(
        "Endpoints that it may reach: its window overlaps another's",
        &[],
        shared.map(|one| vec![Field::name(one.endpoint.to_string())]),
    );
}
