//! Chosen tests: their names for a script, and apart from them an account for a person.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use model::{Cost, Selection};

use crate::wording::{counted, inert};

/// A line for each test. Where two share an id, a tab and what tells them apart follow it.
pub(crate) fn write(selection: &Selection, out: &mut dyn Write) -> io::Result<()> {
    let mut uses = BTreeMap::<_, usize>::new();
    selection.tests.iter().for_each(|test| *uses.entry(&test.id).or_default() += 1);
    for test in &selection.tests {
        let more = test.suite.iter().chain(&test.module).filter(|_| uses[&test.id] > 1);
        let words: Vec<_> = [&test.id].into_iter().chain(more).map(|word| inert(word)).collect();
        writeln!(out, "{}", words.join("\t"))?;
    }
    Ok(())
}

/// What a selection saves, how good it is, and what it does not promise.
pub fn selection_account(selection: &Selection) -> String {
    let Selection { by, cost, suite_cost, covered, out_of, .. } = *selection;
    let amount = |cost: u64| match by {
        Cost::Count => counted(cost, "test"),
        Cost::Time => format!("{:.1} s", cost as f64 / 1000.0),
    };
    let useful = selection.tests.iter().filter(|test| test.adds > 0).count();
    let Some(bound) = selection.lower_bound else {
        return format!(
            "The first {useful} of {out_of} tests reach all {covered} endpoints that tests cover."
        );
    };
    let time = if by == Cost::Time {
        format!(", in {} instead of {}", amount(cost), amount(suite_cost))
    } else {
        String::new()
    };
    let proviso =
        if selection.unsound > 0 { " without leaning on tests that did not pass" } else { "" };
    let quality = match (bound == cost, by) {
        (true, Cost::Count) => format!("No smaller set does{proviso}."),
        (true, Cost::Time) => format!("No quicker set does{proviso}."),
        (false, _) => {
            format!("This is not proved best, but no set does with less than {}.", amount(bound))
        }
    };
    format!(
        "{} of {out_of} tests cover the same {covered} endpoints{time}. {quality}\n\
         Equal coverage does not mean equal assertions: the other tests may check what these do not.",
        selection.tests.len()
    )
}
