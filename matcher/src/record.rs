//! Keeps a small record of each span, with its endpoint already matched, until the input ends.

mod describe;
mod facts;
mod intern;
mod links;
mod packed;
mod partition;
mod recorded;
mod recorder;
mod redundant;
mod samples;
mod skywalking_plugins;
mod spill;
mod traces;
mod vocabulary;

pub(crate) use self::{
    facts::{Protocol, Record, SpanFacts, Way},
    intern::{Id, Interner},
    links::{Links, SpanKey},
    recorded::{Node, RecordedSpans},
    skywalking_plugins::Plugins,
    traces::Traces,
};
pub use self::{recorder::SpanRecorder, spill::Spill};
