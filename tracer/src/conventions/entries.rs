//! The RPC method or the destination by which work entered a service other than by HTTP.

use model::{Entry, Span, SpanKind};

use super::{Attributes, keys::Field};

/// The beginnings of the names that frameworks serve or listen to by themselves.
const BUILT_IN: [&str; 7] = [
    "grpc.health.",
    "grpc.reflection.",
    "grpc.channelz.",
    "org.apache.dubbo.",
    "opentelemetry.proto.",
    "springCloudBus",
    "amq.rabbitmq.reply-to",
];

impl Attributes<'_> {
    /// Gives nothing for a span that names no protocol, such as the root of a traced build.
    pub(super) fn entry<'s>(&'s self, span: &Span<'s>) -> Option<Entry<'s>> {
        if span.kind != SpanKind::Consumer || self.get(Field::Temporary) == Some("true") {
            return None;
        }
        let entry = self.destination(span.name).or_else(|| self.rpc_method(span.name))?;
        let is_built_in = |name: &str| BUILT_IN.iter().any(|prefix| name.starts_with(prefix));
        let names = [entry.name, self.get(Field::RpcService).unwrap_or_default()];
        (!names.into_iter().any(is_built_in)).then_some(entry)
    }

    fn destination<'s>(&'s self, span_name: &'s str) -> Option<Entry<'s>> {
        // SkyWalking has the broker only in the span's name: `Kafka/paid/Consumer/billing`.
        let in_name = || span_name.split('/').next().filter(|_| span_name.contains("/Consumer"));
        let system = self.get(Field::Broker).or_else(in_name)?;
        Some(Entry { system, name: self.message_destination()? })
    }

    fn rpc_method<'s>(&'s self, span_name: &'s str) -> Option<Entry<'s>> {
        let (system, method) = (self.get(Field::Rpc), self.get(Field::RpcMethod));
        // Older conventions split the name in two attributes, and the span's own has it whole.
        let whole = method.filter(|method| method.contains('/')).unwrap_or(span_name);
        let name = whole.trim_start_matches('/');
        let is_method = name.split_once('/').is_some_and(|(service, _)| service.contains('.'));
        // The keys `grpc.path` and `grpc.status_code` show an RPC, and do not hold its system's name.
        let is_word = |system: &&str| system.starts_with(char::is_alphabetic);
        (system.or(method).is_some() || is_method && !name.contains([' ', ':']))
            .then(|| Entry { system: system.filter(is_word).unwrap_or("rpc"), name })
    }
}
