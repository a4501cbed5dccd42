//! Finds the controllers that a root module leads to, and the paths that `RouterModule` gives them.

use foldhash::{HashMap, HashSet};

use crate::{
    code::Site,
    eval::{Arguments, ClassId, Value},
    models::Reader,
    node::{
        decorators::marks,
        values::{field, one_or_many},
    },
};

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
    let (mut pending, mut is_whole) = (vec![root.clone()], true);
    let (mut seen_classes, mut seen_objects) = (HashSet::default(), HashSet::default());
    let (mut listed, mut paths) = (Vec::new(), Paths::default());
    let has_subscribers = reader
        .host
        .project
        .files
        .iter()
        .any(|file| reader.sources.mentions(*file, "RabbitSubscribe"));
    while let Some(module) = pending.pop() {
        let is_new = match module {
            Value::Class(id) => seen_classes.insert(id),
            Value::Object(id) | Value::Library(id) => seen_objects.insert(id),
            _ => true,
        };
        if !is_new {
            continue;
        }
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
                [_, "RouterModule"] => paths.add(reader, &first),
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
    let controllers = listed.into_iter().map(|(module, class, has_routes)| Controller {
        class,
        module_path: paths.of(&module),
        has_routes,
    });
    (controllers.collect(), is_whole)
}

/// The entries of `RouterModule`.
#[derive(Default)]
struct Paths {
    /// The path of each entry, and the position of its parent.
    entries: Vec<(Value, Option<usize>)>,
    /// The position of the entry that holds each module.
    modules: HashMap<ClassId, Option<usize>>,
}

impl Paths {
    /// Reads the tree that `RouterModule.register` takes. A child is a module, or another entry.
    /// An entry that is among its own children is read once.
    fn add(&mut self, reader: &mut Reader<'_>, routes: &Value) {
        let mut pending: Vec<_> =
            one_or_many(reader, routes).into_iter().map(|route| (route, None)).collect();
        let mut seen = HashSet::default();
        while let Some((route, parent)) = pending.pop() {
            match route {
                Value::Class(module) => _ = self.modules.insert(module, parent),
                Value::Object(id) if seen.insert(id) => {
                    let own = Some(self.entries.len());
                    self.entries.push((field(reader, &route, "path"), parent));
                    let children = field(reader, &route, "children");
                    pending.extend(
                        one_or_many(reader, &children).into_iter().map(|child| (child, own)),
                    );
                    if let Value::Class(module) = field(reader, &route, "module") {
                        self.modules.insert(module, own);
                    }
                }
                _ => {}
            }
        }
    }

    /// The parts of a module's path, outermost first.
    fn of(&self, module: &Value) -> Vec<Value> {
        let Value::Class(module) = module else { return Vec::new() };
        let own = self.modules.get(module).copied().flatten();
        let upwards = std::iter::successors(own, |entry| self.entries[*entry].1);
        let mut path: Vec<_> = upwards.map(|entry| self.entries[entry].0.clone()).collect();
        path.reverse();
        path
    }
}
