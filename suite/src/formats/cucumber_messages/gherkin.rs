//! Names a feature's scenarios and rows as the JVM listener does, so that its tags join them.

use std::collections::HashMap;

use serde::Deserialize;

/// A feature, a rule, a scenario, a table of examples or a row.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Node {
    id: String,
    pub(super) name: String,
    children: Vec<Child>,
    examples: Vec<Node>,
    table_body: Vec<Node>,
}

#[derive(Deserialize)]
struct Child {
    rule: Option<Node>,
    scenario: Option<Node>,
}

impl Node {
    /// `Rule.Scenario[row]` by the id of each scenario and row. A row's number does not depend on
    /// which others ran: in a later table than the first it is `[table.row]`.
    pub(super) fn titles(&self) -> HashMap<&str, String> {
        let mut titles = HashMap::new();
        for rule in self.children.iter().filter_map(|child| child.rule.as_ref()) {
            let within = |(id, title)| (id, format!("{}.{title}", rule.name));
            titles.extend(rule.titles().into_iter().map(within));
        }
        for scenario in self.children.iter().filter_map(|child| child.scenario.as_ref()) {
            titles.insert(&*scenario.id, scenario.name.clone());
            for (table, examples) in (1..).zip(&scenario.examples) {
                let table = if table == 1 { String::new() } else { format!("{table}.") };
                for (number, row) in (1..).zip(&examples.table_body) {
                    titles.insert(&*row.id, format!("{}[{table}{number}]", scenario.name));
                }
            }
        }
        titles
    }
}
