//! Reads decorators, and the controllers of `routing-controllers` and `inversify-express-utils`.

use super::{
    files::matching_files,
    values::{argument, field, library_name, one_or_many},
};
use crate::{
    code::{FileId, Site},
    eval::{Arguments, Invocation, Value},
    models::Reader,
};

/// How many decorators deep one of the project's own is followed.
const MAX_DEPTH: usize = 6;

/// A decorator of a library.
pub(super) struct Mark {
    pub(super) package: String,
    /// The name under which the library exports it.
    pub(super) name: String,
    pub(super) arguments: Arguments,
    pub(super) site: Site,
}

/// The decorators of libraries on a class or a method, those that the project's own stand for too.
pub(super) fn marks(reader: &mut Reader<'_>, decorated: &Value) -> Vec<Mark> {
    let mut marks = Vec::new();
    for applied in reader.decorators(decorated) {
        let mut pending = vec![(applied.callee, applied.arguments, 0)];
        while let Some((callee, arguments, depth)) = pending.pop() {
            let name = library_name(reader, &callee);
            let inner = match name.rsplit_once('.') {
                Some((_, "applyDecorators")) => arguments.positional,
                Some((package, name)) => {
                    marks.push(Mark {
                        package: package.into(),
                        name: name.into(),
                        arguments,
                        site: applied.site,
                    });
                    continue;
                }
                None => vec![reader.call(&callee, arguments, applied.site)],
            };
            for made in inner.iter().filter(|_| depth < MAX_DEPTH) {
                for made in one_or_many(reader, made) {
                    let symbol = reader.symbol(&made).cloned();
                    pending.extend(
                        symbol
                            .map(|symbol| (made, symbol.arguments.unwrap_or_default(), depth + 1)),
                    );
                }
            }
        }
    }
    marks
}

/// The methods of a class, its own first and then those that it inherits and does not override.
pub(super) fn all_methods(reader: &mut Reader<'_>, class: &Value) -> Vec<(String, Value)> {
    let mut methods = Vec::new();
    for ancestor in reader.ancestors(class) {
        for method in reader.methods(&ancestor) {
            let name = reader
                .function(&method)
                .map(|closure| closure.code.name.clone())
                .unwrap_or_default();
            if methods.iter().all(|(own, _)| *own != name) {
                methods.push((name, method));
            }
        }
    }
    methods
}

/// The classes in those files of the project that have a text.
pub(super) fn classes_where(
    reader: &mut Reader<'_>,
    has_text: impl Fn(&str) -> bool,
) -> Vec<Value> {
    let files = reader.host.project.files.iter().copied();
    let files: Vec<FileId> = files.filter(|file| has_text(reader.sources.text(*file))).collect();
    files.into_iter().flat_map(|file| reader.classes_in(file)).collect()
}

/// Reads the call that starts a server with decorated controllers.
pub(super) fn call(reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
    let name = library_name(reader, &call.callee);
    let (package, function) = name.split_once('.')?;
    let (options, prefix, given) = match (package, function) {
        ("routing-controllers", "createExpressServer" | "createKoaServer") => {
            (0, "routePrefix", None)
        }
        ("routing-controllers", "useExpressServer" | "useKoaServer") => (1, "routePrefix", Some(0)),
        ("inversify-express-utils", "InversifyExpressServer") => (2, "rootPath", Some(3)),
        _ => return None,
    };
    let given = given
        .map(|position| argument(reader, &call.arguments, position))
        .filter(|server| reader.tag(server).is_some());
    let server = given.unwrap_or_else(|| {
        reader.new_router(if function.contains("Koa") { "koa" } else { "express" }, true, call.site)
    });
    let options = argument(reader, &call.arguments, options);
    let (prefix, listed) =
        (field(reader, &options, prefix), field(reader, &options, "controllers"));
    let router = reader.add_group(&server, &prefix, call.site);
    let mut classes = Vec::new();
    for item in one_or_many(reader, &listed) {
        let files =
            reader.known_text(&item).map(|glob| matching_files(reader.sources, glob.as_ref()));
        classes.extend(
            files
                .into_iter()
                .flatten()
                .flat_map(|file| reader.classes_in(file))
                .collect::<Vec<_>>(),
        );
        classes.extend(matches!(item, Value::Class(_)).then_some(item));
    }
    if classes.is_empty() {
        classes = classes_where(reader, |text| text.contains(package));
    }
    for class in classes {
        declare_controller(reader, &router, &class, package);
    }
    Some(server)
}

fn declare_controller(reader: &mut Reader<'_>, router: &Value, class: &Value, package: &str) {
    let is_controller = |mark: &Mark| {
        mark.package == package
            && matches!(mark.name.as_str(), "Controller" | "JsonController" | "controller")
    };
    let Some(controller) = marks(reader, class).into_iter().find(is_controller) else { return };
    let prefix = argument(reader, &controller.arguments, 0);
    let router = reader.add_group(router, &prefix, controller.site);
    for (_, method) in all_methods(reader, class) {
        for mark in marks(reader, &method).into_iter().filter(|mark| mark.package == package) {
            let verb = mark.name.trim_start_matches("http").to_ascii_lowercase();
            if matches!(verb.as_str(), "get" | "post" | "put" | "patch" | "delete" | "head" | "all")
            {
                let (methods, path) = (
                    reader.http_methods(&[verb.as_str().into()]),
                    argument(reader, &mark.arguments, 0),
                );
                reader.add_route(&router, methods, &path, &method, mark.site);
            }
        }
    }
}
