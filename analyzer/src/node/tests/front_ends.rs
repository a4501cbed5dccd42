//! The requests of pages and scripts.

use std::path::Path;

use expect_test::expect;

use super::{check_requests, scan, scan_folder, show_requests};
use crate::{ChangedFile, ScanOptions, place, tests::write};

#[test]
fn the_browsers_own_clients_and_jquery() {
    check_requests(
        "GET /a, POST /b/:id, PUT /c, DELETE /d, GET /e, GET /unused",
        r##"
//- web/Dockerfile
//- web/index.html
<script src="js/jquery.min.js"></script><script src="js/base.js"></script><script src="/static/js/page.js?v=1"></script>
<!-- <script>fetch("/unused")</script> -->
<button onclick="load('/e')">Load</button>
//- web/js/jquery.min.js
fetch("/unused");
//- web/js/base.js
var root = "";
function load(path) { $.getJSON(root + path); }
//- web/js/page.js
fetch("/a?token=secret");
$("#save").click(() => $.ajax({ type: "post", url: "/b/" + $("#id").val() }));
function put() { const request = new XMLHttpRequest(); request.open("PUT", "/c"); }
function drop() { fetch("/d", { method: "DELETE" }); $("li").get(0); }
function mistake() { $.post("/a"); fetch(window.next); fetch("https://maps.example.com/key/k3y"); }
"##,
        &expect![[r#"
            GET /a page.js:1
            POST /b/{id} page.js:2
            PUT /c page.js:3
            DELETE /d page.js:4
            GET /e index.html:3
            broken-call /a page.js:5
            outside-system https://maps.example.com/… page.js:5
            unknown-target {} page.js:5
        "#]],
    );
}

#[test]
fn an_axios_client_takes_its_base_from_the_environment_and_unused_functions_reach_nothing() {
    check_requests(
        "GET /api/books, DELETE /api/books/:id, POST /api/import, PUT /api/books, POST /api/books/export",
        r#"
//- web/package.json
{}
//- web/.env
VUE_APP_API = '/api'
//- web/src/request.js
import axios from "axios";
export default axios.create({ baseURL: process.env.VUE_APP_API });
//- web/src/api/books.js
import request from "@/request";
export const listBooks = (params) => request({ url: "/books", params });
export const dropBook = (id) => request.delete(`/books/${id}`);
export const saveBook = (data) => request({ url: "/books", method: "put", data });
//- web/src/main.js
import Vue from "vue";
import request from "./request";
Vue.prototype.download = (url) => request.post(url);
//- web/src/Books.vue
<template><el-upload :action="upload.url" /></template>
<script>
import { listBooks, dropBook } from "./api/books";
export default {
  data: () => ({ chosen: null, upload: { url: process.env.VUE_APP_API + "/import" } }),
  created() { listBooks(); },
  methods: { drop() { if (this.chosen) dropBook(this.chosen.id); }, save() { this.download("books/export"); } },
};
</script>
"#,
        &expect![[r#"
            GET /api/books books.js:2
            POST /api/books/export Books.vue:7
            DELETE /api/books/{id} books.js:3
            POST /api/import Books.vue:5
        "#]],
    );
}

#[test]
fn angular_injects_services_and_an_interceptor_adds_the_base() {
    check_requests(
        "GET /v2/books/:id, POST /v2/loans, GET /v2/loans",
        r#"
//- web/package.json
{}
//- web/src/resource.service.ts
import { HttpClient } from "@angular/common/http";
import { inject } from "@angular/core";
export abstract class Resource {
  protected http = inject(HttpClient);
  constructor(private path: string) {}
  find(id: number) { return this.http.get<object>(`${this.path}/${id}`); }
  add(item: object) { return this.http.post(this.path, item); }
}
export class Books extends Resource { constructor() { super("/books"); } }
export class Loans extends Resource { constructor() { super("/loans"); } }
export const base = (request, next) => next(request.clone({ url: `/v2${request.url}` }));
//- web/src/page.ts
import { Component, inject } from "@angular/core";
import { Books, Loans, base } from "./resource.service";
@Component({})
export class Page {
  loans = inject(Loans);
  ready = false;
  constructor(private books: Books) {}
  open(id: number) { this.books.find(id).subscribe(); }
  lend() { if (!this.ready) return; this.loans.add({}); }
}
"#,
        &expect![[r#"
            GET /v2/books/{id} page.ts:8
            POST /v2/loans page.ts:9
        "#]],
    );
}

#[test]
fn angularjs_injects_by_name_and_each_page_has_its_own_services() {
    check_requests(
        "GET /a, GET /b, POST /c",
        r#"
//- web/Dockerfile
//- web/a.html
<script src="a.js"></script>
//- web/b.html
<script src="b.js"></script>
//- web/a.js
var app = angular.module("a", []);
app.controller("page", ["loader", function (loader) { loader.load("/a"); }]);
app.factory("loader", function ($http) { return { load: (url) => $http.get(url) }; });
//- web/b.js
angular.module("b", []).service("loader", function ($http) {
  this.send = function (method, url) { $http({ method: method, url: url }); };
}).controller("page", function ($scope, loader) {
  loader.send("GET", "/b");
  $scope.save = function () { loader.send("POST", "/c"); };
});
"#,
        &expect![[r#"
            GET /a a.js:2
            GET /b b.js:4
            POST /c b.js:5
        "#]],
    );
}

#[test]
fn a_generated_client_reaches_what_the_pages_use() {
    check_requests(
        "GET /api/v1/books, DELETE /api/v1/books/:id, POST /api/v1/books",
        r#"
//- web/package.json
{}
//- web/src/client/sdk.ts
// This file is auto-generated.
import { client } from "@hey-api/client-fetch";
export class Books {
  static listBooks() { return client.get({ url: "/api/v1/books" }); }
  static dropBook(path) { return client.delete({ url: "/api/v1/books/{id}", path }); }
  static addBook(body) { return client.post({ url: "/api/v1/books", body }); }
}
//- web/src/Page.tsx
import { useQuery } from "@tanstack/react-query";
import { Books } from "./client/sdk";
export default function Page() {
  const { data } = useQuery({ queryFn: () => Books.listBooks() });
  return data.map((book) => <a href="/books" onClick={() => Books.dropBook(book)} />);
}
"#,
        &expect![[r#"
            GET /api/v1/books sdk.ts:4
            DELETE /api/v1/books/{id} sdk.ts:5
        "#]],
    );
}

#[test]
fn templates_have_forms_and_links() {
    let inventory = scan(
        r#"
//- vets/pom.xml
POM(vets)
//- vets/src/main/resources/application.properties
server.servlet.context-path=/clinic
//- vets/src/main/java/Owners.java
APP
@Controller class Owners {
  @GetMapping("/owners/{id}") void show() {}
  @GetMapping("/owners/{id}/edit") void edit() {}
  @PostMapping("/owners/{id}/edit") void save() {}
  @PostMapping("/owners/{id}/delete") void delete() {}
  @GetMapping("/search") void search() {}
}
//- vets/src/main/resources/templates/owner.html
<a href="sample.html" th:href="@{/owners/{id}(id=${owner.id})}">Owner</a> <a href="/about">About</a>
<form th:object="${owner}" method="post"></form>
<form th:action="@{'/owners/' + ${owner.id} + '/delete'}" method="post"></form>
<form action="/owners/purge" method="post"></form>
<script th:inline="javascript">const root = [[@{/}]]; fetch(root + "search");</script>
//- notes/requirements.txt
flask
//- notes/app.py
from flask import Flask
app = Flask(__name__)
@app.post("/notes/<int:id>")
def rename(id): pass
//- notes/templates/note.html
<form method=POST action="{{ url_for("rename", id=note.id) }}">
"#,
    );
    expect![[r#"
        POST /notes/{id:-?\d+} note.html:1
        GET /owners/{id} owner.html:1
        POST /owners/{id}/delete owner.html:3
        POST /owners/{id}/edit owner.html:2
        GET /search owner.html:5
        broken-call /owners/purge owner.html:4
    "#]]
    .assert_eq(&show_requests(&inventory));
}

#[test]
fn the_requests_of_server_code_that_a_component_imports_are_no_browsers() {
    check_requests(
        "GET /a, GET /b",
        r#"
//- web/package.json
{}
//- web/Mail.tsx
import { Rates } from "./rates";
fetch("/a");
//- web/rates.ts
import { Injectable } from "@nestjs/common";
@Injectable() export class Rates { load() { return fetch("/b"); } }
"#,
        &expect![[r#"
            GET /a Mail.tsx:2
        "#]],
    );
}

#[test]
fn the_address_to_which_one_script_goes_is_not_that_of_the_page() {
    check_requests(
        "GET /api/done, GET /api/away",
        r#"
//- web/Dockerfile
//- web/index.html
<script>
location.href = "/api/done";
function leave() { window.location = "/api/away"; }
function save() { $.post(location.href); }
function send() { $.post(window.location); }
</script>
"#,
        &expect![[r#"
            GET /api/away index.html:3
            GET /api/done index.html:2
            unknown-target {} index.html:4
            unknown-target {} index.html:5
        "#]],
    );
}

#[test]
fn a_function_runs_again_once_a_text_that_it_reads_has_changed() {
    let filler = "console.log(1, 2, 3);".repeat(20);
    check_requests(
        "POST /add, POST /edit",
        &format!(
            r#"
//- web/Dockerfile
//- web/index.html
<script>
var url;
function add() {{ url = "/add"; save(); }}
function edit() {{ url = "/edit"; save(); }}
function save() {{ {filler} $.post(url); }}
</script>
"#
        ),
        &expect![[r#"
            POST /add index.html:3
            POST /edit index.html:4
        "#]],
    );
}

#[test]
fn a_click_that_only_repeats_a_helpers_call_still_has_its_request() {
    let filler = "console.log(1, 2, 3);".repeat(20);
    check_requests(
        "GET /books",
        &format!(
            r#"
//- web/package.json
{{}}
//- web/Page.jsx
function load(url) {{ return send(url); }}
function send(url) {{ {filler} return fetch(url); }}
export function onClick(url) {{ load(url); }}
"#
        ),
        &expect![[r#"
            unknown-target {} Page.jsx:1
        "#]],
    );
}

#[test]
fn a_call_graph_with_a_billion_paths_is_read_within_the_limits() {
    let levels = (0..30).map(|level| {
        format!("function f{level}(id) {{ f{0}(id); then(() => f{0}(id)); }}", level + 1)
    });
    let levels: String = levels.collect();
    check_requests(
        "GET /books/:id",
        &format!(
            "//- web/Dockerfile\n//- web/index.html\n<script>{levels}\nfunction f30(id) {{ fetch('/books/' + id); }}</script>"
        ),
        &expect![[r#"
            GET /books/{id} index.html:2
        "#]],
    );
}

#[test]
fn a_graphql_document_reaches_its_root_fields() {
    let inventory = scan(
        r#"
//- api/package.json
{}
//- api/index.js
require("apollo-server").gql`type Query { books: Int, loans: Int } type Mutation { lend: Int }`;
//- web/package.json
{}
//- web/Page.jsx
import { gql } from "@apollo/client";
const BOOKS = gql`query { all: books __typename }`;
const LEND = gql`mutation Lend { lend } ${fragment}`;
"#,
    );
    expect![[r#"
        GRAPHQL Mutation.lend Page.jsx:3
        GRAPHQL Query.books Page.jsx:2
    "#]]
    .assert_eq(&show_requests(&inventory));
}

#[test]
fn a_graphql_document_past_a_limit_is_an_unknown_request() {
    let fixture = r#"
//- api/package.json
{}
//- api/index.js
require("apollo-server").gql`type Query { books: Int, loans: Int }`;
//- web/package.json
{}
//- web/Page.jsx
import { gql } from "@apollo/client";
const literal = gql`query { books { WIDE } }`;
const computed = gql`query { books { WIDE } } ${fragment} `;
const nested = gql`query { books { DEEP } loans }`;
const fragments = gql`${first} ${second}`;
"#;
    let deep = "a {".repeat(200) + "b" + &"}".repeat(200);
    let inventory = scan(&fixture.replace("WIDE", &"title ".repeat(2_000)).replace("DEEP", &deep));
    expect![[r"
        GRAPHQL Query.books Page.jsx:2
        GRAPHQL Query.books Page.jsx:4
        unknown-target {} Page.jsx:3
        unknown-target {} Page.jsx:4
    "]]
    .assert_eq(&show_requests(&inventory));
}

#[test]
fn a_changed_script_bears_on_the_requests_of_the_pages_that_load_it() {
    let folder = write(
        r#"
//- api/package.json
{}
//- api/index.js
require("express")().get("/a", () => {}).get("/b", () => {});
//- web/Dockerfile
//- web/a.html
<script src="dates.js"></script><script>fetch("/a")</script>
//- web/b.html
<script>fetch("/b")</script>
//- web/about.html
<script src="menu.js"></script>
//- web/dates.js
//- web/menu.js
"#,
    );
    let root = folder.path().canonicalize().unwrap();
    let files = ["web/dates.js", "web/menu.js"].map(|name| ChangedFile {
        name: name.into(),
        path: root.join(name),
        before: None,
    });
    let (_, changes) = place(&[root], &ScanOptions::default(), &files).unwrap();
    let affected: Vec<_> = changes[0].endpoints.iter().map(ToString::to_string).collect();
    assert_eq!((affected, changes[0].everything), (vec!["api GET /a".to_owned()], false));
    // A test may open a page that makes no request, and nothing would show that it did.
    assert!(changes[1].everything);
}

#[test]
fn the_shops_front_end_is_exact() {
    let inventory = scan_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata/shop"));
    expect![[r#"
        GET /categories shop.js:12
        GET /products shop.js:11
        GET /products/{sku} shop.js:24
        GET /products/{sku}/availability shop.js:25
        GET /products/{sku}/reviews shop.js:38
        POST /products/{sku}/reviews shop.js:40
        GET /carts/{customer} shop.js:45
        POST /carts/{customer}/lines shop.js:29
        DELETE /carts/{customer}/lines/{sku} shop.js:46
        GET /orders shop.js:65
        POST /orders shop.js:58
        POST /orders/{id}/cancel shop.js:68
        GET /orders/{id}/invoice shop.js:69
        GET /v1/payments/methods shop.js:56
        PUT /items/{sku} shop.js:76
    "#]]
    .assert_eq(&show_requests(&inventory));
    let is_direct = |endpoint: &model::Endpoint| {
        inventory.ui_calls.iter().any(|call| call.target() == endpoint.sort_key())
    };
    let behind =
        inventory.endpoints.iter().filter(|endpoint| endpoint.from_ui && !is_direct(endpoint));
    expect![[r#"
        orders GET /orders/{id}
        payments POST /v1/payments
        payments POST /v1/payments/{order}/refund
        payments PUT /v1/receipts/{order}
        stock GET /items/{sku}
        stock POST /reservations
        stock DELETE /reservations/{order}
    "#]]
    .assert_eq(&behind.map(|endpoint| endpoint.to_string() + "\n").collect::<String>());
}

/// The addresses of the endpoints that a React file reaches. `WORK` stands for enough steps that a
/// call's outcome is kept.
fn reached_by(script: &str) -> Vec<String> {
    let script = script.replace("WORK", &"console.log(1 + 2);".repeat(10));
    let inventory = scan(&format!(
        r#"
//- api/package.json
{{}}
//- api/index.js
const app = require("express")();
for (const path of ["/a/one", "/a/two", "/b/one", "/b/two"]) app.get(path, () => {{}});
//- web/package.json
{{ "dependencies": {{ "react": "19", "axios": "1" }} }}
//- web/src/App.jsx
{script}
"#
    ));
    let reached = inventory.endpoints.iter().filter(|endpoint| endpoint.from_ui);
    reached.map(|endpoint| endpoint.address.path().to_owned()).collect()
}

#[test]
fn a_factory_gives_each_caller_a_client_of_its_own() {
    let script = r#"
import axios from "axios";
function client() { WORK return axios.create({ timeout: 5 }); }
const first = client(), second = client();
first.defaults.baseURL = "/a";
second.defaults.baseURL = "/b";
first.get("/one");
second.get("/two");
"#;
    assert_eq!(reached_by(script), ["/a/one", "/b/two"]);
}

#[test]
fn a_function_runs_again_when_what_it_reads_has_changed() {
    let script = r#"
const state = { name: "one" };
let isOld = true;
function load() { WORK fetch((isOld ? "/a/" : "/b/") + state.name); }
load();
state.name = "two";
load();
isOld = false;
load();
"#;
    assert_eq!(reached_by(script), ["/a/one", "/a/two", "/b/two"]);
}
