//! Compares the suite with what production or a random driver reaches.

use std::cmp::Reverse;

use model::{Coverage, Ratio, Reference, ReferenceGap, ReferenceRun, Warning};

/// Adds one run of the reference, measured on the same system.
pub(super) fn add_run(coverage: &mut Coverage, name: &str, run: &Coverage) {
    let mut hits = 0;
    for (own, theirs) in coverage.endpoints.iter_mut().zip(&run.endpoints) {
        let counted = run.count.counted(&theirs.traffic);
        own.reference_hits += counted;
        hits += counted;
    }
    super::operations::add_reference(coverage, run);
    let so_far =
        Ratio::count(coverage.endpoints.iter().map(|result| result.reference_hits > 0)).covered;
    let entry = ReferenceRun { name: name.to_owned(), reached: run.suite.covered, so_far, hits };
    coverage.reference.get_or_insert_default().runs.push(entry);

    // A wrong name or prefix there would lower the bound, and so flatter the suite.
    let known = coverage.warnings.clone();
    for warning in run.warnings.iter().filter(|warning| !known.contains(warning)) {
        let warning = Warning {
            message: format!("in the reference: {}", warning.message),
            ..warning.clone()
        };
        if !known.contains(&warning) {
            coverage.warnings.push(warning);
        }
    }
    coverage.warnings.sort();
}

pub(crate) fn derive(coverage: &mut Coverage) {
    let Some(Reference { runs, .. }) = coverage.reference.take() else { return };
    let reached = || coverage.endpoints.iter().filter(|result| result.reference_hits > 0);
    let mut gaps: Vec<_> = (reached().filter(|result| !result.covered))
        .map(|result| ReferenceGap {
            endpoint: (&result.endpoint).into(),
            hits: result.reference_hits,
        })
        .collect();
    gaps.sort_by_key(|gap| Reverse(gap.hits));
    let total: u64 = reached().map(|result| result.reference_hits).sum();
    coverage.reference = Some(Reference {
        bound: Ratio::count(coverage.endpoints.iter().map(|result| result.reference_hits > 0)),
        reached: Ratio::count(reached().map(|result| result.covered)),
        traffic: Ratio { covered: total - gaps.iter().map(|gap| gap.hits).sum::<u64>(), total },
        gaps,
        runs,
    });
}
