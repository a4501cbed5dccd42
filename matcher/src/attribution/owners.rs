//! The tests that a request counts for.

use model::{Reason, TestIndex, TestSet};

/// The owners of a request, or the reason that it does not count.
pub(crate) type Claim = Result<Owners, Reason>;

/// With no test a request counts for the suite alone, and with several it is ambiguous.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Owners {
    pub(crate) tests: TestSet,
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
        match *self.tests.runs() {
            [(first, last)] if first == last && !self.is_shared => Some(first),
            _ => None,
        }
    }

    pub(crate) fn is_ambiguous(&self) -> bool {
        !self.tests.is_empty() && self.only_test().is_none()
    }

    /// The claim to work that was done for several messages at once. It counts if any of them does.
    pub(super) fn shared_by(claims: impl Iterator<Item = Claim>) -> Claim {
        let mut all = Self { named: true, ..Self::default() };
        let (mut counts, mut reason, mut runs) = (false, None::<Reason>, Vec::new());
        for claim in claims {
            match claim {
                Ok(Self { tests, named, tagged, is_shared }) => {
                    counts = true;
                    all.is_shared |= is_shared || tests.is_empty();
                    all.named &= named;
                    all.tagged |= tagged;
                    runs.extend(tests.runs());
                }
                Err(own) => {
                    all.is_shared = true;
                    reason = Some(reason.map_or(own, |other| other.min(own)));
                }
            }
        }
        all.tests = TestSet::of_runs(runs);
        if counts { Ok(all) } else { Err(reason.unwrap_or(Reason::OutsideTests)) }
    }
}
