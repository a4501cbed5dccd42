//! What annotations say about a route besides its mapping, and the labels that follow.

use std::collections::BTreeSet;

use model::{Endpoint, Method, Routing};

use crate::jvm::{
    index::{Declaration, Hierarchy, Index, TypeId},
    syntax::{Annotation, Expression, TypeKind, simple_name},
};

const HEALTH_WORDS: [&str; 13] = [
    "alive",
    "health",
    "health-check",
    "health_check",
    "healthcheck",
    "healthz",
    "heartbeat",
    "liveness",
    "livez",
    "ping",
    "readiness",
    "readyz",
    "isalive",
];
/// Annotations that every handler has, or that say nothing about one.
const UNREMARKABLE: [&str; 7] =
    ["Override", "Path", "Target", "Retention", "Documented", "Inherited", "MustBeDocumented"];

#[derive(Clone, Default)]
pub(super) struct Marks {
    annotations: BTreeSet<String>,
    pub(super) is_conditional: bool,
    pub(super) is_deprecated: bool,
    /// Profile expressions that must all hold.
    pub(super) profiles: Vec<String>,
}

impl Marks {
    /// The marks of a bean. Spring looks for conditions on its own class only.
    pub(super) fn of_class(index: &Index<'_>, id: TypeId) -> Self {
        let mut marks = Self::default();
        marks.add_conditions(index, id, &index.get(id).annotations);
        for owner in Hierarchy::of(index, id).types() {
            marks.add(index, owner, &index.get(owner).annotations);
        }
        marks
    }

    /// These, with the marks of every declaration of a method.
    pub(super) fn with_method(&self, index: &Index<'_>, method: &[Declaration<'_>]) -> Self {
        let mut marks = self.clone();
        for declaration in method {
            marks.add(index, declaration.owner, &declaration.function.annotations);
        }
        marks
    }

    /// Adds the profiles and conditions of a class or a `@Bean` method.
    pub(super) fn add_conditions(&mut self, index: &Index<'_>, scope: TypeId, on: &[Annotation]) {
        for (scope, annotation) in with_metas(index, scope, on) {
            match simple_name(&annotation.name) {
                "Profile" | "IfBuildProfile" => match profile(index, scope, annotation) {
                    Some(expression) => self.profiles.push(expression),
                    None => self.is_conditional = true,
                },
                "IfBuildProperty"
                | "UnlessBuildProperty"
                | "UnlessBuildProfile"
                | "EndpointDisabled" => self.is_conditional = true,
                name => self.is_conditional |= name.starts_with("Conditional"),
            }
        }
    }

    /// Adds the names of annotations, and whether they deprecate.
    pub(super) fn add(&mut self, index: &Index<'_>, scope: TypeId, annotations: &[Annotation]) {
        for (_, annotation) in with_metas(index, scope, annotations) {
            let name = simple_name(&annotation.name);
            // OpenAPI's `@Operation` says it with an attribute.
            self.is_deprecated |= name == "Deprecated"
                || matches!(annotation.argument("deprecated"), Some(Expression::Text(it)) if it == "true");
            let is_mapping = name.ends_with("Mapping") || Method::parse(name).is_some();
            if !is_mapping && !UNREMARKABLE.contains(&name) {
                self.annotations.insert(name.to_owned());
            }
        }
    }

    /// Whether the handler or its class carries the annotation of this simple name.
    pub(super) fn has(&self, annotation: &str) -> bool {
        self.annotations.contains(annotation)
    }

    /// Gives an endpoint its labels and annotations.
    pub(super) fn apply(&self, endpoint: &mut Endpoint) {
        let fixed = [
            ("deprecated", self.is_deprecated),
            ("health", is_health(endpoint)),
            ("conditional", self.is_conditional),
            ("data-rest", matches!(endpoint.routing, Routing::DataRest { .. })),
        ];
        let fixed = fixed.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name.to_owned());
        let profiles = self.profiles.iter().map(|expression| format!("profile:{expression}"));
        endpoint.labels = fixed.chain(profiles).collect();
        endpoint.annotations = self.annotations.iter().cloned().collect();
    }
}

/// The annotations, and those on the project's own among them, at any depth.
pub(super) fn with_metas<'i>(
    index: &'i Index<'_>,
    scope: TypeId,
    annotations: &'i [Annotation],
) -> Vec<(TypeId, &'i Annotation)> {
    let mut all: Vec<_> = annotations.iter().map(|annotation| (scope, annotation)).collect();
    let mut seen = BTreeSet::new();
    let mut next = 0;
    while let Some(&(scope, annotation)) = all.get(next) {
        if let Some(own) = index.resolve(scope, &annotation.name)
            && index.get(own).kind == TypeKind::Annotation
            && seen.insert(own)
        {
            all.extend(index.get(own).annotations.iter().map(|meta| (own, meta)));
        }
        next += 1;
    }
    all
}

fn profile(index: &Index<'_>, scope: TypeId, annotation: &Annotation) -> Option<String> {
    let items = annotation.argument("value")?.items();
    let one = |item| {
        let text = index.evaluate(scope, item).ok()?;
        Some(if items.len() > 1 && text.contains('&') { format!("({text})") } else { text })
    };
    Some(items.iter().map(one).collect::<Option<Vec<_>>>()?.join(" | "))
}

/// A path without variables that ends in a word for a probe, or in the like of `health/ready`.
fn is_health(endpoint: &Endpoint) -> bool {
    let path = endpoint.address.path().to_ascii_lowercase();
    let mut ending = path.rsplit('/');
    let Some(route) = endpoint.address.http() else { return false };
    matches!(route.method, Method::Get | Method::Head | Method::Any)
        && route.path.is_literal()
        && match (ending.next(), ending.next()) {
            (Some("live" | "ready" | "status" | "check"), Some("health")) => true,
            (last, _) => last.is_some_and(|word| HEALTH_WORDS.contains(&word)),
        }
}
