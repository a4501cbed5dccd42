//! Joins the records of one trace: into a tree, into the requests that services served, and into
//! the requests that entered the system, each with all that it caused.

mod entering;
mod gateway;
mod requests;
mod tree;

pub(crate) use self::{
    entering::{EnteringRequest, EnteringRequests, Marks},
    requests::{Served, served},
    tree::{Linked, Tree},
};
use crate::record::{RecordedSpans, Traces};

impl EnteringRequests {
    /// Each entering request with its part of `served`, as [`served`] gives them.
    pub(crate) fn with_served<'a, 't>(
        &'a self,
        mut served: &'a [Served<'t>],
    ) -> impl Iterator<Item = (&'a EnteringRequest, &'a [Served<'t>])> {
        self.all.iter().enumerate().map(move |(index, request)| {
            let own;
            (own, served) = served
                .split_at(served.partition_point(|it| self.of_span[it.position] <= Some(index)));
            (request, own)
        })
    }
}

/// Lends each trace to `visit`, in parallel. Each thread has a state of its own, which `start`
/// makes; all of them are returned.
pub(crate) fn each_trace<'r, S: Send>(
    recorded: &'r RecordedSpans,
    traces: &Traces,
    start: impl Fn() -> S + Sync,
    visit: impl Fn(&mut S, &Tree<'r>, &EnteringRequests) + Sync,
) -> Vec<S> {
    traces.share_out(|share| {
        let (mut state, mut tree) = (start(), Tree::new(recorded));
        let mut entering = EnteringRequests::default();
        share.for_each(|records| {
            tree.rebuild(records);
            entering.rebuild(&tree);
            visit(&mut state, &tree, &entering);
        });
        state
    })
}
