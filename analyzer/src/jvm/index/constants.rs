//! Evaluates compile-time constants, each in the scope that declares it.

use super::{Index, TypeId};
use crate::{
    code::Code,
    eval::{Eval, Host},
    jvm::syntax::Expression,
};

/// Why an expression has no value.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ConstantError {
    #[error("the constant `{0}` is not in the scanned sources, or is in several modules")]
    Unknown(String),
    #[error("the constant `{0}` is defined by itself, or is too long")]
    Endless(String),
    #[error("`{0}` is not a literal, a constant or a sum of those")]
    Unsupported(String),
    #[error("the expression is too large to evaluate")]
    TooLarge,
}

/// How many constants one expression may depend on.
const MAX_CONSTANTS: usize = 256;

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
        if let Expression::Text(text) = expression {
            return Ok(text.clone());
        }
        let mut constants = Constants { index: self, found: Vec::new() };
        let program = constants.program(scope, expression)?;
        let mut eval = Eval::for_fragment(constants);
        let value = eval.run_fragment(&program);
        eval.known_text(&value).ok_or_else(|| match eval.host.found.first() {
            Some((name, ..)) => ConstantError::Endless((*name).to_owned()),
            None => ConstantError::TooLarge,
        })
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

/// Gathers the constants on which an expression depends. Each becomes a variable that is named for
/// its position, so that the evaluator needs no rules of scope.
struct Constants<'i> {
    index: &'i Index<'i>,
    /// The name of each as it was first written, its scope and its definition.
    found: Vec<(&'i str, TypeId, &'i Expression)>,
}

impl<'i> Constants<'i> {
    /// An expression, after the definitions that it needs.
    fn program(
        &mut self,
        scope: TypeId,
        expression: &'i Expression,
    ) -> Result<Code, ConstantError> {
        let (value, mut steps) = (self.lower(scope, expression)?, Vec::new());
        while let Some(&(_, owner, definition)) = self.found.get(steps.len()) {
            if steps.len() == MAX_CONSTANTS {
                return Err(ConstantError::TooLarge);
            }
            steps
                .push(Code::Define(steps.len().to_string(), self.lower(owner, definition)?.into()));
        }
        steps.push(value);
        Ok(Code::Block(steps))
    }

    fn lower(&mut self, scope: TypeId, expression: &'i Expression) -> Result<Code, ConstantError> {
        match expression {
            Expression::Text(text) => Ok(Code::Text(text.clone())),
            Expression::Integer(number) => Ok(Code::Integer(*number)),
            Expression::Name(name) => self.variable(scope, name),
            Expression::Sum(terms) if terms.is_empty() => Ok(Code::Text(String::new())),
            Expression::Sum(terms) => {
                let terms = terms.iter().map(|term| self.lower(scope, term));
                terms.collect::<Result<_, _>>().map(Code::Sum)
            }
            Expression::List(_) | Expression::Nested(_) => {
                Err(ConstantError::Unsupported("{…}".to_owned()))
            }
            Expression::Class(text) | Expression::Other(text) => {
                Err(ConstantError::Unsupported(text.clone()))
            }
        }
    }

    fn variable(&mut self, scope: TypeId, name: &'i str) -> Result<Code, ConstantError> {
        let Some((owner, definition)) = self.index.constant(scope, name) else {
            let known = self.index.well_known(scope, name).map(|text| Code::Text(text.to_owned()));
            return known.ok_or_else(|| ConstantError::Unknown(name.to_owned()));
        };
        let known = self.found.iter().position(|(.., own)| std::ptr::eq(*own, definition));
        let position = known.unwrap_or(self.found.len());
        self.found.extend(known.is_none().then_some((name, owner, definition)));
        Ok(Code::Name(position.to_string()))
    }
}

/// A constant holds no call, so the host has nothing to add.
impl Host<'_> for Constants<'_> {}
