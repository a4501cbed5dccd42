//! The cheapest set of tests that keeps the coverage, and the order that reaches it soonest.

mod cover;
mod exact;

use std::{collections::BTreeSet, time::Duration};

use model::{
    ALL_TESTS_ID, Attribution, Bias, Cost, Coverage, SCHEMA, SelectedTest, Selection, Slug,
    TestCoverage, TestFilter, TestStatus, Warning,
};

use crate::Error;
use cover::Cover;

/// The cheapest set of tests that covers what the whole suite does. The search for a proof ends
/// after `time_limit`, and the result then says how far from the best it may be.
pub fn minimize(coverage: &Coverage, by: Cost, time_limit: Duration) -> Result<Selection, Error> {
    let cover = problem(coverage, by)?;
    let (kept, mut warnings) = uncertain_tests(coverage);
    let (chosen, lower_bound) = exact::solve(&cover, &kept, time_limit);
    let order = cover.order(&chosen);
    warnings.extend(failed_tests(chosen.iter().map(|&at| &coverage.tests[at])));
    Ok(Selection {
        lower_bound: Some(lower_bound),
        warnings,
        ..selection(coverage, by, &cover, &order)
    })
}

/// Every test that ran, each next one adding the most coverage for its cost.
pub fn prioritize(coverage: &Coverage, by: Cost) -> Result<Selection, Error> {
    let cover = problem(coverage, by)?;
    Ok(selection(coverage, by, &cover, &cover.order(&ran(coverage).collect::<Vec<_>>())))
}

fn ran(coverage: &Coverage) -> impl Iterator<Item = usize> {
    let tests = coverage.tests.iter().enumerate();
    tests
        .filter(|(_, test)| test.status != TestStatus::Skipped || test.ratio.covered > 0)
        .map(|(at, _)| at)
}

fn problem(coverage: &Coverage, by: Cost) -> Result<Cover, Error> {
    let tells_nothing = |test: &TestCoverage| test.id == ALL_TESTS_ID || test.ratio.covered == 0;
    if coverage.tests.iter().all(tells_nothing) {
        let help = "measure with --tests, or send test ids with the requests";
        return Err(Error::new(
            Slug::NoTestCoverage,
            "the file does not say which test covers what",
            help,
        ));
    }
    let mut untimed =
        ran(coverage).map(|at| &coverage.tests[at]).filter(|test| test.duration_ms.is_none());
    if let (Cost::Time, Some(test)) = (by, untimed.next()) {
        let message = format!("`{}` has no duration", test.id);
        return Err(Error::new(
            Slug::NoDurations,
            message,
            "measure with reports that hold times, or use --by count",
        ));
    }
    // No test is free, or any number of them could come along.
    let cost =
        |test: &TestCoverage| test.duration_ms.filter(|_| by == Cost::Time).unwrap_or(1).max(1);
    let needs = coverage.endpoints.iter().map(|endpoint| &endpoint.traffic.tests);
    let needs = needs.filter(|tests| !tests.is_empty());
    // A smoke suite must pass, so a test that did not is wanted only where no other will do.
    let needs = needs.map(|tests| {
        let all = tests.iter().map(|&test| test as usize);
        let sound: Vec<_> = all.clone().filter(|&at| is_sound(&coverage.tests[at])).collect();
        if sound.is_empty() { all.collect() } else { sound }
    });
    Ok(Cover::new(coverage.tests.iter().map(cost).collect(), needs.collect()))
}

fn is_sound(test: &TestCoverage) -> bool {
    !matches!(test.status, TestStatus::Failed | TestStatus::Skipped)
}

fn failed_tests<'c>(chosen: impl Iterator<Item = &'c TestCoverage>) -> Option<Warning> {
    let failed = chosen.filter(|test| test.status == TestStatus::Failed);
    let names: Vec<_> = failed.map(TestCoverage::full_name).collect();
    let message = format!(
        "these tests failed when measured, and are chosen because no other is known to cover the \
         same: {}",
        model::some_of(&names)
    );
    let warning = Warning::new(Slug::FailedTestsChosen, message, "fix them, and measure again");
    (!names.is_empty()).then(|| warning.with_bias(Bias::Either))
}

/// The tests that may be the only ones behind a covered endpoint that no test owns for certain.
fn uncertain_tests(coverage: &Coverage) -> (Vec<usize>, Vec<Warning>) {
    let unowned = coverage
        .endpoints
        .iter()
        .filter(|result| result.covered && result.traffic.tests.is_empty());
    let (shared, set_up_only): (Vec<_>, Vec<_>) =
        unowned.partition(|result| !result.ambiguous_tests.is_empty());
    let mut kept: BTreeSet<_> = shared
        .iter()
        .flat_map(|result| result.ambiguous_tests.iter())
        .map(|test| test as usize)
        .collect();
    // What a test with no time and no tag reaches was never seen.
    kept.extend(ran(coverage).filter(|&at| coverage.tests[at].attribution == Attribution::None));
    let mut warnings = Vec::new();
    if !kept.is_empty() {
        let message =
            format!("tests kept because their own coverage is not certain: {}", kept.len());
        warnings.push(
            Warning::new(
                Slug::UncertainTests,
                message,
                "test ids on the requests give a smaller set",
            )
            .with_bias(Bias::High),
        );
    }
    if !set_up_only.is_empty() {
        let names = set_up_only.iter().map(|result| result.endpoint.to_string());
        let message = format!(
            "the chosen tests may miss endpoints that only set-up code reached{}",
            model::details(names.collect())
        );
        warnings.push(
            Warning::new(
                Slug::SetUpOnly,
                message,
                "measure the chosen tests, and add a test of each class whose set-up is missed",
            )
            .with_bias(Bias::Low),
        );
    }
    (kept.into_iter().collect(), warnings)
}

fn selection(coverage: &Coverage, by: Cost, cover: &Cover, order: &[(usize, u64)]) -> Selection {
    let tests = order.iter().map(|&(at, adds)| {
        let test = coverage.tests[at].clone();
        SelectedTest {
            id: test.id,
            suite: test.suite,
            module: test.module,
            selector: test.selector,
            position: at,
            duration_ms: test.duration_ms,
            adds,
        }
    });
    Selection {
        schema: SCHEMA,
        by,
        tests: tests.collect(),
        out_of: ran(coverage).count() as u64,
        cost: cover.cost(order.iter().map(|&(test, _)| test)),
        suite_cost: cover.cost(ran(coverage)),
        lower_bound: None,
        covered: order.iter().map(|(_, adds)| adds).sum(),
        unsound: ran(coverage).filter(|&at| !is_sound(&coverage.tests[at])).count() as u64,
        warnings: Vec::new(),
        filter: TestFilter::new(&coverage.tests, order.iter().map(|&(at, _)| &coverage.tests[at])),
    }
}
