//! Finds Spring's annotations on an element, also behind a project's own, with `@AliasFor` applied.

use std::collections::BTreeMap;

use crate::jvm::{
    index::{ConstantError, Index, TypeId},
    syntax::{Annotation, Expression, Function, simple_name},
};

/// The qualified names of annotations that play one role.
pub(super) type Family = &'static [&'static str];

pub(super) const MAPPING: Family = &[
    "org.springframework.web.bind.annotation.RequestMapping",
    "org.springframework.web.bind.annotation.GetMapping",
    "org.springframework.web.bind.annotation.PostMapping",
    "org.springframework.web.bind.annotation.PutMapping",
    "org.springframework.web.bind.annotation.PatchMapping",
    "org.springframework.web.bind.annotation.DeleteMapping",
    "org.springframework.web.service.annotation.HttpExchange",
    "org.springframework.web.service.annotation.GetExchange",
    "org.springframework.web.service.annotation.PostExchange",
    "org.springframework.web.service.annotation.PutExchange",
    "org.springframework.web.service.annotation.PatchExchange",
    "org.springframework.web.service.annotation.DeleteExchange",
];
pub(super) const CONTROLLER: Family = &[
    "org.springframework.stereotype.Controller",
    "org.springframework.web.bind.annotation.RestController",
    REPOSITORY_CONTROLLER[0],
    REPOSITORY_CONTROLLER[1],
];
pub(super) const REPOSITORY_CONTROLLER: Family = &[
    "org.springframework.data.rest.webmvc.RepositoryRestController",
    "org.springframework.data.rest.webmvc.BasePathAwareController",
];
pub(super) const COMPONENT: Family = &[
    "org.springframework.stereotype.Component",
    "org.springframework.stereotype.Service",
    "org.springframework.stereotype.Repository",
    "org.springframework.context.annotation.Configuration",
    "org.springframework.boot.autoconfigure.SpringBootApplication",
    "jakarta.inject.Named",
    "javax.inject.Named",
];
pub(super) const APPLICATION: Family = &[
    "org.springframework.boot.autoconfigure.SpringBootApplication",
    "org.springframework.cloud.client.SpringCloudApplication",
];
/// What makes an application of a class with a `main` method.
pub(super) const BOOT_CONFIGURATION: Family = &[
    "org.springframework.boot.autoconfigure.EnableAutoConfiguration",
    "org.springframework.boot.SpringBootConfiguration",
];
pub(super) const COMPONENT_SCAN: Family = &["org.springframework.context.annotation.ComponentScan"];
pub(super) const PROPERTY_SOURCE: Family =
    &["org.springframework.context.annotation.PropertySource"];
pub(super) const PROPERTIES: Family =
    &["org.springframework.boot.context.properties.ConfigurationProperties"];
pub(super) const BEAN: Family = &["org.springframework.context.annotation.Bean"];
pub(super) const IMPORT: Family = &["org.springframework.context.annotation.Import"];
pub(super) const ZUUL: Family = &["org.springframework.cloud.netflix.zuul.EnableZuulProxy"];
pub(super) const FEIGN_CLIENT: Family = &[
    "org.springframework.cloud.openfeign.FeignClient",
    "org.springframework.cloud.netflix.feign.FeignClient",
];
const ALIAS_FOR: &str = "org.springframework.core.annotation.AliasFor";

/// The annotations for whose sake a file is parsed.
const TELLING: [Family; 7] =
    [MAPPING, CONTROLLER, APPLICATION, BOOT_CONFIGURATION, COMPONENT_SCAN, PROPERTY_SOURCE, ZUUL];

pub(super) fn telling_names() -> Vec<&'static str> {
    TELLING.into_iter().flatten().map(|name| simple_name(name)).collect()
}

pub(super) fn is_telling(index: &Index<'_>, id: TypeId) -> bool {
    TELLING.iter().any(|family| on_type(index, id, family).is_some())
}

/// One of Spring's annotations as it takes effect.
pub(super) struct Merged<'i> {
    /// The simple name of Spring's annotation.
    pub(super) name: &'static str,
    /// The line of the annotation on the element.
    pub(super) line: u32,
    attributes: Attributes<'i>,
}

/// An expression and the scope in which it is written.
pub(super) type Value<'i> = (TypeId, &'i Expression);
type Attributes<'i> = BTreeMap<&'i str, Value<'i>>;

impl<'i> Merged<'i> {
    /// The items of the first of these attributes that has any.
    pub(super) fn items(&self, names: &[&str]) -> Vec<Value<'i>> {
        let values = names.iter().filter_map(|name| self.attributes.get(name));
        let mut lists = values.map(|(scope, value)| {
            value.items().iter().map(|item| (*scope, item)).collect::<Vec<_>>()
        });
        lists.find(|items| !items.is_empty()).unwrap_or_default()
    }

    pub(super) fn texts(
        &self,
        index: &Index<'_>,
        names: &[&str],
    ) -> Vec<Result<String, ConstantError>> {
        self.items(names).into_iter().map(|(scope, item)| index.evaluate(scope, item)).collect()
    }

    /// Like [`Self::texts`], for values that only describe: an unknown constant stays as written.
    pub(super) fn descriptions(&self, index: &Index<'_>, names: &[&str]) -> Vec<String> {
        let describe = |text| match text {
            Ok(text)
            | Err(
                ConstantError::Unknown(text)
                | ConstantError::Endless(text)
                | ConstantError::Unsupported(text),
            ) => text,
            Err(ConstantError::TooLarge) => "…".to_owned(),
        };
        self.texts(index, names).into_iter().map(describe).collect()
    }
}

pub(super) fn on_type<'i>(index: &'i Index<'i>, id: TypeId, family: Family) -> Option<Merged<'i>> {
    find(index, id, &index.get(id).annotations, family)
}

/// The nearest member of `family` among `annotations` and the annotations on those.
pub(super) fn find<'i>(
    index: &'i Index<'i>,
    scope: TypeId,
    annotations: &'i [Annotation],
    family: Family,
) -> Option<Merged<'i>> {
    let mut level: Vec<_> = annotations
        .iter()
        .map(|annotation| Use::new(scope, annotation, annotation.line, Vec::new()))
        .collect();
    let mut seen = Vec::new();
    while !level.is_empty() {
        if let Some(merged) = level.iter().find_map(|used| used.merge(index, family)) {
            return Some(merged);
        }
        let mut deeper = Vec::new();
        for used in level {
            if let Some(own) =
                index.resolve(used.scope, &used.annotation.name).filter(|own| !seen.contains(own))
            {
                seen.push(own);
                let overrides = used.overrides_below(index, own);
                let metas = index.get(own).annotations.iter();
                deeper.extend(metas.map(|meta| Use::new(own, meta, used.line, overrides.clone())));
            }
        }
        level = deeper;
    }
    None
}

/// An annotation on the element, or on the way from there to Spring's.
struct Use<'i> {
    scope: TypeId,
    annotation: &'i Annotation,
    line: u32,
    /// What the annotations nearer to the element set, weakest first.
    overrides: Vec<Override<'i>>,
}

#[derive(Clone, Copy)]
struct Override<'i> {
    /// The simple name of the annotation that is meant; none if only the attribute's name is shared.
    target: Option<&'i str>,
    attribute: &'i str,
    value: Value<'i>,
}

impl<'i> Use<'i> {
    fn new(
        scope: TypeId,
        annotation: &'i Annotation,
        line: u32,
        overrides: Vec<Override<'i>>,
    ) -> Self {
        Self { scope, annotation, line, overrides }
    }

    fn merge(&self, index: &Index<'_>, family: Family) -> Option<Merged<'i>> {
        let name =
            family.iter().find(|known| index.means(self.scope, &self.annotation.name, known))?;
        // `@GetMapping` hands its attributes on to `@RequestMapping`, so an alias may aim at either.
        let is_meant = |target: &str| family.iter().any(|known| simple_name(known) == target);
        let canonical = |name| {
            if [MAPPING, REPOSITORY_CONTROLLER].contains(&family) && matches!(name, "value" | "url")
            {
                "path"
            } else {
                name
            }
        };
        let attributes =
            self.attributes(is_meant).map(|(name, value)| (canonical(name), value)).collect();
        Some(Merged { name: simple_name(name), line: self.line, attributes })
    }

    /// Its arguments, then the values that replace them.
    fn attributes(
        &self,
        is_meant: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = (&'i str, Value<'i>)> {
        let own = self
            .annotation
            .arguments
            .iter()
            .map(|(name, value)| (name.as_str(), (self.scope, value)));
        let overrides =
            self.overrides.iter().filter(move |alias| alias.target.is_none_or(&is_meant));
        own.chain(overrides.map(|alias| (alias.attribute, alias.value)))
    }

    /// The overrides for the annotations on `own`, which is this annotation's declaration.
    fn overrides_below(&self, index: &'i Index<'i>, own: TypeId) -> Vec<Override<'i>> {
        let declared = index.get(own);
        let given: Attributes<'i> = self.attributes(|target| target == declared.name).collect();
        let has_value = declared.functions.iter().any(|function| function.name == "value");
        let (mut defaults, mut explicit) = (Vec::new(), Vec::new());
        for function in &declared.functions {
            let (target, attribute) = alias(index, own, function);
            // Two attributes of one annotation may stand for each other.
            let twin = given.get(attribute).filter(|_| target.is_none());
            // In Kotlin, an argument with no name goes to the first attribute.
            let is_first = !has_value && std::ptr::eq(function, &raw const declared.functions[0]);
            let twin = twin.or(given.get("value").filter(|_| is_first));
            if target.is_none() && function.name == "value" && attribute == "value" {
                continue;
            }
            let with = |value| Override { target, attribute, value };
            match given.get(function.name.as_str()).or(twin) {
                Some(value) => explicit.push(with(*value)),
                None => defaults.extend(function.default.as_ref().map(|value| with((own, value)))),
            }
        }
        [defaults, explicit, self.overrides.clone()].concat()
    }
}

/// The annotation and the attribute for which an attribute stands.
fn alias<'i>(
    index: &Index<'_>,
    owner: TypeId,
    function: &'i Function,
) -> (Option<&'i str>, &'i str) {
    let alias = function
        .annotations
        .iter()
        .find(|annotation| index.means(owner, &annotation.name, ALIAS_FOR));
    let argument = |name| alias.and_then(|alias| alias.argument(name));
    let target = match argument("annotation") {
        Some(Expression::Class(name)) => Some(simple_name(name)),
        _ => None,
    };
    match argument("attribute").or(argument("value")) {
        Some(Expression::Text(attribute)) => (target, attribute),
        _ => (target, &function.name),
    }
}

/// What a `@Value` among `annotations` asks for.
pub(super) fn injected(
    index: &Index<'_>,
    scope: TypeId,
    annotations: &[Annotation],
) -> Option<String> {
    let value = annotations.iter().find(|annotation| simple_name(&annotation.name) == "Value")?;
    index.evaluate(scope, value.argument("value")?).ok()
}
