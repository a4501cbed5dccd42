//! What can come of reading a written time.

/// Why a text is not one certain instant. Each variant holds the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain the variants")]
pub enum TimeError {
    #[error("`{0}` is neither a time such as 2026-03-02T10:00:00Z nor a Unix epoch")]
    Unreadable(String),
    #[error("`{0}` does not show which number is the day, the month and the year")]
    DateOrder(String),
    #[error("`{0}` is an epoch that a spreadsheet has rounded")]
    Rounded(String),
    #[error("`{0}` names no time zone; add `Z` or an offset such as `+01:00`")]
    NoZone(String),
    #[error("`{0}` has a zone abbreviation, and those can stand for several zones")]
    ZoneName(String),
    #[error("`{0}` is skipped or repeated where the clocks change, so it needs its offset")]
    ClockChange(String),
    #[error("`{0}` has no time of day")]
    DateOnly(String),
}

/// The smallest unit in which a time is written, fractions aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// A bare date, which stands for its midnight.
    Day,
    /// A time of day without seconds, as spreadsheets save it.
    Minute,
    /// Seconds or finer.
    Second,
}
