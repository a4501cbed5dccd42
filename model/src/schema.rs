//! The version of the stored formats. `stored` says what each version changed.

/// The version of the stored inventory and coverage formats that this spancov writes.
pub const SCHEMA: u32 = 2;
