//! The texts of a prefix, through a helper's parameters, variables and `@ConfigurationProperties`.

use super::Prefix;
use crate::jvm::{
    build::Config,
    index::TypeId,
    spring::{
        annotations::{self, PROPERTIES},
        texts,
    },
    syntax::{Code, Function, decapitalised},
};

/// Variables may be defined by each other.
const MAX_DEPTH: usize = 12;

enum Value<'i> {
    Text(String),
    Properties(Properties<'i>),
}

/// An object that the configuration fills in.
struct Properties<'i> {
    class: TypeId,
    key: String,
    /// The arguments of its constructor, and the type in which they are written.
    arguments: (TypeId, &'i [Code]),
}

/// The code of one function, as one application is configured.
#[derive(Clone, Copy)]
struct Scope<'i> {
    prefix: &'i Prefix<'i>,
    config: &'i Config,
    function: &'i Function,
    given: &'i [(&'i str, &'i Code, &'i Function)],
    depth: usize,
}

impl Prefix<'_> {
    /// What comes from `@Value` stays a placeholder.
    pub(super) fn text(&self, code: &Code, config: &Config) -> Option<String> {
        Scope { prefix: self, config, function: self.function, given: &self.given, depth: 0 }
            .text(code)
    }
}

impl<'i> Scope<'i> {
    fn text(self, code: &'i Code) -> Option<String> {
        if let Value::Text(text) = self.value(code)? { Some(text) } else { None }
    }

    fn value(mut self, code: &'i Code) -> Option<Value<'i>> {
        self.depth += 1;
        match code {
            _ if self.depth > MAX_DEPTH => None,
            Code::Text(text) => Some(Value::Text(text.clone())),
            Code::Integer(number) => Some(Value::Text(number.to_string())),
            Code::Sum(terms) => {
                terms.iter().map(|term| self.text(term)).collect::<Option<_>>().map(Value::Text)
            }
            Code::Name(name) => self.named(name.trim_start_matches("this.")),
            Code::Member(object, name) => self.property(self.value(object)?, name),
            Code::Call(getter) if getter.arguments.is_empty() => {
                let name = getter.name.strip_prefix("get").unwrap_or(&getter.name);
                self.property(self.value(getter.receiver.as_deref()?)?, &decapitalised(name))
            }
            _ => None,
        }
    }

    fn named(self, name: &str) -> Option<Value<'i>> {
        let Prefix { index, owner, .. } = *self.prefix;
        if let Some((_, code, function)) = self.given.iter().find(|(own, ..)| *own == name) {
            return Self { function, given: &[], ..self }.value(code);
        }
        let steps = self.function.code().into_iter().flat_map(Code::walk);
        let values = steps.filter_map(|step| match step {
            Code::Declare(variable, value) if variable.name == name => value.as_deref(),
            Code::Assign(to, value) if matches!(&**to, Code::Name(to) if to == name) => Some(value),
            _ => None,
        });
        match values.collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return self.value(only),
            _ => return None,
        }
        let text = texts::text(index, owner, self.function, &Code::Name(name.to_owned()));
        text.map(Value::Text).or_else(|| match name.rsplit_once('.') {
            Some((object, field)) => self.property(self.named(object)?, field),
            None => self.injected(name),
        })
    }

    /// A parameter or a field whose class is a `@ConfigurationProperties`.
    fn injected(self, name: &str) -> Option<Value<'i>> {
        let Prefix { index, owner, .. } = *self.prefix;
        let parameters = self.function.parameters.iter().flatten();
        let parameters = parameters.map(|parameter| (&parameter.name, Some(&parameter.type_name)));
        let fields = index.members(owner).fields.iter().map(|field| &field.variable);
        let mut all = parameters.chain(fields.map(|field| (&field.name, field.type_name.as_ref())));
        let class = index.resolve(owner, &all.find(|(own, _)| *own == name)?.1?.name)?;
        let keys =
            annotations::on_type(index, class, PROPERTIES)?.texts(index, &["prefix", "value"]);
        let key = keys.into_iter().next()?.ok()?;
        Some(Value::Properties(Properties { class, key, arguments: (class, &[]) }))
    }

    /// The configured value of a field, or else the one with which it starts.
    fn property(self, object: Value<'i>, name: &str) -> Option<Value<'i>> {
        let Value::Properties(Properties { class, key, arguments: (caller, arguments) }) = object
        else {
            return None;
        };
        let key = format!("{key}.{name}");
        if let Some(configured) = self.config.raw(&key) {
            return Some(Value::Text(configured.to_owned()));
        }
        let index = self.prefix.index;
        let members = index.members(class);
        let field = members.fields.iter().find(|field| field.variable.name == name)?;
        let constructor = members
            .constructors
            .iter()
            .find(|constructor| constructor.parameters.len() == arguments.len());
        // Lombok's constructor and a record's take the fields in order.
        let order: Vec<_> = match constructor {
            Some(own) => own.parameters.iter().map(|parameter| &parameter.name).collect(),
            None => members.fields.iter().map(|field| &field.variable.name).collect(),
        };
        let (scope, start) = match order.iter().position(|own| *own == name) {
            _ if arguments.is_empty() => (class, field.value.as_ref()),
            Some(position) if order.len() == arguments.len() => (caller, arguments.get(position)),
            _ => return None,
        };
        match start {
            Some(Code::Text(text)) => Some(Value::Text(text.clone())),
            Some(Code::Name(constant)) => texts::field(index, scope, constant).map(Value::Text),
            Some(Code::New(new)) => {
                let class = index.resolve(scope, &new.type_name.name)?;
                Some(Value::Properties(Properties {
                    class,
                    key,
                    arguments: (scope, &new.arguments),
                }))
            }
            Some(_) => None,
            None => {
                let class = index.resolve(class, &field.variable.type_name.as_ref()?.name)?;
                Some(Value::Properties(Properties { class, key, arguments: (class, &[]) }))
            }
        }
    }
}
