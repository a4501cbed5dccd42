//! A span as sources lend it, and the sink that takes it.

mod activity;

use std::{fmt, time::Duration};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

pub use self::activity::{
    Activity, GraphQlStep, GrpcStatus, HttpExchange, MessageStep, Messaging, RpcCall,
};
use crate::{Action, Reason, Time};

/// Takes the spans of one worker thread.
///
/// Spans come in any order, a trace may be spread over all sinks, and a span may come twice.
pub trait SpanSink: Send {
    /// Takes one span. Every span that a source holds comes here, whatever its kind.
    fn span(&mut self, span: &Span<'_>);

    /// Takes a row of a source that holds only counts: `request` was served at least once in the
    /// `period` that begins at its `start`. Its `trace` identifies the row.
    fn tally(&mut self, request: &Span<'_>, period: Duration);

    /// Counts a record that was read and cannot be a hit, such as an hourly summary row.
    fn set_aside(&mut self, reason: Reason);

    /// Notes a sign of life other than a span, such as a heartbeat, from the agent of `service`.
    fn heard_from(&mut self, _service: &str) {}
}

/// What spancov needs of a span, with the attribute conventions of its tracer already resolved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a separate fact about the span")]
pub struct Span<'a> {
    /// The trace that it belongs to.
    pub trace: TraceId,
    /// The trace id as its store spells it, where that is not hex (SkyWalking).
    pub trace_label: Option<&'a str>,
    /// Its id within the trace. Zipkin lets a client span and its server span share one.
    pub id: SpanId,
    /// The span that caused it, in this service or in the calling one.
    pub parent: Option<SpanId>,
    /// The other spans that caused it, in any trace. A batch has one for each of its messages.
    pub links: &'a [Link],
    /// The name of the service that recorded it, as traced.
    pub service: &'a str,
    /// Its role.
    pub kind: SpanKind,
    /// The operation's name.
    pub name: &'a str,
    /// When it began.
    pub start: Option<Time>,
    /// Set if it is a line of an access log. Such a span is alone in its trace.
    pub logged: Option<Logged>,
    /// What it did.
    pub activity: Activity<'a>,
    /// The version of the service that recorded it.
    pub version: Option<&'a str>,
    /// Whether the tracer marked it as failed.
    pub error: bool,
    /// The controller method, where the span names one.
    pub handler: Option<HandlerName<'a>>,
    /// On a client span, the host that it called (with or without a port), if its URL has none.
    pub peer: Option<&'a str>,
    /// On a client span, the port that it called, if neither its URL nor `peer` has it.
    pub peer_port: Option<u16>,
    /// On a client or producer span, what it does to a cluster, a database or a queue.
    pub action: Option<Action<'a>>,
    /// On a server span, the calling service, where the source names it (SkyWalking).
    pub caller: Option<&'a str>,
    /// The id of the test that the request carried, decoded.
    pub test: Option<&'a str>,
    /// The id of the `spancov run` that the request carried, decoded.
    pub run: Option<&'a str>,
    /// Whether the span and its resource have the attributes that `--where` asks for.
    pub selected: bool,
    /// The attributes that say in which environment its service runs.
    pub environment: [Option<Attribute<'a>>; 3],
    /// The class of the exception that it ended with.
    pub exception: Option<&'a str>,
    /// What recorded it: an instrumentation library, or the number of a SkyWalking component.
    pub instrumentation: Option<&'a str>,
    /// Whether a proxy in front of its service recorded it, and not the application.
    pub is_proxy: bool,
    /// Whether it shows the application's own work, which a filter or a router does not do.
    pub is_application_work: bool,
}

impl<'a> Span<'a> {
    /// The HTTP request that it served or sent, if that is what it did.
    #[inline]
    pub fn http(&self) -> Option<&HttpExchange<'a>> {
        if let Activity::Http(exchange) = &self.activity { Some(exchange) } else { None }
    }

    /// Whether it shows work that entered its service: a request, a call or a message.
    #[inline]
    pub fn is_way_in(&self) -> bool {
        match self.activity {
            Activity::Http(_) | Activity::Rpc(_) => self.kind == SpanKind::Server,
            Activity::Message(message) => message.step != MessageStep::Send,
            Activity::GraphQl(_) => true,
            Activity::Other => false,
        }
    }
}

/// The span that a link leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link {
    /// Its trace.
    pub trace: TraceId,
    /// Its id within that trace.
    pub span: SpanId,
}

impl Link {
    /// Gives nothing for ids of zero, which tracers write for a message that came without a context.
    pub fn new(trace: TraceId, span: SpanId) -> Option<Self> {
        (trace != TraceId::NONE && span.0 != 0).then_some(Self { trace, span })
    }

    /// The same for ids as text.
    pub fn parse(trace: &str, span: &str) -> Option<Self> {
        Self::new(TraceId::parse(trace), SpanId::parse(span))
    }
}

/// The attributes that say in which environment a service runs. Of the first three, which mean the
/// same, the earliest that a span has is used.
pub const ENVIRONMENT_KEYS: [&str; 5] = [
    "deployment.environment.name",
    "deployment.environment",
    "env",
    "k8s.namespace.name",
    "service.namespace",
];

/// A key and its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute<'a> {
    /// The key, as `--where` takes it.
    pub key: &'static str,
    /// The value.
    pub value: &'a str,
}

/// The service of the lines of an access log that was given without one: the system's front door.
pub const UNNAMED_GATEWAY: &str = "(gateway)";

/// How little a line of an access log may tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Logged {
    /// The request began at the span's `start` or less than this long after it.
    pub start_within: Duration,
    /// Whether the line would show a test's id if the request had carried one.
    pub shows_tags: bool,
}

/// A controller method as a tracer names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandlerName<'a> {
    /// The class, simple or qualified. Some tracers leave it out.
    pub class: Option<&'a str>,
    /// The method's bare name.
    pub method: &'a str,
}

/// The role of a span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SpanKind {
    /// A request that its service served, by any protocol.
    Server,
    /// A call that its service made, by any protocol.
    Client,
    /// A message that its service got.
    Consumer,
    /// A message that its service sent.
    Producer,
    /// Anything else.
    #[default]
    Internal,
}

/// A trace's id. Hex ids keep their value, so letter case and leading zeros do not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TraceId([u64; 2]);

impl TraceId {
    /// What a span without a trace id has. Each such span is a trace of its own.
    pub const NONE: Self = Self([0, 0]);

    /// The value of `text` if it is hex of up to 128 bits, none if it is empty, else a hash of it.
    pub fn parse(text: &str) -> Self {
        if text.is_empty() {
            return Self::NONE;
        }
        if let ([high, low], []) = text.as_bytes().as_chunks()
            && let (Some(high), Some(low)) = (hex_word(high), hex_word(low))
        {
            return Self([high, low]);
        }
        u128::from_str_radix(text, 16).unwrap_or_else(|_| xxh3_128(text.as_bytes())).into()
    }

    /// Its upper 64 bits, which are zero in the ids of older tracers.
    #[inline]
    pub fn high(self) -> u64 {
        self.0[0]
    }

    /// Its lower 64 bits.
    #[inline]
    pub fn low(self) -> u64 {
        self.0[1]
    }
}

impl From<u128> for TraceId {
    // Two halves keep the alignment at 8, and with it the records that hold an id small.
    #[expect(clippy::cast_possible_truncation, reason = "each cast takes one half")]
    #[inline]
    fn from(id: u128) -> Self {
        Self([(id >> 64) as u64, id as u64])
    }
}

impl fmt::Display for TraceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [0, low] => write!(f, "{low:016x}"),
            [high, low] => write!(f, "{high:016x}{low:016x}"),
        }
    }
}

/// A span's id within its trace. Zero stands for none: such spans are never duplicates or parents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpanId(pub u64);

impl SpanId {
    /// The value of `text` if it is hex of up to 64 bits, zero if it is empty, else a hash of it.
    pub fn parse(text: &str) -> Self {
        if text.is_empty() {
            return Self(0);
        }
        let usual = text.as_bytes().try_into().ok().and_then(hex_word);
        let number = usual.or_else(|| u64::from_str_radix(text, 16).ok());
        Self(number.unwrap_or_else(|| xxh3_64(text.as_bytes())))
    }
}

/// The value of sixteen hex digits, which is how nearly every id is written. The digits of an id are
/// random, so a table is several times as fast as a test for each that the processor cannot predict.
#[inline]
fn hex_word(digits: &[u8; 16]) -> Option<u64> {
    const NO_DIGIT: u8 = u8::MAX;
    static VALUES: [u8; 256] = {
        let (mut values, mut value) = ([NO_DIGIT; 256], 0);
        while value < 16 {
            let digit = b"0123456789abcdef"[value as usize];
            values[digit as usize] = value;
            values[digit.to_ascii_uppercase() as usize] = value;
            value += 1;
        }
        values
    };
    let (mut word, mut all_bits) = (0, 0);
    for &digit in digits {
        let value = VALUES[usize::from(digit)];
        (word, all_bits) = (word << 4 | u64::from(value), all_bits | value);
    }
    (all_bits != NO_DIGIT).then_some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_has_its_value_at_any_length_and_in_either_case() {
        assert_eq!(SpanId::parse("0123456789abcDEF"), SpanId(0x0123_4567_89ab_cdef));
        assert_eq!(SpanId::parse("123456789ABCdef"), SpanId(0x0123_4567_89ab_cdef));
        let trace = TraceId::parse("fedcba98765432100123456789ABCDEF");
        assert_eq!((trace.high(), trace.low()), (0xfedc_ba98_7654_3210, 0x0123_4567_89ab_cdef));
        let not_hex = "0123456789abcdeg";
        assert_eq!(SpanId::parse(not_hex), SpanId(xxh3_64(not_hex.as_bytes())));
    }
}
