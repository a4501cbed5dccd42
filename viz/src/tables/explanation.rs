//! Why an endpoint, a service or a test has the coverage that it has.

use std::collections::BTreeSet;

use model::{
    Approach, Attribution, Coverage, EndpointCoverage, Explanation, Flag, TestCoverage, TestIndex,
    TestStatus, Topic, Tracing,
};

use super::{
    gaps,
    sheet::{Field, Sheet},
};
use crate::wording::{
    Level, caveats,
    notes::{self, handler_verdict, statuses},
};

pub(crate) fn sheet<'a>(explanation: &'a Explanation<'_>) -> Sheet<'a> {
    let coverage = explanation.coverage;
    let mut sheet = Sheet::default();
    match explanation.topic {
        Topic::Service(position) => service(&mut sheet, coverage, position),
        Topic::Endpoint(position) => endpoint(&mut sheet, coverage, &coverage.endpoints[position]),
        Topic::Test(position) => test(&mut sheet, coverage, position),
        Topic::Excluded(position) => {
            let excluded = &coverage.excluded[position];
            sheet.headline =
                vec![Field::name(&excluded.endpoint), Field::words("is excluded from the total")];
            sheet.table(
                "Exclusion",
                &["Rule", "Reason"],
                [vec![Field::name(&excluded.rule), Field::name(&excluded.reason)]],
            );
        }
    }
    if let Some(approach) = &explanation.approach {
        add_approach(&mut sheet, coverage, approach);
    }
    sheet
        .remarks
        .extend(caveats::doubt(coverage).map(|doubt| format!("The suite's figure {doubt}.")));
    sheet.remarks.extend(caveats::counting(coverage).into_iter().map(str::to_owned));
    sheet.add_findings(Level::NearMiss, &explanation.near_misses);
    sheet.add_findings(Level::Warning, &coverage.warnings);
    sheet
}

fn state(result: &EndpointCoverage) -> &'static str {
    match (result.covered, result.flag) {
        (_, Some(Flag::TurnedAway)) => "not covered: every request was turned away",
        (false, _) => "not covered",
        (true, None) if result.inferred_hits == result.traffic.hits => {
            "covered, as inferred from callers"
        }
        (true, None) => "covered",
        (true, Some(Flag::ErrorOnly)) => "covered, but only by errors",
        (true, Some(Flag::DeniedOnly)) => "covered, but only by 401 or 403",
    }
}

fn service(sheet: &mut Sheet<'_>, coverage: &Coverage, position: usize) {
    let service = &coverage.services[position];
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
        ("Notes", notes::of_service(service).join(", ")),
    ];
    add_facts(sheet, "Service", facts);
    let own = coverage.endpoints.iter().filter(|result| result.endpoint.service == *name);
    sheet.table(
        "Endpoints",
        &["Endpoint", "State", "Hits", "Tests"],
        own.clone().map(|result| {
            let signature = Field::name(&result.endpoint.address);
            vec![
                signature,
                Field::words(state(result)),
                Field::count(result.traffic.hits),
                Field::count(result.traffic.tests.len() as u64),
            ]
        }),
    );
    sheet.add(gaps::handlers(own));
    let excluded = coverage.excluded.iter().filter(|excluded| excluded.endpoint.service == *name);
    sheet.table(
        "Excluded",
        &["Endpoint", "Reason"],
        excluded
            .map(|excluded| vec![Field::name(&excluded.endpoint), Field::name(&excluded.reason)]),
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

fn endpoint(sheet: &mut Sheet<'_>, coverage: &Coverage, result: &EndpointCoverage) {
    let declared = &result.endpoint;
    sheet.headline = vec![Field::name(declared), Field::words(format!("is {}", state(result)))];
    if result.flag == Some(Flag::TurnedAway) {
        sheet.remarks.push(
            "A login, a filter or the router answered before its handler could run. Send a request \
             that gets through; --count any counts these too."
                .into(),
        );
    } else if declared.shadowed_by.is_some() {
        let advice = "It can never run: an earlier route takes its requests. Reorder the routes or remove it.";
        sheet.remarks.push(advice.into());
    } else if result.untraceable {
        sheet
            .remarks
            .push("Its agent makes no span for it, so tests may have reached it unseen.".into());
    } else if result.traffic.hits == 0 {
        sheet.remarks.push("No test's request reached it.".into());
    } else if result.covered && result.traffic.tests.is_empty() && result.ambiguous_tests.is_empty()
    {
        sheet.remarks.push(
            "Its requests count for the suite and for no test, as those of a class's set-up do."
                .into(),
        );
    }
    let turned_away = result.turned_away.clone().unwrap_or_default();
    let number = |count: u64| if count == 0 { String::new() } else { count.to_string() };
    let facts = [
        ("Source", Field::place(declared.file.as_deref(), declared.line).text().to_owned()),
        ("Handler", declared.handler.clone().unwrap_or_default()),
        ("Shadowed by", declared.shadowed_by.clone().unwrap_or_default()),
        ("Hits", number(result.traffic.hits)),
        ("Inferred from callers", number(result.inferred_hits)),
        ("Statuses", statuses(&result.statuses)),
        ("Turned away", statuses(&turned_away.statuses)),
        ("Example traces", result.traces.join(", ")),
    ];
    add_facts(sheet, "Endpoint", facts);
    let handlers = declared.handlers.iter().zip(&result.handlers_ran);
    sheet.table(
        "Handlers that share it",
        &["Handler", "Conditions", "Result", "Source"],
        handlers.map(|(handler, &ran)| gaps::handler_row(handler, handler_verdict(ran))),
    );
    let row = |test| test_row(coverage, test);
    sheet.table("Tests that reach it", &[], result.traffic.tests.iter().copied().map(row));
    let title = "Tests that may reach it: their windows overlap";
    sheet.table(title, &[], result.ambiguous_tests.iter().map(row));
    sheet.table("Tests that were turned away", &[], turned_away.tests.iter().map(row));
    sheet.table(
        "Called by",
        &["Service", "Hits", "Errors"],
        result.callers.iter().map(|(caller, traffic)| {
            vec![Field::name(caller), Field::count(traffic.hits), Field::count(traffic.errors)]
        }),
    );
    let calls = coverage
        .calls
        .iter()
        .filter(|call| call.to == declared.service && call.address == declared.address);
    // One line may build several URLs, each of which is a call.
    let sites: BTreeSet<_> =
        calls.map(|call| (&call.from, &call.site.file, call.site.line)).collect();
    sheet.table(
        "Calls to it in the sources",
        &["Service", "Source"],
        sites.into_iter().map(|(from, file, line)| {
            vec![Field::name(from), Field::place(Some(file), Some(line))]
        }),
    );
}

/// Adds how a test could reach an uncovered endpoint.
fn add_approach(sheet: &mut Sheet<'_>, coverage: &Coverage, approach: &Approach) {
    const TESTS_SHOWN: usize = 3;
    let endpoint = |&position: &usize| vec![Field::name(&coverage.endpoints[position].endpoint)];
    if approach.chain.len() > 1 {
        let title = "Calls that lead to it, from the entry point on";
        sheet.table(title, &[], approach.chain.iter().map(endpoint));
    }
    sheet.table("The nearest covered endpoint", &[], approach.nearest.iter().map(endpoint));
    let tests = approach.tests.iter().take(TESTS_SHOWN).map(|&test| test_row(coverage, test));
    sheet.table("Tests of that endpoint to start from", &[], tests);
}

fn test_row(coverage: &Coverage, test: TestIndex) -> Vec<Field> {
    vec![Field::name(coverage.tests[test as usize].full_name())]
}

/// Adds a table of labels and their values, without the values that are empty.
fn add_facts<const N: usize>(
    sheet: &mut Sheet<'_>,
    title: &'static str,
    facts: [(&str, String); N],
) {
    let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
    sheet.table(
        title,
        &[],
        facts.map(|(label, value)| vec![Field::words(label), Field::name(value)]),
    );
}

fn test(sheet: &mut Sheet<'_>, coverage: &Coverage, position: usize) {
    let test = &coverage.tests[position];
    sheet.headline =
        vec![Field::name(test.full_name()), Field::words("has a coverage of"), test_figure(test)];
    sheet.remarks.push(match (test.status, test.attribution) {
        (TestStatus::Skipped, _) => "It was skipped.",
        (_, Attribution::None) => "It has no time and no tag, so nothing ties a request to it. Record its times, or send its id.",
        (_, Attribution::Tag) => "Its requests carried its id.",
        _ if test.spans == 0 => "No trace began in its window: it calls no traced service, or its times are off (--tests-zone, --clock-offset).",
        (_, Attribution::Window) => "It has the traces that began in its window.",
        (_, Attribution::InferredWindow) => "It has the traces that began in its window, which was worked out from durations.",
    }.into());
    sheet.table("Its largest trace", &[], test.trace.iter().map(|trace| vec![Field::name(trace)]));
    let position = TestIndex::try_from(position).unwrap_or(TestIndex::MAX);
    let reached =
        coverage.endpoints.iter().filter(|result| result.traffic.tests.contains(&position));
    sheet.table(
        "Endpoints that it reaches",
        &[],
        reached.map(|result| {
            let alone = notes::only_test(result).is_some();
            vec![
                Field::name(&result.endpoint),
                Field::words(if alone { "no other test does" } else { "" }),
                Field::words(notes::of_endpoint(result).join(", ")),
            ]
        }),
    );
    let turned_away = coverage.endpoints.iter().filter(|result| {
        result.turned_away.as_ref().is_some_and(|requests| requests.tests.contains(position))
            && !result.traffic.tests.contains(&position)
    });
    sheet.table(
        "Endpoints at which it was turned away",
        &[],
        turned_away.map(|endpoint| vec![Field::name(&endpoint.endpoint)]),
    );
    let shared =
        coverage.endpoints.iter().filter(|result| result.ambiguous_tests.contains(position));
    sheet.table(
        "Endpoints that it may reach: its window overlaps another's",
        &[],
        shared.map(|result| vec![Field::name(&result.endpoint)]),
    );
}

/// A test's coverage, with its upper bound where it overlaps another test.
fn test_figure(test: &TestCoverage) -> Field {
    let figure = Field::ratio(test.ratio);
    match (test.attribution, test.ambiguous) {
        (Attribution::None, _) => Field::Figure("unknown".into()),
        (_, 0) => figure,
        (_, more) => {
            Field::Figure(format!("{}, up to {}", figure.text(), test.ratio.covered + more))
        }
    }
}
