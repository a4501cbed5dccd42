//! The ways into a JVM service that are not HTTP: gRPC, Dubbo, message listeners and GraphQL.
//!
//! Reading takes two steps. [`Protocols::find`] picks the classes that declare such a way in, which
//! needs no configuration, so that the applications that run them can be told. [`Protocols::read`]
//! then gives the endpoints of one application, with its configuration filled in.
//!
//! `unread` still searches the text for the signs of all these. Each reader says which code it has
//! explained, and a sign in any other code stays unresolved.

pub(super) mod clients;
mod dubbo;
mod graphql;
mod grpc;
mod instances;
mod listeners;
pub(super) mod producers;
mod resources;
mod service;
mod spel;
mod xml;

use std::collections::{BTreeMap, BTreeSet};

use self::xml::BeanFile;
pub(super) use self::{
    listeners::destination_url,
    service::{Declared, Explained, Name, Service, Values},
    spel::quoted_text,
};
use crate::{
    contracts::protobuf::{ProtoIndex, ProtoService},
    jvm::{
        build::{FileId, ModuleId},
        index::{FunctionId, Index, TypeId},
        provider::{Kind, Provider},
    },
};

/// What is the same for every application.
pub(super) struct Protocols {
    protos: ProtoIndex,
    bean_files: Vec<BeanFile>,
    grpc_classes: Vec<TypeId>,
    dubbo_exports: Vec<dubbo::Export>,
    /// The interfaces that some service provides or refers to through Dubbo.
    pub(super) dubbo_interfaces: BTreeSet<TypeId>,
    listener_classes: Vec<TypeId>,
    function_classes: Vec<TypeId>,
    graphql_classes: Vec<TypeId>,
    /// The files that use a broker's client or a gRPC stub, each with the names of the methods
    /// that send, subscribe or bind.
    pub(super) client_files: BTreeMap<FileId, BTreeSet<String>>,
    /// The methods of interfaces that a framework implements to send messages.
    pub(super) producers: Vec<FunctionId>,
    /// The classes that subscribe through a client.
    subscribers: Vec<TypeId>,
}

impl Protocols {
    pub(super) fn find(index: &Index<'_>) -> Self {
        let protos = grpc::definitions(index);
        let bean_files = xml::bean_files(index.project);
        let dubbo_exports = dubbo::exports(index);
        let mut client_files = clients::files(index);
        for (file, methods) in grpc::stub_files(index, &protos) {
            client_files.entry(file).or_default().extend(methods);
        }
        Self {
            grpc_classes: grpc::classes(index),
            dubbo_interfaces: dubbo::interfaces(index, &dubbo_exports, &bean_files),
            listener_classes: listeners::annotated_classes(index),
            function_classes: listeners::function_classes(index),
            graphql_classes: graphql::classes(index),
            producers: producers::find(index),
            subscribers: clients::subscribers(index, &client_files),
            protos,
            bean_files,
            dubbo_exports,
            client_files,
        }
    }

    /// The classes that bring endpoints to each application that has them.
    pub(super) fn providers(&self) -> impl Iterator<Item = Provider> {
        let exporters = self.dubbo_exports.iter().map(|export| &export.owner);
        let classes: BTreeSet<_> = (self.grpc_classes.iter().chain(exporters))
            .chain(&self.listener_classes)
            .chain(&self.function_classes)
            .chain(&self.graphql_classes)
            .chain(&self.subscribers)
            .collect();
        classes.into_iter().map(|id| Provider::new(*id, Kind::Component))
    }

    /// The modules whose XML declares endpoints. They often have no main class.
    pub(super) fn xml_modules(&self) -> Vec<ModuleId> {
        self.bean_files
            .iter()
            .filter(|file| file.declares_endpoints())
            .map(|file| file.module)
            .collect()
    }

    pub(super) fn read(&self, mut service: Service<'_>) -> Declared {
        let bean_files = self.bean_files.iter().filter(|file| service.uses_module(file.module));
        let bean_files: Vec<_> = bean_files.collect();
        let [grpc_classes, listener_classes, function_classes, graphql_classes] = [
            &self.grpc_classes,
            &self.listener_classes,
            &self.function_classes,
            &self.graphql_classes,
        ]
        .map(|classes| service.own(classes));
        grpc::read(&mut service, &self.protos, &grpc_classes);
        dubbo::read(&mut service, &self.protos, &self.dubbo_exports, &bean_files);
        listeners::read(&mut service, &listener_classes, &function_classes, &bean_files);
        graphql::read(&mut service, &graphql_classes);
        service.finish()
    }

    /// The gRPC service whose stub, or whose generated outer class, has this name in `scope`.
    pub(super) fn stub(
        &self,
        index: &Index<'_>,
        scope: TypeId,
        name: &str,
    ) -> Option<&ProtoService> {
        grpc::stub(index, &self.protos, scope, name)
    }

    /// The gRPC service that code in `file` knows by this name on the wire.
    pub(super) fn grpc_service(&self, wire_name: &str, file: &str) -> Option<&ProtoService> {
        self.protos.find(wire_name, file, "").ok()
    }
}
