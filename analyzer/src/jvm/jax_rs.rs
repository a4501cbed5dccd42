//! JAX-RS resources, as Jersey and Quarkus serve them.

mod generated;
mod parameters;
pub(super) mod settings;

use std::collections::BTreeSet;

use model::{Handler, Method, Slug};
use rayon::prelude::*;

use super::{
    Place,
    marks::Marks,
    provider::{self, Kind, Provider, Route},
    replies::{self, Conventions},
};
use crate::jvm::{
    index::{ConstantError, Declaration, Hierarchy, Index, TypeId},
    syntax::{Annotation, Code, Expression, TypeKind, TypeName, simple_name},
};

/// What every import of the API holds.
const SIGN: &str = "ws.rs";
/// Locators can branch at every step, so their number is bounded for each root resource.
const MAX_SUB_RESOURCES: usize = 2_000;

/// The types in files that use the API, and the subtypes of those that have a path.
pub(super) fn relevant_types(index: &Index<'_>) -> Vec<TypeId> {
    let has_path =
        |id| Hierarchy::of(index, id).types().any(|ancestor| class_path(index, ancestor).is_some());
    let mut words = generated::interface_names(index);
    words.push(SIGN);
    index.types_in_rounds(words, has_path)
}

pub(super) fn resources(index: &Index<'_>, types: &[TypeId]) -> Vec<Provider> {
    types.par_iter().filter_map(|id| resource(index, *id)).collect()
}

fn resource(index: &Index<'_>, id: TypeId) -> Option<Provider> {
    if index.get(id).kind != TypeKind::Class {
        return None;
    }
    // The specification does not inherit a class's path, but Jersey and Quarkus do.
    let hierarchy = Hierarchy::of(index, id);
    let Some((owner, annotation)) =
        hierarchy.types().find_map(|ancestor| Some((ancestor, class_path(index, ancestor)?)))
    else {
        // With no routes, it is listed as inheriting from what was not scanned.
        return generated::is_implemented(index, id, &hierarchy)
            .then(|| Provider::new(id, Kind::Resource));
    };
    let marks = Marks::of_class(index, id);
    let provider = Provider::new(id, Kind::Resource);
    let mut reader = Reader { index, provider, root: String::new(), open: Vec::new(), visits: 0 };
    match value(index, owner, Some(annotation)) {
        Ok(root) => {
            reader.root = root;
            reader.class(id, "", &marks);
        }
        Err(error) => {
            let place = Place { file: owner.file, line: annotation.line };
            reader.report(
                place,
                Slug::UnresolvedConstant,
                format!("{}: {error}", index.get(id).name),
            );
        }
    }
    Some(reader.provider)
}

struct Reader<'i> {
    index: &'i Index<'i>,
    provider: Provider,
    root: String,
    /// The classes from the root resource to the one being read.
    open: Vec<TypeId>,
    visits: usize,
}

impl Reader<'_> {
    fn class(&mut self, id: TypeId, prefix: &str, marks: &Marks) {
        self.open.push(id);
        let hierarchy = Hierarchy::of(self.index, id);
        for method in hierarchy.methods() {
            self.method(id, prefix, marks, hierarchy.implementation(&method), &method);
        }
        self.open.pop();
    }

    fn method(
        &mut self,
        id: TypeId,
        prefix: &str,
        marks: &Marks,
        implementation: Declaration<'_>,
        method: &[Declaration<'_>],
    ) {
        let index = self.index;
        let Some(&mapped) = nearest_mapped(index, method) else { return };
        let annotations = &mapped.function.annotations;
        let path = find(index, mapped.owner, annotations, "Path");
        let verb = annotations
            .iter()
            .find_map(|annotation| Some((annotation, verb(index, mapped.owner, annotation)?)));
        let Some(mapping) = verb.as_ref().map(|(annotation, _)| *annotation).or(path) else {
            return;
        };
        let place = Place { file: mapped.owner.file, line: mapping.line };
        let name = format!("{}.{}", index.get(id).name, mapped.function.name);
        let path = match value(index, mapped.owner, path) {
            Ok(path) => join(prefix, &path),
            Err(error) => {
                return self.report(place, Slug::UnresolvedConstant, format!("{name}: {error}"));
            }
        };
        let marks = marks.with_method(index, method);
        let Some((_, verb)) = verb else {
            return self.locator(place, &name, implementation, &path, &marks);
        };
        let Some(verb) = Method::parse(&verb) else {
            return self.report(
                place,
                Slug::UnsupportedRoutes,
                format!("{name}: the method `{verb}` is not measured"),
            );
        };
        let is_void =
            implementation.function.returns.as_ref().is_some_and(|returned| {
                returned.name == "void" || returned.text.ends_with("<Void>")
            });
        let handler = Handler {
            parameters: parameters::read(index, mapped),
            conditions: conditions(index, mapped),
            ..provider::handler(index, id, implementation)
        };
        let conventions = Conventions::answering(if is_void { 204 } else { 200 });
        let handler = replies::of_method(index, id, implementation, method, conventions, handler);
        let route = Route::new(place, verb, path, handler, marks);
        self.provider.routes.push(Route { prefixes: vec![join("", &self.root)], ..route });
    }

    /// A method with a path and no verb hands the rest of the path to the object that it returns.
    fn locator(
        &mut self,
        place: Place,
        name: &str,
        locator: Declaration<'_>,
        path: &str,
        marks: &Marks,
    ) {
        self.visits += 1;
        let reason = match located(self.index, locator) {
            None => "the class of the sub-resource that it returns is not known",
            Some(id) if self.open.contains(&id) => {
                "it leads back to its own resource, so its paths have no end"
            }
            Some(_) if self.visits > MAX_SUB_RESOURCES => "its resource has too many sub-resources",
            Some(id) => return self.class(id, path, marks),
        };
        self.report(place, Slug::UnresolvedLocator, format!("{name}: {reason}"));
    }

    fn report(&mut self, place: Place, code: Slug, reason: String) {
        self.provider.unresolved.push(place.unresolved(self.index, code, reason));
    }
}

/// The first declaration with any JAX-RS annotation counts whole, and classes precede interfaces.
fn nearest_mapped<'m, 'h>(
    index: &Index<'_>,
    method: &'m [Declaration<'h>],
) -> Option<&'m Declaration<'h>> {
    let is_mapped = |declaration: &&Declaration<'_>| {
        let Declaration { owner, function, .. } = declaration;
        function.annotations.iter().any(|annotation| {
            is(index, *owner, annotation, simple_name(&annotation.name))
                && is_method_annotation(annotation)
                || verb(index, *owner, annotation).is_some()
        })
    };
    method
        .iter()
        .filter(is_mapped)
        .min_by_key(|declaration| index.get(declaration.owner).kind == TypeKind::Interface)
}

fn is_method_annotation(annotation: &Annotation) -> bool {
    matches!(simple_name(&annotation.name), "Path" | "Produces" | "Consumes")
}

/// The class that a locator constructs, else the one that it declares.
fn located(index: &Index<'_>, locator: Declaration<'_>) -> Option<TypeId> {
    let steps = locator.function.code().into_iter().flat_map(Code::walk);
    let returned =
        steps.filter_map(|step| if let Code::Return(Some(it)) = step { Some(&**it) } else { None });
    let constructed: BTreeSet<_> = returned
        .map(|value| match value {
            Code::New(new) => index.resolve(locator.owner, &new.type_name.name),
            Code::Class(name) => index.resolve(locator.owner, name),
            _ => None,
        })
        .collect();
    if let [Some(only)] = Vec::from_iter(constructed)[..] {
        return Some(only);
    }
    let declared = locator.actual_type(locator.function.returns.as_ref()?);
    let TypeName { name, arguments, .. } = &declared.name;
    let wrapped = arguments.first().filter(|_| matches!(name.as_str(), "Class" | "Uni"));
    index.resolve(declared.scope, wrapped.map_or(name, |inner| &inner.name))
}

fn conditions(index: &Index<'_>, mapped: Declaration<'_>) -> Vec<String> {
    let owner = mapped.owner;
    let levels = [&mapped.function.annotations, &index.get(owner).annotations];
    let mut conditions = Vec::new();
    for name in ["Consumes", "Produces"] {
        let nearest =
            levels.iter().find_map(|level| find(index, owner, level, name)?.argument("value"));
        for item in nearest.into_iter().flat_map(Expression::items) {
            let written =
                || if let Expression::Name(name) = item { Some(name.clone()) } else { None };
            let text = index.evaluate(owner, item).ok().or_else(written);
            conditions.extend(text.map(|text| format!("{}={text}", name.to_lowercase())));
        }
    }
    conditions
}

/// The HTTP method for which an annotation stands: one of the API's, or one with `@HttpMethod`.
fn verb(index: &Index<'_>, scope: TypeId, annotation: &Annotation) -> Option<String> {
    let name = simple_name(&annotation.name);
    if Method::parse(name).is_some() && is(index, scope, annotation, name) {
        return Some(name.to_owned());
    }
    let Some(own) = index.resolve(scope, &annotation.name) else {
        // Dropwizard, Swagger and CXF each had their own before the API did.
        let packages = ["io.dropwizard.jersey", "io.swagger.jaxrs", "org.apache.cxf.jaxrs.ext"];
        let means = |package| index.means(scope, &annotation.name, &format!("{package}.PATCH"));
        return (name == "PATCH" && packages.into_iter().any(means)).then(|| name.to_owned());
    };
    let meta = find(index, own, &index.get(own).annotations, "HttpMethod")?;
    match meta.argument("value")? {
        Expression::Name(name) if name.contains("HttpMethod.") => {
            Some(simple_name(name).to_owned())
        }
        other => index.evaluate(own, other).ok(),
    }
}

fn class_path<'i>(index: &'i Index<'_>, id: TypeId) -> Option<&'i Annotation> {
    find(index, id, &index.get(id).annotations, "Path")
}

fn find<'a>(
    index: &Index<'_>,
    scope: TypeId,
    among: &'a [Annotation],
    name: &str,
) -> Option<&'a Annotation> {
    among.iter().find(|annotation| is(index, scope, annotation, name))
}

/// Whether an annotation is the API's of that name. Retrofit, for one, has a `@Path` too.
fn is(index: &Index<'_>, scope: TypeId, annotation: &Annotation, name: &str) -> bool {
    let means = |root| index.means(scope, &annotation.name, &format!("{root}.{SIGN}.{name}"));
    simple_name(&annotation.name) == name
        && index.source(scope.file).text.contains(SIGN)
        && (means("jakarta") || means("javax"))
}

fn value(
    index: &Index<'_>,
    scope: TypeId,
    annotation: Option<&Annotation>,
) -> Result<String, ConstantError> {
    let value = annotation.and_then(|annotation| annotation.argument("value"));
    value.map_or(Ok(String::new()), |value| index.evaluate(scope, value))
}

/// Slashes at the ends of a path mean nothing.
fn join(prefix: &str, path: &str) -> String {
    match path.trim_matches('/') {
        "" => prefix.to_owned(),
        bare => format!("{prefix}/{bare}"),
    }
}
