//! What Node's frameworks need beyond their model files.

use std::cell::RefCell;

use super::{
    decorators,
    fastify::Fastify,
    files, graphql,
    loaders::Loaders,
    nest::Nest,
    next,
    packages::{Package, Packages},
    patterns, routers,
    settings::{self, Settings},
    unread,
    values::library_name,
};
use crate::{
    eval::{Invocation, Value},
    models::{Hook, Project, Reader},
    workspace::Workspace,
};

pub(super) struct NodeHook<'w> {
    workspace: &'w Workspace,
    packages: &'w Packages,
    package: &'w Package,
    fastify: Fastify,
    loaders: Loaders,
    nest: Nest,
    settings: Settings,
    /// The root types of the schemas that are built in code, each with its operation.
    root_types: RefCell<Vec<graphql::RootType>>,
}

impl<'w> NodeHook<'w> {
    pub(super) fn new(workspace: &'w Workspace, packages: &'w Packages, project: &Project) -> Self {
        Self {
            workspace,
            packages,
            package: packages.at(&project.folder),
            fastify: Fastify::default(),
            loaders: Loaders::default(),
            nest: Nest::default(),
            settings: Settings::read(&project.folder),
            root_types: RefCell::default(),
        }
    }
}

impl Hook for NodeHook<'_> {
    fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        if matches!(call.callee, Value::Function(_) | Value::Class(_)) {
            return None;
        }
        let root_types = graphql::root_types(reader, call);
        self.root_types.borrow_mut().extend(root_types);
        self.loaders.observe(reader, call);
        (patterns::call(reader, call))
            .or_else(|| files::call(reader, call))
            .or_else(|| self.settings.call(reader, call))
            .or_else(|| self.nest.call(reader, call))
            .or_else(|| self.fastify.call(reader, call))
            .or_else(|| routers::call(reader, call))
            .or_else(|| decorators::call(reader, call))
    }

    fn member(&self, reader: &mut Reader<'_>, owner: &Value, name: &str) -> Option<Value> {
        self.settings
            .variable(reader, name)
            .filter(|_| library_name(reader, owner) == "process.env")
    }

    fn start(&self, reader: &mut Reader<'_>) {
        self.fastify.start(reader, self.package);
        reader.out_of_order(|reader| self.loaders.run(reader));
        self.nest.declare_applications(reader);
    }

    fn finish(&self, reader: &mut Reader<'_>) {
        self.nest.declare_applications(reader);
        self.nest.declare_strays(reader);
        if self.package.is_next_application() {
            next::declare(reader, &self.package.folder);
        }
        graphql::run_builders(reader);
        let root_types = self.root_types.take();
        graphql::declare(reader, self.workspace, root_types);
        unread::list(reader, self.packages.around(&self.package.folder));
        settings::name_service(reader);
    }
}
