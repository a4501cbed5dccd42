//! Finds the controllers that a root module leads to, and the paths that `RouterModule` gives them.

use crate::{
    code::Site,
    eval::{Arguments, Value},
    models::Reader,
    node::{
        decorators::marks,
        values::{field, one_or_many},
    },
};

/// The most modules, and the most entries of `RouterModule`, that are followed.
const MAX_MODULES: usize = 5_000;

/// A class whose methods may serve requests or messages.
#[derive(Clone)]
pub(super) struct Controller {
    pub(super) class: Value,
    /// The parts of the path of its module.
    pub(super) module_path: Vec<Value>,
    /// Whether it is listed as a controller. A provider only takes messages.
    pub(super) has_routes: bool,
}

/// The controllers in the order in which Nest maps them, and whether every list could be read.
pub(super) fn controllers(
    reader: &mut Reader<'_>,
    root: &Value,
    site: Site,
) -> (Vec<Controller>, bool) {
    let (mut pending, mut seen, mut is_whole) = (vec![root.clone()], Vec::new(), true);
    let (mut listed, mut paths) = (Vec::new(), Vec::new());
    let has_subscribers = reader
        .host
        .project
        .files
        .iter()
        .any(|file| reader.sources.mentions(*file, "RabbitSubscribe"));
    while let Some(module) = pending.pop() {
        if seen.contains(&module) || seen.len() > MAX_MODULES {
            continue;
        }
        seen.push(module.clone());
        if let Some(symbol) = reader.symbol(&module).cloned() {
            let first = symbol
                .arguments
                .and_then(|arguments| arguments.positional.into_iter().next())
                .unwrap_or(Value::Null);
            match symbol.name.rsplit('.').take(2).collect::<Vec<_>>()[..] {
                ["forwardRef", _] => {
                    let module = reader.call(&first, Arguments::default(), site);
                    pending.push(reader.force(&module));
                }
                ["registerWhen", _] => pending.push(reader.force(&first)),
                [_, "RouterModule"] => add_paths(reader, &first, &mut paths),
                _ => {}
            }
            continue;
        }
        // A dynamic module adds its own lists to those of its class.
        let class = if matches!(module, Value::Object(_)) {
            field(reader, &module, "module")
        } else {
            module.clone()
        };
        is_whole &= matches!(
            class,
            Value::Class(_) | Value::Library(_) | Value::Bool(_) | Value::Likely(_)
        );
        let declared = marks(reader, &class).into_iter().filter(|mark| mark.name == "Module");
        let mut descriptions: Vec<_> =
            declared.flat_map(|mark| mark.arguments.positional).collect();
        descriptions.extend(matches!(module, Value::Object(_)).then_some(module));
        let mut imports = Vec::new();
        for description in &descriptions {
            let mut list = |name| {
                let list = field(reader, description, name);
                let items = one_or_many(reader, &list);
                items.iter().flat_map(Value::alternatives).cloned().collect::<Vec<_>>()
            };
            imports.extend(list("imports"));
            let controllers = list("controllers");
            is_whole &= !controllers.contains(&Value::Unknown);
            listed.extend(
                controllers.into_iter().map(|controller| (class.clone(), controller, true)),
            );
            if has_subscribers {
                listed.extend(
                    list("providers").into_iter().map(|provider| (class.clone(), provider, false)),
                );
            }
        }
        pending.extend(imports.into_iter().rev());
    }
    let controllers = listed.into_iter().map(|(module, class, has_routes)| {
        let path = paths.iter().rfind(|(own, _)| *own == module).map(|(_, path)| path.clone());
        Controller { class, module_path: path.unwrap_or_default(), has_routes }
    });
    (controllers.collect(), is_whole)
}

/// Reads the tree that `RouterModule.register` takes. A child is a module, or another entry.
fn add_paths(reader: &mut Reader<'_>, routes: &Value, paths: &mut Vec<(Value, Vec<Value>)>) {
    let mut pending: Vec<_> =
        one_or_many(reader, routes).into_iter().map(|route| (route, Vec::new())).collect();
    while let Some((route, mut path)) = pending.pop().filter(|_| paths.len() < MAX_MODULES) {
        if matches!(route, Value::Class(_)) {
            paths.push((route, path));
            continue;
        }
        path.push(field(reader, &route, "path"));
        let children = field(reader, &route, "children");
        pending
            .extend(one_or_many(reader, &children).into_iter().map(|child| (child, path.clone())));
        paths.push((field(reader, &route, "module"), path));
    }
}
