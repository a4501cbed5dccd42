//! The JSON form of everything that spancov writes. No other module knows it.
//!
//! The rest of this crate holds working types, which say nothing about files. Here each of their
//! fields is given its name and its type in the JSON. Renaming a working field therefore changes no
//! file, and adding one or changing its type does not compile until its line here says how it is
//! stored. Values are written from where they lie, so a large coverage is never copied.
//!
//! | Schema | What changed |
//! | --- | --- |
//! | 1 | It holds only HTTP endpoints. Its warnings may have no `bias`. |
//! | 2 | An endpoint may be of any kind and language. |
//!
//! A field is only ever added, with a default that says what an earlier file meant, so one form
//! reads every schema. What a default cannot say is in `migration`. Tests compare the form with the
//! JSON Schemas in `docs/schemas`, which describe each field, and with the files in
//! `testdata/formats`.

#[macro_use]
mod declare;

mod answers;
mod coverage;
mod inventory;
mod migration;
mod outline;
mod values;

pub use self::{
    migration::fill_in_biases,
    outline::{CoverageOutline, FileHeader},
};
