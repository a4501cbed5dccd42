//! What Python's frameworks do that a model file cannot say. Each has a file here.

mod aio_pika;
mod discovery;
mod django;
mod fastapi;
mod flask;
mod graphql;
mod language;
mod library;
mod settings;
mod start_up;
mod tornado;
mod unread;

use self::{django::Django, flask::Flask, library::LibraryCall};
use super::lower::IS_MAIN;
use crate::{
    code::FileId,
    eval::{Invocation, Value},
    models::{Hook, Reader},
};

/// The hook for one project.
pub(super) struct Frameworks {
    django: Django,
    flask: Flask,
}

impl Frameworks {
    pub(super) fn new(django_settings: Option<FileId>) -> Self {
        Self { django: Django::new(django_settings), flask: Flask::default() }
    }

    fn library_call(&self, reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
        match call.package() {
            IS_MAIN => Some(Value::Bool(reader.is_started_directly())),
            "hasattr" => discovery::has_attribute(reader, call),
            "django" => django::call(reader, call),
            "tornado" => tornado::call(reader, call),
            "strawberry" | "graphene" | "graphene_federation" => graphql::call(reader, call),
            "aio_pika" => aio_pika::call(reader, call),
            "glob" | "importlib" | "os" | "pathlib" | "pkgutil" => discovery::call(reader, call),
            package if package.starts_with("rest_framework") => {
                self.django.routers.call(reader, call)
            }
            package if package.starts_with("flask") || package == "werkzeug" => {
                flask::call(reader, call)
            }
            package if package.starts_with("fastapi_") => fastapi::extension_call(reader, call),
            _ => settings::call(reader, call),
        }
    }
}

impl Hook for Frameworks {
    fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        if let Some(router) = fastapi::users_router(reader, call) {
            return Some(router);
        }
        let Some(receiver) = &call.receiver else {
            let call = LibraryCall::of(reader, call)?;
            return self.library_call(reader, &call);
        };
        let model = reader.model_of(receiver).filter(|_| call.callee == Value::Unknown);
        let on_receiver = match (model, receiver) {
            (Some("django"), _) => self.django.routers.method(reader, receiver, call),
            (Some("flask"), _) => flask::method(reader, receiver, call),
            (Some("ninja"), _) => django::ninja_method(reader, receiver, call),
            (Some("tornado"), _) => tornado::method(reader, receiver, call),
            (_, Value::Class(_)) if call.name == "as_view" => Some(if self.django.is_used() {
                django::as_view(reader, receiver, &call.arguments)
            } else {
                flask::as_view(reader, receiver)
            }),
            _ => language::method(reader, receiver, call)
                .or_else(|| self.flask.config_method(reader, receiver, call)),
        };
        on_receiver.or_else(|| {
            let call = LibraryCall::of(reader, call)?;
            self.library_call(reader, &call)
        })
    }

    fn member(&self, reader: &mut Reader<'_>, owner: &Value, name: &str) -> Option<Value> {
        (language::member(reader, owner, name))
            .or_else(|| self.flask.member(reader, owner, name))
            .or_else(|| self.django.routers.member(reader, owner, name))
            .or_else(|| settings::member(reader, owner, name))
            .or_else(|| settings::base_path(reader, owner, name))
    }

    fn start(&self, reader: &mut Reader<'_>) {
        start_up::name_service(reader);
        start_up::run_factories(reader);
        self.django.read(reader);
    }

    fn finish(&self, reader: &mut Reader<'_>) {
        unread::list(reader);
    }
}
