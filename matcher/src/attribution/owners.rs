//! The tests that a request counts for.

use model::{Reason, TestIndex};

/// The owners of a request, or the reason that it does not count.
pub(crate) type Claim = Result<Owners, Reason>;

/// With no test a request counts for the suite alone, and with several it is ambiguous.
#[derive(Clone, Default)]
pub(crate) struct Owners {
    /// Sorted.
    pub(crate) tests: Vec<TestIndex>,
    /// Whether the request named its test.
    pub(crate) named: bool,
    /// Whether it named its test or its run, and so is nobody else's.
    pub(crate) tagged: bool,
    /// Whether it may as well be no test's, since its batch holds other messages too.
    pub(crate) is_shared: bool,
}

impl Owners {
    /// The test whose request it certainly is.
    pub(crate) fn only_test(&self) -> Option<TestIndex> {
        if let ([only], false) = (&self.tests[..], self.is_shared) { Some(*only) } else { None }
    }

    pub(crate) fn is_ambiguous(&self) -> bool {
        !self.tests.is_empty() && self.only_test().is_none()
    }

    /// The claim to work that was done for several messages at once. It counts if any of them does.
    pub(super) fn shared_by(claims: impl Iterator<Item = Claim>) -> Claim {
        let mut all = Self { named: true, ..Self::default() };
        let (mut counts, mut reason) = (false, None::<Reason>);
        for claim in claims {
            match claim {
                Ok(Self { tests, named, tagged, is_shared }) => {
                    counts = true;
                    all.is_shared |= is_shared || tests.is_empty();
                    all.named &= named;
                    all.tagged |= tagged;
                    all.tests.extend(tests);
                }
                Err(own) => {
                    all.is_shared = true;
                    reason = Some(reason.map_or(own, |other| other.min(own)));
                }
            }
        }
        all.tests.sort_unstable();
        all.tests.dedup();
        if counts { Ok(all) } else { Err(reason.unwrap_or(Reason::OutsideTests)) }
    }
}
