//! Keeps what coverage needs of a span, so that no token lands on disk.

mod conditions;
mod paths;
mod redact;

use model::{DeclaredPaths, Inventory};
use opentelemetry_proto::tonic::{
    common::v1::{AnyValue, KeyValue, any_value::Value},
    trace::v1::{Span, TracesData, span::SpanKind},
};
use tracer::wire::{Use, graphql_root_fields, is_logged, only_ids, use_of};

use self::conditions::Conditions;
use crate::hosts::OwnHosts;

const CAPTURED_HEADER: &str = "http.request.header.";

/// What of a span is recorded.
#[derive(Debug, Default)]
pub struct Keep {
    /// Everything, as it came.
    pub all: bool,
    /// Further attributes, as they came. A final `*` stands for any rest of a key.
    pub keys: Vec<String>,
    /// Further attributes or captured headers that hold a test's id.
    pub test_tags: Vec<String>,
    /// What the system declares, where that is known.
    pub declared: Option<Declared>,
}

/// What an inventory says of the words and values that matching depends on. All else can go.
#[derive(Debug)]
pub struct Declared {
    paths: DeclaredPaths,
    conditions: Conditions,
    hosts: OwnHosts,
}

impl Declared {
    /// `aliases` and `base_paths` are what the user adds to the inventory's services.
    pub fn new(inventory: &Inventory, aliases: &[String], base_paths: &[String]) -> Self {
        let names = inventory.services.iter().map(|service| &service.name).chain(aliases);
        Self {
            paths: DeclaredPaths::new(inventory, base_paths),
            conditions: Conditions::new(inventory),
            hosts: OwnHosts::new(names),
        }
    }

    /// The request headers that tell one handler from another, in lower case.
    pub fn headers(&self) -> Vec<String> {
        self.conditions.header_names()
    }
}

impl Keep {
    pub(crate) fn strip(&self, traces: &mut TracesData) {
        if self.all {
            return;
        }
        for resource_spans in &mut traces.resource_spans {
            if let Some(resource) = &mut resource_spans.resource {
                self.strip_context(&mut resource.attributes);
            }
            for scope_spans in &mut resource_spans.scope_spans {
                if let Some(scope) = &mut scope_spans.scope {
                    self.strip_context(&mut scope.attributes);
                }
                scope_spans.spans.iter_mut().for_each(|span| self.strip_span(span));
            }
            let spans = resource_spans.scope_spans.iter_mut().flat_map(|scope| &mut scope.spans);
            paths::mask_all(&mut spans.collect::<Vec<_>>(), self);
        }
    }

    fn strip_span(&self, span: &mut Span) {
        if span.name.contains(' ') && span.attributes.iter().any(is_statement) {
            redact::statement(&mut span.name);
        }
        // SkyWalking names a consumer by its topics, with `;` between them, which is no path.
        if span.name.contains('/')
            && !(span.kind() == SpanKind::Consumer && span.name.contains("/Consumer"))
        {
            redact::route(&mut span.name);
        }
        redact::trace_state(&mut span.trace_state);
        let texts = span.attributes.iter().filter_map(|pair| Some((&*pair.key, text_of(pair)?)));
        if let Some((key, fields)) = graphql_root_fields(texts) {
            let value = Some(AnyValue { value: Some(Value::StringValue(fields)) });
            span.attributes.push(KeyValue { key: key.to_owned(), value, ..KeyValue::default() });
        }
        self.strip_attributes(&mut span.attributes);
        // An event's name and a status's message are free text, often an exception's.
        span.events.retain_mut(|event| {
            event.name.clear();
            event.attributes.retain(|pair| self.is_named(&pair.key) || is_logged(&pair.key));
            self.strip_attributes(&mut event.attributes);
            !event.attributes.is_empty()
        });
        if let Some(status) = &mut span.status {
            status.message.clear();
        }
        for link in &mut span.links {
            link.trace_state.clear();
            self.strip_context(&mut link.attributes);
        }
    }

    /// For what is no span, and so has no path that anything reads.
    fn strip_context(&self, attributes: &mut Vec<KeyValue>) {
        attributes.retain(|pair| !matches!(self.use_of(&pair.key), Some(Use::Route | Use::Url)));
        self.strip_attributes(attributes);
    }

    fn strip_attributes(&self, attributes: &mut Vec<KeyValue>) {
        let unknown = Conditions::default();
        let conditions = self.declared.as_ref().map_or(&unknown, |declared| &declared.conditions);
        let kept_value = |name: &str, value: &str| conditions.kept_parameter(name, value);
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
                Some(Use::Url | Use::Host) => edit(&|text| redact::url(text, &kept_value)),
                Some(Use::Query) => edit(&|text| redact::query(text, &kept_value)),
                Some(Use::Failure) => edit(&redact::failure),
                Some(Use::ClassName) => edit(&redact::class_name),
                Some(Use::Ids) => edit(&|text| *text = only_ids(key, text, &self.test_tags)),
                None => match key.strip_prefix(CAPTURED_HEADER) {
                    Some(header) if conditions.reads_header(header) => {
                        edit(&|text| *text = conditions.kept_header(header, text));
                    }
                    _ => return is_context(key),
                },
            }
            true
        });
    }

    /// What is read of an attribute, unless the user has asked to keep it as it came.
    fn use_of(&self, key: &str) -> Option<Use> {
        use_of(key, &self.test_tags).filter(|_| !self.is_named(key))
    }

    fn is_named(&self, key: &str) -> bool {
        self.keys.iter().any(|named| match named.strip_suffix('*') {
            Some(prefix) => key.starts_with(prefix),
            None => named == key,
        })
    }
}

/// Whether a key that [`use_of`] skips says where a span ran or what it worked on, and never
/// with what data.
fn is_context(key: &str) -> bool {
    matches!(
        key,
        "service.name"
            | "service.version"
            | "service.instance.id"
            | "k8s.cluster.name"
            | "k8s.deployment.name"
            | "telemetry.sdk.language"
            | "code.namespace"
            | "code.function"
            | "code.function.name"
            | "test.suite.name"
            | "db.name"
            | "db.namespace"
            | "db.instance"
            | "messaging.operation.name"
    )
}

fn is_statement(pair: &KeyValue) -> bool {
    matches!(pair.key.as_str(), "db.statement" | "db.query.text")
}

fn text_of(attribute: &KeyValue) -> Option<&str> {
    match attribute.value.as_ref()?.value.as_ref()? {
        Value::StringValue(text) => Some(text),
        _ => None,
    }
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
