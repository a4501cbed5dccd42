//! Keeps a small record of each span, with its endpoint already matched, until the input ends.

mod describe;
mod facts;
mod intern;
mod links;
mod partition;
mod recorded;
mod recorder;
mod redundant;
mod samples;
mod skywalking_plugins;
mod traces;
mod vocabulary;

pub use self::recorder::SpanRecorder;
pub(crate) use self::{
    facts::{Protocol, Record, SpanFacts, Way},
    intern::Id,
    links::SpanKey,
    recorded::{Node, RecordedSpans},
    skywalking_plugins::Plugins,
    traces::Traces,
};
