//! An entering request together with all that it caused.

use super::{
    entering::{EnteringRequest, EnteringRequests},
    served::Served,
    tree::{Linked, Tree},
};

/// An entering request with its spans, and the requests that services served for it.
pub(crate) struct Caused<'t> {
    pub(crate) tree: &'t Tree<'t>,
    pub(crate) request: &'t EnteringRequest,
    pub(crate) positions: &'t [usize],
    pub(crate) served: &'t [Served<'t>],
}

impl<'t> Caused<'t> {
    pub(crate) fn spans(&self) -> impl Iterator<Item = &'t Linked<'t>> + use<'t> {
        let tree = self.tree;
        self.positions.iter().map(move |&position| &tree.spans[position])
    }
}

/// Each entering request of a trace with its part of `served`, which is sorted by entering request.
pub(crate) fn caused<'t>(
    tree: &'t Tree<'t>,
    entering: &'t EnteringRequests,
    mut served: &'t [Served<'t>],
) -> impl Iterator<Item = Caused<'t>> {
    entering.all.iter().enumerate().map(move |(index, request)| {
        let length =
            served.partition_point(|served| entering.of_span[served.position] <= Some(index));
        let own;
        (own, served) = served.split_at(length);
        Caused { tree, request, positions: entering.spans_of(request), served: own }
    })
}
