//! How long a store takes to show a span that it has received.

use std::time::Duration;

use jiff::SignedDuration;

/// A store's own delays. The time that agents and collectors hold a span comes on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lag {
    /// How long the server holds a span before it writes it.
    pub flush: Duration,
    /// The interval at which written spans become searchable. Between two refreshes every search
    /// gives the same answer, however much has been written.
    pub refresh: Duration,
}

impl Lag {
    /// Jaeger and Zipkin write within a second, and an index refreshes every second by default.
    pub(crate) const USUAL: Self = Self::seconds(1, 1);

    /// From 9.4, SkyWalking writes every 5 s to indices that it sets to refresh every 30 s. Earlier
    /// versions, and BanyanDB, are quicker in sum.
    pub(crate) const SKYWALKING_SEGMENTS: Self = Self::seconds(5, 30);

    /// SkyWalking's call counts, which prove sampling, are first gathered for 25 s. That overlaps
    /// the allowance for the agents' batches, since SkyWalking's agents send at once.
    pub(crate) const SKYWALKING: Self = Self::seconds(25, 30);

    pub(crate) const fn seconds(flush: u64, refresh: u64) -> Self {
        Self { flush: Duration::from_secs(flush), refresh: Duration::from_secs(refresh) }
    }

    /// The longest that a span takes from reaching the server to showing in a search.
    pub fn total(self) -> Duration {
        self.flush.saturating_add(self.refresh)
    }

    /// The lag of two sources that are read together.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self { flush: self.flush.max(other.flush), refresh: self.refresh.max(other.refresh) }
    }
}

/// What must be known of a store in order to wait for it.
#[derive(Clone, Debug)]
pub struct StoreTiming {
    /// Its address, without credentials.
    pub name: String,
    /// Its delays, from its kind and its settings.
    pub lag: Lag,
    /// How far its clock is ahead of this machine's, where it tells the time.
    pub clock_offset: Option<SignedDuration>,
}
