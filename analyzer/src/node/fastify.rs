//! Fastify's plug-ins: `register`, `fastify-plugin`, `@fastify/autoload` and `fastify start`.

use std::{cell::RefCell, collections::BTreeSet, path::Path};

use super::{
    layout,
    packages::{Package, normalize},
    values::{argument, default_of, exports, field, library_name},
};
use crate::{
    code::{FileId, Site},
    eval::{Arguments, Invocation, Value},
    models::Reader,
    workspace::name_of,
};

#[derive(Default)]
pub(super) struct Fastify {
    /// The plug-ins that `fastify-plugin` wrapped. They get their parent, and so take no prefix.
    shared: RefCell<Vec<Value>>,
}

impl Fastify {
    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        if library_name(reader, &call.callee).starts_with("fastify-plugin") {
            let [plugin, options] =
                [0, 1].map(|position| argument(reader, &call.arguments, position));
            if field(reader, &options, "encapsulate") != Value::Bool(true) {
                self.shared.borrow_mut().push(plugin.clone());
            }
            return Some(plugin);
        }
        let parent = call.receiver.as_ref().filter(|_| call.name == "register")?;
        reader.model_of(parent).filter(|model| *model == "fastify")?;
        let [plugin, mut options] =
            [0, 1].map(|position| argument(reader, &call.arguments, position));
        if reader.function(&options).is_some() {
            options = reader.call(&options, Arguments::of([parent.clone()]), call.site);
        }
        if library_name(reader, &plugin).contains("autoload") {
            self.autoload(reader, parent, &options, call.site);
        } else {
            let prefix = field(reader, &options, "prefix");
            self.register(reader, parent, (&plugin, &options), &prefix, call.site);
        }
        Some(parent.clone())
    }

    /// Runs the plug-in that `fastify start` is given.
    pub(super) fn start(&self, reader: &mut Reader<'_>, package: &Package) {
        let entry = reader.host.project.entries.first();
        if let Some(entry) =
            entry.filter(|_| package.scripts().any(|script| script.contains("fastify start")))
        {
            let site = Site { file: entry.file, line: 1 };
            let (server, plugin) =
                (reader.new_router("fastify", true, site), exports(reader, entry.file));
            self.register(reader, &server, (&plugin, &Value::Null), &Value::Null, site);
        }
    }

    fn register(
        &self,
        reader: &mut Reader<'_>,
        parent: &Value,
        (module, options): (&Value, &Value),
        prefix: &Value,
        site: Site,
    ) {
        let plugin = default_of(reader, module);
        let is_shared = self.shared.borrow().contains(&plugin);
        let router =
            if is_shared { parent.clone() } else { reader.add_group(parent, prefix, site) };
        match plugin {
            Value::Function(_) | Value::Either(_) => {
                let options =
                    if *options == Value::Null { reader.new_object([]) } else { options.clone() };
                reader.call(&plugin, Arguments::partial([router, options]), site);
            }
            // A file that autoload finds may export the options of a route, or of several.
            _ if field(reader, &plugin, "method") != Value::Null => {
                reader.call_method(&router, "route", Arguments::of([plugin]), site);
            }
            _ => {}
        }
    }

    fn autoload(&self, reader: &mut Reader<'_>, parent: &Value, settings: &Value, site: Site) {
        let [folder, options, names_prefix, has_variables] =
            ["dir", "options", "dirNameRoutePrefix", "routeParams"]
                .map(|name| field(reader, settings, name));
        let Some(folder) =
            folder_of(reader, &folder, site).filter(|_| reader.function(&names_prefix).is_none())
        else {
            return reader.unresolved(site, "the folder or the prefixes of this autoload are worked out at run time; list its routes in an inventory file");
        };
        let filters = ["matchFilter", "ignoreFilter", "ignorePattern"]
            .map(|name| field(reader, settings, name));
        let (folder, sources) = (Path::new(&folder), reader.sources);
        let is_index = |file: FileId| name_of(&sources.file(file).path).starts_with("index.");
        let scripts: Vec<_> =
            sources.under(folder).filter(|file| layout::is_script(sources.file(*file))).collect();
        let with_index: BTreeSet<_> = scripts
            .iter()
            .filter(|file| is_index(**file))
            .map(|file| sources.file(*file).folder())
            .collect();
        for id in scripts {
            let file = sources.file(id);
            let inside = file.path.strip_prefix(folder).unwrap_or(&file.path);
            let is_left_out = (with_index.contains(file.folder()) && !is_index(id))
                || name_of(inside).contains("autohooks");
            if is_left_out || !passes(reader, &filters, inside, site) {
                continue;
            }
            let module = exports(reader, id);
            let folders = inside
                .parent()
                .into_iter()
                .flatten()
                .filter(|_| names_prefix != Value::Bool(false));
            let mut path: String = folders
                .flat_map(|name| ["/".to_owned(), name.to_string_lossy().into_owned()])
                .collect();
            if has_variables == Value::Bool(true) {
                path = path.replace("__", ":").replace("/_", "/:");
            }
            let [own, replacement, configuration] = ["autoPrefix", "prefixOverride", "autoConfig"]
                .map(|name| field(reader, &module, name));
            let configured = field(reader, &configuration, "prefix");
            let own = [own, configured]
                .into_iter()
                .find(|prefix| *prefix != Value::Null)
                .unwrap_or(path.as_str().into());
            let (outer, own) = if replacement == Value::Null {
                (field(reader, &options, "prefix"), own)
            } else {
                (Value::Null, replacement)
            };
            let plugin = default_of(reader, &module);
            let is_shared = self.shared.borrow().contains(&plugin);
            let holder =
                if is_shared { parent.clone() } else { reader.add_group(parent, &outer, site) };
            self.register(reader, &holder, (&plugin, &options), &own, site);
        }
    }
}

/// The folder that autoload is given. A helper such as `desm` takes it relative to the calling file.
fn folder_of(reader: &mut Reader<'_>, folder: &Value, site: Site) -> Option<String> {
    reader.known_text(folder).or_else(|| {
        let last = reader.symbol(folder)?.arguments.as_ref()?.positional.last()?.clone();
        let path =
            normalize(&reader.sources.file(site.file).folder().join(reader.known_text(&last)?));
        (!reader.sources.under(&path).is_empty()).then(|| path.to_string_lossy().into_owned())
    })
}

/// Whether autoload's `matchFilter`, `ignoreFilter` and `ignorePattern` let a file through.
fn passes(reader: &mut Reader<'_>, filters: &[Value; 3], inside: &Path, site: Site) -> bool {
    let path = format!("/{}", inside.to_string_lossy().replace('\\', "/"));
    filters.iter().zip([false, true, true]).all(|(filter, refusal)| {
        let arguments = Arguments::of([path.as_str().into()]);
        let answer = match filter {
            Value::Function(_) => reader.call(filter, arguments, site),
            Value::Library(_) => reader.call_method(filter, "test", arguments, site),
            Value::Text(part) => {
                part.known().map_or(Value::Unknown, |part| Value::Bool(path.contains(&part)))
            }
            _ => Value::Unknown,
        };
        reader.truth(&answer) != Value::Bool(refusal)
    })
}
