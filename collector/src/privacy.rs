//! Keeps what coverage needs of a span, so that no token lands on disk.

mod redact;

use opentelemetry_proto::tonic::{
    common::v1::{AnyValue, KeyValue, any_value::Value},
    trace::v1::{Span, TracesData},
};
use tracer::wire::{Use, is_logged, only_ids, use_of};

/// What of a span is recorded.
#[derive(Clone, Debug, Default)]
pub struct Keep {
    /// Everything, as it came.
    pub all: bool,
    /// Further attributes, as they came. A final `*` stands for any rest of a key.
    pub keys: Vec<String>,
    /// Further attributes or captured headers that hold a test's id.
    pub test_tags: Vec<String>,
}

impl Keep {
    pub(crate) fn strip(&self, traces: &mut TracesData) {
        if self.all {
            return;
        }
        for resource_spans in &mut traces.resource_spans {
            if let Some(resource) = &mut resource_spans.resource {
                self.strip_attributes(&mut resource.attributes);
            }
            for scope_spans in &mut resource_spans.scope_spans {
                if let Some(scope) = &mut scope_spans.scope {
                    self.strip_attributes(&mut scope.attributes);
                }
                scope_spans.spans.iter_mut().for_each(|span| self.strip_span(span));
            }
        }
    }

    fn strip_span(&self, span: &mut Span) {
        if span.name.contains(' ') && span.attributes.iter().any(is_statement) {
            redact::statement(&mut span.name);
        }
        if span.name.contains('/') {
            redact::route(&mut span.name);
        }
        redact::trace_state(&mut span.trace_state);
        self.strip_attributes(&mut span.attributes);
        // An event's name and a status's message are free text, often an exception's.
        span.events.retain_mut(|event| {
            event.name.clear();
            event.attributes.retain(|pair| self.is_named(&pair.key) || is_logged(&pair.key));
            !event.attributes.is_empty()
        });
        if let Some(status) = &mut span.status {
            status.message.clear();
        }
        for link in &mut span.links {
            link.trace_state.clear();
            self.strip_attributes(&mut link.attributes);
        }
    }

    fn strip_attributes(&self, attributes: &mut Vec<KeyValue>) {
        attributes.retain_mut(|KeyValue { key, value, .. }| {
            if self.is_named(key) {
                return true;
            }
            let mut edit = |edit: &dyn Fn(&mut String)| {
                if let Some(value) = value {
                    edit_text(value, edit);
                }
            };
            match use_of(key, &self.test_tags) {
                Some(Use::Whole) => {}
                Some(Use::Route) => edit(&redact::route),
                Some(Use::Url) => edit(&redact::url),
                Some(Use::Failure) => edit(&redact::failure),
                Some(Use::Ids) => edit(&|text| *text = only_ids(key, text, &self.test_tags)),
                None if key == "url.query" => edit(&redact::query),
                None => return is_context(key),
            }
            true
        });
    }

    fn is_named(&self, key: &str) -> bool {
        self.keys.iter().any(|named| match named.strip_suffix('*') {
            Some(prefix) => key.starts_with(prefix),
            None => named == key,
        })
    }
}

/// Whether a key that [`use_of`] passes over says where a span ran or what it worked on, and never
/// with what data.
fn is_context(key: &str) -> bool {
    matches!(
        key,
        "service.name"
            | "service.namespace"
            | "service.version"
            | "service.instance.id"
            | "deployment.environment"
            | "deployment.environment.name"
            | "k8s.cluster.name"
            | "k8s.namespace.name"
            | "k8s.deployment.name"
            | "telemetry.sdk.language"
            | "server.port"
            | "net.peer.port"
            | "error.type"
            | "code.namespace"
            | "code.function"
            | "code.function.name"
            | "test.suite.name"
            | "rpc.service"
            | "rpc.method"
            | "db.name"
            | "db.namespace"
            | "db.instance"
            | "messaging.operation.name"
            | "rabbit.queue"
    )
}

fn is_statement(pair: &KeyValue) -> bool {
    matches!(pair.key.as_str(), "db.statement" | "db.query.text")
}

/// Edits a string, or those of a list. A map or bytes could hold anything, and are emptied.
fn edit_text(AnyValue { value }: &mut AnyValue, edit: &dyn Fn(&mut String)) {
    match value {
        Some(Value::StringValue(text)) => edit(text),
        Some(Value::ArrayValue(list)) => {
            list.values.iter_mut().for_each(|item| edit_text(item, edit));
        }
        Some(Value::KvlistValue(_) | Value::BytesValue(_)) => *value = None,
        _ => {}
    }
}
