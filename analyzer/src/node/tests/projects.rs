//! Packages, imports and the names of services.

use expect_test::expect;

use super::check;

#[test]
fn a_library_of_the_workspace_lends_its_routes_to_those_that_mount_them() {
    check(
        r##"
//- packages/web/package.json
{ "name": "@shop/web", "exports": { ".": { "import": "./dist/index.js" }, "./*": "./dist/*.js" } }
//- packages/web/src/index.ts
import express from "express";
export const server = () => express().get("/health", () => {});
//- packages/web/src/paths.ts
export namespace Paths { export const api = "/api"; }
//- apps/orders/package.json
{ "scripts": { "start": "node -r dotenv/config dist/boot.js" }, "dependencies": { "@shop/web": "*" },
  "imports": { "#routes/*": "./src/routes/*.js" } }
//- apps/orders/src/boot.ts
import { server } from "@shop/web";
import { Paths } from "@shop/web/paths";
import add from "#routes/orders";
add(server(), Paths.api);
//- apps/orders/src/routes/orders.ts
export = (app, prefix) => app.post(`${prefix}/orders`, () => {});
"##,
        &expect![[r#"
            orders POST /api/orders
            orders GET /health
        "#]],
    );
}

#[test]
fn tests_tools_and_mock_servers_are_no_services() {
    check(
        r#"
//- shop/package.json
{ "main": "bin/www" }
//- shop/bin/www
#!/usr/bin/env node
require("../app").listen(80);
//- shop/app.js
module.exports = require("express")().use("/test", require("./routes/test"));
//- shop/routes/test/index.js
module.exports = require("express").Router().get("/", () => {});
//- shop/app.test.js
require("express")().get("/in-a-test", () => {});
//- shop/dist/app.js
require("express")().get("/compiled", () => {});
//- admin/package.json
{}
//- admin/mock/server.js
require("express")().get("/mocked", () => {});
"#,
        &expect![[r#"
            shop GET /test
        "#]],
    );
}

#[test]
fn a_file_may_import_the_application_that_imports_it() {
    check(
        r#"
//- shop/package.json
{}
//- shop/index.js
const app = (module.exports = require("express")());
require("glob").sync("./routes/*.js").forEach((file) => require(require("path").resolve(process.cwd(), file)));
//- shop/routes/books.js
require("..").get("/books", () => {});
"#,
        &expect![[r#"
            shop GET /books
        "#]],
    );
}

#[test]
fn a_service_is_named_by_its_tracer() {
    check(
        r#"
//- shop/package.json
{}
//- shop/tracing.js
const { NodeSDK } = require("@opentelemetry/sdk-node");
new NodeSDK({ serviceName: process.env.OTEL_SERVICE_NAME || "tea-shop" }).start();
//- shop/index.js
require("express")().get("/", () => {});
"#,
        &expect![[r#"
            tea-shop GET /
        "#]],
    );
}

#[test]
fn a_loader_that_cannot_be_followed_passes_the_application_to_the_files_that_take_one() {
    check(
        r#"
//- shop/package.json
{}
//- shop/.env.example
API_PREFIX="/api" # where the API is
//- shop/index.js
const app = require("express")();
require("asset-list").routes.forEach((file) => require(file)(app));
//- shop/any.js
module.exports = (app) => app.get("/api/:name", () => {});
//- shop/books.js
module.exports = (app) => app.route(process.env.API_PREFIX + "/books").get(() => {});
//- shop/unused.js
exports.add = (router) => router.route("/loans").get(() => {});
"#,
        &expect![[r#"
            shop GET /api/books
            shop GET /api/{name}
            unresolved unsupported-routes shop/unused.js:1
        "#]],
    );
}

#[test]
fn folders_with_images_of_their_own_are_services_under_one_manifest() {
    check(
        r#"
//- package.json
{}
//- orders/Dockerfile
//- orders/server.js
require("express")().get("/orders", () => {});
//- stock/Dockerfile
//- stock/server.js
require("express")().get("/items", () => {});
"#,
        &expect![[r#"
            orders GET /orders
            stock GET /items
        "#]],
    );
}
