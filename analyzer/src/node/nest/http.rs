//! The routes of a controller. A path is the global prefix, the version, the module's path, the
//! controller's and the method's, in that order.

use model::{PathSyntax, PathTemplate};

use super::{Application, modules::Controller};
use crate::{
    eval::{Text, Value},
    models::{Methods, Reader},
    node::{
        decorators::{Mark, all_methods, marks},
        values::{argument, field, library_name, one_or_many},
    },
};

const VERBS: [&str; 9] = ["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All", "Sse"];

pub(super) fn declare(reader: &mut Reader<'_>, application: &Application, controller: &Controller) {
    let ancestors = reader.ancestors(&controller.class);
    let class_marks: Vec<_> = ancestors.iter().flat_map(|class| marks(reader, class)).collect();
    let Some(mark) = find(&class_marks, "Controller") else { return };
    if let Some(generator) = class_marks.iter().find(|mark| mark.name == "Crud") {
        reader.unresolved(generator.site, "`@Crud` generates routes, which are not read; give the service's OpenAPI document as an inventory");
    }
    let (prefixes, class_version) = match argument(reader, &mark.arguments, 0) {
        options @ Value::Object(_) => {
            (field(reader, &options, "path"), field(reader, &options, "version"))
        }
        path => (path, Value::Null),
    };
    let module_path = controller
        .module_path
        .iter()
        .fold(Text::default(), |path, part| join(&path, &texts(reader, part).swap_remove(0)));
    for prefix in texts(reader, &prefixes) {
        for (_, method) in all_methods(reader, &controller.class) {
            let marks = marks(reader, &method);
            // Each such decorator writes over the one below it.
            let Some(route) =
                marks.iter().find(|mark| is_nests(mark) && VERBS.contains(&mark.name.as_str()))
            else {
                continue;
            };
            let verb = if route.name == "Sse" { "Get" } else { &route.name };
            let (methods, paths) =
                (reader.http_methods(&[verb.into()]), argument(reader, &route.arguments, 0));
            let version = find(&marks, "Version")
                .map_or(class_version.clone(), |mark| argument(reader, &mark.arguments, 0));
            for version in version_segments(reader, application, version) {
                for path in texts(reader, &paths) {
                    let path = join(&join(&module_path, &prefix), &path);
                    let is_excluded = is_excluded(reader, &application.excluded, &methods, &path);
                    let global =
                        texts(reader, if is_excluded { &Value::Null } else { &application.prefix })
                            .swap_remove(0);
                    let whole = Value::Text(join(&join(&global, &version), &path));
                    reader.add_route(
                        &application.router,
                        methods.clone(),
                        &whole,
                        &method,
                        route.site,
                    );
                }
            }
        }
    }
}

fn is_nests(mark: &Mark) -> bool {
    mark.package.starts_with("@nestjs/common")
}

fn find<'m>(marks: &'m [Mark], name: &str) -> Option<&'m Mark> {
    marks.iter().find(|mark| is_nests(mark) && mark.name == name)
}

/// Each text of a path or a list of paths. No path is the empty one.
fn texts(reader: &mut Reader<'_>, paths: &Value) -> Vec<Text> {
    let texts: Vec<_> = one_or_many(reader, paths).iter().map(|path| reader.text(path)).collect();
    if texts.is_empty() { vec![Text::default()] } else { texts }
}

fn join(start: &Text, end: &Text) -> Text {
    match start.known().zip(end.known()) {
        Some((start, end)) if end.starts_with("{/") => {
            format!("{}{end}", start.trim_end_matches('/')).as_str().into()
        }
        Some((start, end)) => {
            format!("{}/{}", start.trim_end_matches('/'), end.trim_matches('/')).as_str().into()
        }
        None => start.concat(&"/".into()).concat(end),
    }
}

/// The segment for each of a route's versions, which is empty unless versions are in the URI.
fn version_segments(reader: &mut Reader<'_>, application: &Application, own: Value) -> Vec<Text> {
    let Some(options) = &application.versioning else { return vec![Text::default()] };
    let [kind, default, prefix] =
        ["type", "defaultVersion", "prefix"].map(|name| field(reader, options, name));
    let versions = one_or_many(reader, &if own == Value::Null { default } else { own });
    if versions.is_empty() || !(kind == Value::Null || library_name(reader, &kind).ends_with("URI"))
    {
        return vec![Text::default()];
    }
    let prefix = match prefix {
        Value::Null => "v".into(),
        Value::Bool(false) => Text::default(),
        prefix => reader.text(&prefix),
    };
    let segments = versions.iter().map(|version| {
        let is_neutral = library_name(reader, version).ends_with("VERSION_NEUTRAL");
        if is_neutral { Text::default() } else { prefix.concat(&reader.text(version)) }
    });
    segments.collect()
}

/// Whether a route goes without the global prefix. Nest matches each exclusion with the route's text.
fn is_excluded(reader: &mut Reader<'_>, excluded: &Value, methods: &Methods, path: &Text) -> bool {
    let Some(path) = path.known() else { return false };
    let segments: Vec<_> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    one_or_many(reader, excluded).iter().any(|exclusion| {
        let (pattern, method) = match exclusion {
            Value::Object(_) => {
                (field(reader, exclusion, "path"), field(reader, exclusion, "method"))
            }
            pattern => (pattern.clone(), Value::Null),
        };
        let takes_method = method == Value::Null
            || library_name(reader, &method).ends_with("ALL")
            || reader.http_methods(&[method]) == *methods;
        let template = |pattern: String| -> Option<PathTemplate> {
            Some(PathSyntax::Colon.convert(&pattern.replace("(.*)", "*")).ok()?.path)
        };
        takes_method
            && reader
                .known_text(&pattern)
                .and_then(template)
                .is_some_and(|template| template.matches(&segments))
    })
}
