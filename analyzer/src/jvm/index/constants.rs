//! Evaluates compile-time constants, each in the scope that declares it.

use super::{Index, TypeId};
use crate::jvm::syntax::Expression;

/// Why an expression has no value.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ConstantError {
    #[error("the constant `{0}` is not in the scanned sources, or is in several modules")]
    Unknown(String),
    #[error("the constant `{0}` is defined by itself")]
    Cycle(String),
    #[error("`{0}` is not a literal, a constant or a sum of those")]
    Unsupported(String),
    #[error("the expression is too large to evaluate")]
    TooLarge,
}

const MAX_DEPTH: usize = 256;
/// Each term is a step, and so is each byte of text. Java allows a constant 65,535 bytes.
const MAX_STEPS: usize = 100_000;

/// Constants of libraries that mappings and listeners use, by the end of their qualified names.
const WELL_KNOWN: [(&str, &str); 17] = [
    ("IntegrationContextUtils.ERROR_CHANNEL_BEAN_NAME", "errorChannel"),
    ("Sink.INPUT", "input"),
    ("Processor.INPUT", "input"),
    ("Processor.OUTPUT", "output"),
    ("Source.OUTPUT", "output"),
    ("StringUtils.EMPTY", ""),
    ("MediaType.ALL_VALUE", "*/*"),
    ("MediaType.APPLICATION_FORM_URLENCODED_VALUE", "application/x-www-form-urlencoded"),
    ("MediaType.APPLICATION_JSON_VALUE", "application/json"),
    ("MediaType.APPLICATION_OCTET_STREAM_VALUE", "application/octet-stream"),
    ("MediaType.APPLICATION_XML_VALUE", "application/xml"),
    ("MediaType.MULTIPART_FORM_DATA_VALUE", "multipart/form-data"),
    ("MediaType.TEXT_EVENT_STREAM_VALUE", "text/event-stream"),
    ("MediaType.TEXT_HTML_VALUE", "text/html"),
    ("MediaType.TEXT_PLAIN_VALUE", "text/plain"),
    ("HttpHeaders.ACCEPT", "Accept"),
    ("HttpHeaders.AUTHORIZATION", "Authorization"),
];

impl Index<'_> {
    /// The value of an expression that is written in `scope`, as text.
    pub(crate) fn evaluate(
        &self,
        scope: TypeId,
        expression: &Expression,
    ) -> Result<String, ConstantError> {
        let mut evaluation = Evaluation { index: self, open: Vec::new(), steps: 0 };
        evaluation.value(scope, expression, 0).map(Value::into_text)
    }

    fn constant(&self, scope: TypeId, name: &str) -> Option<(TypeId, &Expression)> {
        let qualified = |name: &str| {
            let (owner, field) = name.rsplit_once('.')?;
            self.field(self.resolve(scope, owner)?, field)
        };
        if name.contains('.') {
            return qualified(name).or_else(|| self.top_level_constant(scope, name));
        }
        self.enclosing(scope)
            .find_map(|owner| self.field(owner, name))
            .or_else(|| match self.single_import(scope, name) {
                Some(path) => qualified(path),
                None => {
                    self.wildcards(scope).find_map(|owner| qualified(&format!("{owner}.{name}")))
                }
            })
            .or_else(|| self.top_level_constant(scope, name))
    }

    fn top_level_constant(&self, scope: TypeId, name: &str) -> Option<(TypeId, &Expression)> {
        self.top_level(scope, name, |owner, name| self.field(owner, name))
    }

    fn field(&self, owner: TypeId, name: &str) -> Option<(TypeId, &Expression)> {
        self.lineage(owner).into_iter().find_map(|owner| {
            let (_, value) = self.get(owner).constants.iter().find(|(own, _)| own == name)?;
            Some((owner, value))
        })
    }

    fn well_known(&self, scope: TypeId, name: &str) -> Option<&'static str> {
        let written = self.single_import(scope, name).unwrap_or(name);
        let is_package = |start: &str| start.is_empty() || start.ends_with('.');
        let (_, value) = WELL_KNOWN
            .iter()
            .find(|(known, _)| written.strip_suffix(known).is_some_and(is_package))?;
        Some(value)
    }
}

enum Value {
    Text(String),
    Integer(i64),
}

impl Value {
    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Self::Integer(a.wrapping_add(b)),
            (a, b) => Self::Text(a.into_text() + &b.into_text()),
        }
    }

    fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Integer(number) => number.to_string(),
        }
    }
}

struct Evaluation<'i> {
    index: &'i Index<'i>,
    /// The definitions that are being evaluated.
    open: Vec<&'i Expression>,
    steps: usize,
}

impl Evaluation<'_> {
    fn value(
        &mut self,
        scope: TypeId,
        expression: &Expression,
        depth: usize,
    ) -> Result<Value, ConstantError> {
        self.steps += 1 + if let Expression::Text(text) = expression { text.len() } else { 0 };
        if depth > MAX_DEPTH || self.steps > MAX_STEPS {
            return Err(ConstantError::TooLarge);
        }
        match expression {
            Expression::Text(text) => Ok(Value::Text(text.clone())),
            Expression::Integer(number) => Ok(Value::Integer(*number)),
            Expression::Name(name) => self.named(scope, name, depth),
            Expression::Sum(terms) => {
                let values = terms.iter().map(|term| self.value(scope, term, depth + 1));
                let sum = values.collect::<Result<Vec<_>, _>>()?.into_iter().reduce(Value::plus);
                Ok(sum.unwrap_or(Value::Text(String::new())))
            }
            Expression::List(_) | Expression::Nested(_) => {
                Err(ConstantError::Unsupported("{…}".to_owned()))
            }
            Expression::Class(text) | Expression::Other(text) => {
                Err(ConstantError::Unsupported(text.clone()))
            }
        }
    }

    fn named(&mut self, scope: TypeId, name: &str, depth: usize) -> Result<Value, ConstantError> {
        let Some((owner, definition)) = self.index.constant(scope, name) else {
            let known = self.index.well_known(scope, name).map(|text| Value::Text(text.to_owned()));
            return known.ok_or_else(|| ConstantError::Unknown(name.to_owned()));
        };
        if self.open.iter().any(|open| std::ptr::eq(*open, definition)) {
            return Err(ConstantError::Cycle(name.to_owned()));
        }
        self.open.push(definition);
        let value = self.value(owner, definition, depth + 1);
        self.open.pop();
        value
    }
}
