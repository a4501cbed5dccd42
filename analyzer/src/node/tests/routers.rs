//! Express, Koa, Fastify, Next.js and the libraries of decorated controllers.

use expect_test::expect;

use super::{check, scan};

#[test]
fn a_map_a_client_and_a_setting_are_no_routes() {
    check(
        r#"
//- shop/package.json
{}
//- shop/index.js
const express = require("express");
const axios = require("axios");
const app = express();
app.get("view engine");
new Map().get("/cached");
axios.get("/remote", { timeout: 1 });
app.use("/assets", express.static("public"));
app.options("*", require("cors")());
app.get("/books", (request, response) => axios.post("/audit", request.body));
"#,
        &expect![[r#"
            shop GET /books
        "#]],
    );
}

#[test]
fn an_earlier_route_shadows_a_later_one_unless_it_passes_the_request_on() {
    check(
        r#"
//- shop/package.json
{}
//- shop/index.js
const app = require("express")();
app.get("/orders/:id", (request, response) => response.end());
app.get("/orders/first", (request, response) => response.end());
app.get("/users/:id", (request, response, next) => next());
app.get("/users/me", (request, response) => response.end());
"#,
        &expect![[r#"
            shop GET /orders/first (shadowed by GET /orders/{id})
            shop GET /orders/{id}
            shop GET /users/me
            shop GET /users/{id}
        "#]],
    );
}

#[test]
fn a_prefix_comes_from_the_deployment_or_the_config_package_and_is_otherwise_unresolved() {
    check(
        r#"
//- shop/package.json
{}
//- shop/Dockerfile
FROM node
ENV PUBLIC_PREFIX=/public
//- shop/config/default.json
{ "api": { "prefix": "/v3" } }
//- shop/index.js
const { Router } = require("express");
const app = require("express")();
const reply = () => {};
app.use(process.env.PUBLIC_PREFIX, Router().get("/a", reply));
app.use(require("config").get("api.prefix"), Router().get("/b", reply));
app.use(process.env.SECRET_PREFIX, Router().get("/c", reply));
app.get(/^\/year\/(\d+)$/, reply);
"#,
        &expect![[r#"
            shop GET /public/a
            shop GET /v3/b
            shop GET /year/{value:\d+}
            unresolved unsupported-routes shop/index.js:6
        "#]],
    );
}

#[test]
fn a_handler_is_found_inside_its_wrapper_and_says_whether_it_redirects() {
    let inventory = scan(
        r#"
//- shop/package.json
{}
//- shop/index.js
const wrap = require("express-async-handler");
require("express")().post("/login", wrap(require("./users").login));
//- shop/users.js
exports.login = async (request, response) => {
  response.redirect("/");
};
"#,
    );
    let handler = &inventory.endpoints[0].handlers[0];
    assert_eq!((handler.method.as_str(), handler.file.as_str()), ("login", "shop/users.js"));
    assert_eq!((handler.line, handler.end_line, handler.redirects), (1, 3, true));
}

#[test]
fn a_recursive_callback_does_not_use_up_the_evaluation() {
    check(
        r#"
//- shop/package.json
{}
//- shop/index.js
const clean = (value) => value.entries().map(([key, item]) => [key, item.map(clean)]);
class Refusal extends Error {
  constructor() { super(); Error.captureStackTrace(this, this.constructor); }
}
clean(require("js-yaml").load("a"), new Refusal());
require("express")().get("/books", () => {});
"#,
        &expect![[r#"
            shop GET /books
        "#]],
    );
}

#[test]
fn koa_mounts_an_application() {
    check(
        r#"
//- shop/package.json
{}
//- shop/index.ts
import Koa from "koa";
import mount from "koa-mount";
import Router from "koa-router";
const inner = new Koa().use(new Router().post("books.list", () => {}).routes());
new Koa().use(mount("/api", inner)).listen(80);
"#,
        &expect![[r#"
            shop POST /api/books.list
        "#]],
    );
}

#[test]
fn the_command_line_of_fastify_starts_a_plugin() {
    check(
        r#"
//- shop/package.json
{ "scripts": { "start": "fastify start -l info app.js" } }
//- shop/app.js
const path = require("node:path");
module.exports = async (app) => {
  app.register(require("@fastify/autoload"), { dir: path.join(__dirname, "routes"), ignorePattern: /schema/ });
};
//- shop/routes/books/list.js
module.exports = async (books) => books.get("/", async () => []);
//- shop/routes/books/add.js
module.exports = { method: "POST", url: "/new", handler: async () => ({}) };
//- shop/routes/books/schema.js
module.exports = { method: "PUT", url: "/ignored", handler: async () => ({}) };
"#,
        &expect![[r#"
            shop GET /books
            shop POST /books/new
        "#]],
    );
}

const NEXT: &str = r#"
//- shop/package.json
{ "dependencies": { "next": "15" } }
//- shop/next.config.js
module.exports = {
  basePath: "/store",
};
//- shop/pages/api/cart/index.ts
export default function cart({ method }, response) {
  switch (method) { case "GET": return; case "DELETE": return; }
}
//- shop/pages/api/ping.js
export default (request, response) => response.end();
//- shop/pages/api/helpers.ts
export const helper = 1;
//- shop/pages/products/[id].tsx
export default () => <p />;
//- shop/app/(admin)/files/[...path]/route.ts
const handler = () => {};
export { handler as GET, handler as PUT };
//- shop/app/books/[id]/route.ts
export async function PATCH() {}
//- shop/app/_drafts/route.ts
export async function GET() {}
"#;

#[test]
fn the_files_of_next_are_its_routes() {
    check(
        NEXT,
        &expect![[r#"
            shop DELETE /api/cart
            shop GET /api/cart
            shop ANY /api/ping
            shop PATCH /books/{id}
            shop GET /files/{*path}
            shop PUT /files/{*path}
        "#]],
    );
}

#[test]
fn the_pages_of_next_are_the_frameworks_own_paths() {
    let service = &scan(NEXT).services[0];
    let paths: Vec<_> = service.http.builtin_paths.iter().map(ToString::to_string).collect();
    assert_eq!(paths, ["/_next/**", "/products/{id}"]);
    assert_eq!(service.base_path, "/store");
}

#[test]
fn routing_controllers_are_loaded_by_a_glob() {
    check(
        r#"
//- shop/package.json
{}
//- shop/src/index.ts
import "express";
import { createExpressServer } from "routing-controllers";
createExpressServer({ routePrefix: "/api", controllers: [__dirname + "/controllers/*.js"] });
//- shop/src/controllers/books.ts
import { JsonController, Get, Post } from "routing-controllers";
@JsonController("/books")
export class Books { @Get("/:id") find() {} @Post() add() {} }
"#,
        &expect![[r#"
            shop POST /api/books
            shop GET /api/books/{id}
        "#]],
    );
}

#[test]
fn a_library_that_generates_routes_is_listed() {
    check(
        r#"
//- shop/package.json
{ "dependencies": { "@trpc/server": "11" } }
//- shop/index.ts
import express from "express";
import { initTRPC } from "@trpc/server";
express().get("/health", () => {});
"#,
        &expect![[r#"
            shop GET /health
            unresolved unsupported-routes shop/index.ts:2
        "#]],
    );
}

#[test]
fn libraries_that_load_or_list_a_folder_give_its_modules() {
    check(
        r#"
//- wiki/package.json
{"dependencies": {"express": "4"}}
//- wiki/index.js
const app = require('express')()
const controllers = require('auto-load')(__dirname + '/controllers')
app.use('/auth', controllers.account.login)
for (const file of require('fs-jetpack').find(__dirname + '/pages', { matching: '*.js' })) {
  app.get(require(file).url, (request, response) => {})
}
app.listen(80)
//- wiki/controllers/account/login.js
const router = require('express').Router()
router.post('/login', (request, response) => {})
module.exports = router
//- wiki/pages/help/about.js
exports.url = '/about'
"#,
        &expect![[r"
            wiki GET /about
            wiki POST /auth/login
        "]],
    );
}
