//! Lists the libraries that declare endpoints in ways that are not read.

use std::collections::BTreeSet;

use super::packages::Package;
use crate::{code::Site, models::Reader};

/// Each package, and the text by which a file shows that it declares endpoints with it.
const LIBRARIES: [(&str, &str); 27] = [
    ("@adonisjs/core", "@adonisjs/core/services/router"),
    ("@connectrpc/connect", "router.service("),
    ("@feathersjs/feathers", "feathers("),
    ("@hapi/hapi", ".route("),
    ("@loopback/rest", "RestApplication"),
    ("@strapi/strapi", "createCoreRouter"),
    ("@sveltejs/kit", "RequestHandler"),
    ("@trpc/server", "initTRPC"),
    ("@ts-rest/core", "initServer("),
    ("@tsed/common", "@Configuration("),
    ("egg", "router."),
    ("elysia", "new Elysia("),
    ("express-openapi", "initialize("),
    ("express-openapi-validator", "operationHandlers"),
    ("express-restify-mongoose", ".serve("),
    ("finale-rest", ".resource("),
    ("@hono/zod-openapi", "new OpenAPIHono"),
    ("koa-swagger-decorator", ".mapDir("),
    ("moleculer-web", "moleculer-web"),
    ("nice-grpc", "createServer("),
    ("node-nats-streaming", ".subscribe("),
    ("nuxt", "defineEventHandler("),
    ("polka", "polka("),
    ("restify", "createServer("),
    ("sails", "module.exports.routes"),
    ("sqs-consumer", "Consumer.create("),
    ("tsoa", "@Route("),
];

pub(super) fn libraries(package: &Package) -> impl Iterator<Item = (&'static str, &'static str)> {
    LIBRARIES.into_iter().filter(|(library, _)| package.dependencies().any(|name| name == *library))
}

/// In a monorepo the manifest that names a library may be that of a package around the project.
pub(super) fn list<'p>(reader: &mut Reader<'_>, packages: impl Iterator<Item = &'p Package>) {
    for (library, sign) in packages.flat_map(libraries).collect::<BTreeSet<_>>() {
        let site = reader.host.project.files.iter().find_map(|&file| {
            let text = reader.sources.text(file);
            let line = text[..text.find(sign)?].matches('\n').count() + 1;
            Some(Site { file, line: u32::try_from(line).ok()? })
        });
        if let Some(site) = site {
            reader.unresolved(site, format!("`{library}` declares endpoints in a way that is not read; list them in an inventory file, or give the service's API document as one"));
        }
    }
}
