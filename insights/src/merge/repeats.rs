//! Keeps a run that is given twice, or is already inside another file, from counting twice.

use model::{Coverage, Run, Slug, Warning};

use super::{Added, Part};
use crate::Error;

/// What `part` has that those `added` before it lack, if anything.
pub(super) fn remove(part: Part, added: &[Added]) -> Result<Option<Part>, Error> {
    let runs = &part.coverage.runs;
    let holds = |other: &Added, run: &Run| other.digests.contains(&run.digest);
    let holders: Vec<_> =
        added.iter().filter(|other| runs.iter().any(|run| holds(other, run))).collect();
    match holders[..] {
        [] => Ok(Some(part)),
        _ if runs.iter().all(|run| holders.iter().any(|other| holds(other, run))) => {
            Ok(supplement(part, &holders))
        }
        [other, ..] => {
            let message = format!("{} and {} share only some of their runs", other.name, part.name);
            let help = "adding them would count those runs twice; merge the files that they were \
                        made from";
            Err(Error::new(Slug::OverlappingRuns, message, help))
        }
    }
}

/// What a part adds to `holders`, which measured the same requests against other inventories: the
/// endpoints that they lack.
fn supplement(Part { name, coverage: mut own }: Part, holders: &[&Added]) -> Option<Part> {
    let listings = || holders.iter().map(|holder| &holder.listing);
    own.endpoints.retain(|result| {
        let identity = result.endpoint.identity();
        listings().all(|listing| !listing.endpoints.contains(&identity))
    });
    if own.endpoints.is_empty() {
        return None;
    }
    own.services.retain(|result| {
        listings().all(|listing| !listing.services.contains(&result.service.name))
    });
    own.tests.iter_mut().for_each(|test| test.spans = 0);
    own.notices.push(Warning::new(
        Slug::OneRunSeveralInventories,
        "one run was measured against several inventories; the counts of spans, the edges and \
         the unmatched requests are those of the largest",
        "for exact ones, measure it once against all the sources",
    ));
    let (runs, spans, edges, operations, unmatched, unmatched_truncated) = Default::default();
    let coverage =
        Coverage { spans, runs, edges, operations, unmatched, unmatched_truncated, ..own };
    Some(Part { name, coverage })
}
