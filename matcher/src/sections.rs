//! The parts of a coverage that follow from its hits. Each has one file here, and one line in
//! [`SECTIONS`]. They are worked out again whenever a coverage is read, merged or added to.

mod dependencies;
mod depth;
mod lines;
pub(crate) mod operations;
mod ratios;
mod reference;
mod test_next;
mod upgrades;

use model::Coverage;

pub use self::{lines::add_lines, test_next::CallGraph, upgrades::is_phase};

/// Each section may use those before it.
const SECTIONS: [fn(&mut Coverage); 8] = [
    ratios::derive,
    dependencies::derive,
    lines::derive,
    test_next::derive,
    depth::derive,
    upgrades::derive,
    operations::derive,
    reference::derive,
];

/// Works out every section anew from the traffic of the endpoints and edges.
pub fn derive(coverage: &mut Coverage) {
    for derive_section in SECTIONS {
        derive_section(coverage);
    }
}

/// Makes a coverage that was read from a file safe to work with: checks what it refers to, sorts
/// it, and works out the fields that the least of files leaves out.
pub fn restore(coverage: &mut Coverage) -> Result<(), String> {
    let known = coverage.tests.len();
    let mut highest = coverage.test_sets().filter_map(|tests| tests.last()).max();
    for tests in coverage.test_lists() {
        tests.sort_unstable();
        tests.dedup();
        highest = highest.max(tests.last().copied());
    }
    if let Some(test) = highest.filter(|&test| test as usize >= known) {
        return Err(format!("it refers to test {test}, and lists only {known} tests"));
    }
    coverage.endpoints.sort_by(|a, b| a.endpoint.sort_key().cmp(&b.endpoint.sort_key()));
    derive(coverage);
    Ok(())
}

/// Adds one run of the reference, which was measured on the same system.
pub fn add_reference(coverage: &mut Coverage, name: &str, run: &Coverage) {
    reference::add_run(coverage, name, run);
    derive(coverage);
}
