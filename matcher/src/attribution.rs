//! From an entering request to its test: by its tag, else by the tests' windows.
//!
//! Whose a request is cannot be told from the request alone. An untagged one is somebody else's if the
//! test of that moment tags its own, and a tagged one is of another run if ours carry a run id. So a
//! first pass surveys what all requests carry, and only then is each one judged.

mod attributor;
mod baseline;
mod claims;
mod environments;
mod intervals;
mod logins;
mod own_runs;
mod owners;
mod scope;
mod survey;
mod test_lookup;

pub(crate) use self::{
    attributor::Attributor,
    claims::Claims,
    environments::{OtherEnvironments, mark_shared_services},
    owners::{Claim, Owners},
};
pub use self::{baseline::Baseline, scope::Scope};
