//! Servlets that `@WebServlet` or a `web.xml` maps.

use model::{Handler, Method, Slug};

use super::{
    Place,
    build::is_framework_servlet,
    index::{Hierarchy, Index, TypeId},
    marks::Marks,
    provider::{self, Kind, Provider, Route},
    replies::{self, Conventions},
    syntax::{Expression, TypeKind, simple_name},
};

const ANNOTATION: &str = "WebServlet";

pub(super) fn find(index: &Index<'_>) -> Vec<Provider> {
    let described = || index.project.modules.iter().flat_map(|module| &module.servlets.others);
    let mut words: Vec<_> = described().map(|mapping| simple_name(&mapping.class)).collect();
    words.push(ANNOTATION);
    let classes = index.types_mentioning(&words).into_iter();
    classes
        .filter(|id| index.get(*id).kind == TypeKind::Class)
        .filter_map(|id| servlet(index, id))
        .collect()
}

fn servlet(index: &Index<'_>, id: TypeId) -> Option<Provider> {
    let declared = index.get(id);
    let mut provider = Provider::new(id, Kind::Servlet);
    let users =
        index.project.modules.iter().filter(|user| user.classpath.contains(&index.module_of(id)));
    let described = users.flat_map(|user| &user.servlets.others);
    let own = described.filter(|mapping| mapping.class == declared.qualified_name);
    let mut patterns: Vec<_> = own.map(|mapping| mapping.pattern.clone()).collect();
    let annotation =
        declared.annotations.iter().find(|annotation| simple_name(&annotation.name) == ANNOTATION);
    if let Some(annotation) = annotation.filter(|_| finds_annotated_servlets(index, id)) {
        let given = annotation.argument("value").or(annotation.argument("urlPatterns"));
        for item in given.into_iter().flat_map(Expression::items) {
            match index.evaluate(id, item) {
                Ok(pattern) => patterns.push(pattern),
                Err(error) => {
                    let (place, reason) =
                        (provider.place(index), format!("{}: {error}", declared.name));
                    provider.unresolved.push(place.unresolved(
                        index,
                        Slug::UnresolvedConstant,
                        reason,
                    ));
                }
            }
        }
    }
    if patterns.is_empty() && provider.unresolved.is_empty() {
        return None;
    }
    let hierarchy = Hierarchy::of(index, id);
    let methods = hierarchy.methods();
    let handlers =
        methods.iter().filter_map(|method| Some((verb(&method[0].function.name)?, method)));
    let mut handlers: Vec<_> = handlers.collect();
    // A `service` beside `doGet` usually sets something up, and then calls the inherited one.
    if handlers.iter().any(|(verb, _)| *verb != Method::Any) {
        handlers.retain(|(verb, _)| *verb != Method::Any);
    }
    let line = annotation.map_or(declared.line, |annotation| annotation.line);
    let mut add = |verb, handler, marks| {
        let route = Route::new(Place { file: id.file, line }, verb, String::new(), handler, marks);
        let paths = patterns.iter().map(|pattern| template(pattern)).collect();
        provider.routes.push(Route { paths, ..route });
    };
    let marks = Marks::of_class(index, id);
    for (verb, method) in &handlers {
        let implementation = hierarchy.implementation(method);
        let (handler, conventions) =
            (provider::handler(index, id, implementation), Conventions::answering(200));
        let handler = replies::of_method(index, id, implementation, method, conventions, handler);
        add(*verb, handler, marks.with_method(index, method));
    }
    // With no handler in sight, those of a library's base class serve the requests.
    if handlers.is_empty()
        && !hierarchy.missing.iter().any(|(_, base)| is_framework_servlet(&base.name))
    {
        let (class, file) = (declared.qualified_name.clone(), index.source(id.file).name.clone());
        add(
            Method::Any,
            Handler {
                class,
                method: "service".to_owned(),
                file,
                line,
                end_line: line,
                ..Handler::default()
            },
            marks,
        );
    }
    Some(provider)
}

/// Whether the annotation has an effect. A container always looks for it, but the one that Spring
/// Boot embeds does so only when asked.
fn finds_annotated_servlets(index: &Index<'_>, id: TypeId) -> bool {
    let is_used_with = |words: &[&str]| {
        let mut modules =
            index.files_mentioning(words).into_iter().map(|file| index.source(file).module);
        modules.any(|user| index.project.modules[user].classpath.contains(&index.module_of(id)))
    };
    !is_used_with(&["SpringBootApplication"])
        || is_used_with(&["ServletComponentScan", "SpringBootServletInitializer"])
}

fn verb(method_name: &str) -> Option<Method> {
    if method_name == "service" {
        return Some(Method::Any);
    }
    let verb = Method::parse(&method_name.strip_prefix("do")?.to_uppercase())?;
    (verb != Method::Any).then_some(verb)
}

/// The template for a pattern of the servlet specification: a path, a prefix or an extension. The
/// pattern `/` names the default servlet, which takes every path.
fn template(pattern: &str) -> String {
    if let Some(extension) = pattern.strip_prefix("*.") {
        return format!("/**/*.{extension}");
    }
    let prefix = pattern.strip_suffix("/*").or((pattern == "/").then_some(""));
    prefix.map_or_else(|| pattern.to_owned(), |prefix| format!("{prefix}/{{*path}}"))
}
