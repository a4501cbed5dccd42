//! The ways from a front end to the services.

use expect_test::expect;

use super::check_requests;

#[test]
fn nginx_forwards_what_its_locations_take() {
    check_requests(
        "GET /books, GET /v1/loans, GET /members",
        r#"
//- web/Dockerfile
//- web/default.conf.template
upstream backend { server api:3000; }
server {
  location / { root /srv; }
  location /shop/ { proxy_pass http://${API_HOST}:8080/; }
  # location /members { proxy_pass http://backend; }
  location /old/ { rewrite ^/old/(.*)$ /v1/$1 break; proxy_pass http://backend; }
}
//- web/index.html
<script>
fetch("/shop/books");
fetch("old/loans");
fetch("/members");
</script>
"#,
        &expect![[r#"
            GET /books index.html:2
            GET /v1/loans index.html:3
            broken-call /members index.html:4
        "#]],
    );
}

#[test]
fn a_development_server_rewrites_paths() {
    check_requests(
        "GET /books, GET /v1/loans, GET /members",
        r#"
//- web/package.json
{}
//- web/vite.config.ts
import { defineConfig } from "vite";
export default defineConfig(() => ({ server: { proxy: {
  "/dev": { target: "http://localhost:3000", rewrite: (path) => path.replace(/^\/dev/, "") },
} } }));
//- web/proxy.conf.json
{ "/old/*": { "target": "http://localhost:3000", "pathRewrite": { "^/old": "/v1" } } }
//- web/next.config.js
module.exports = { async rewrites() { return [{ source: "/next/:path*", destination: "http://api/:path*" }]; } };
//- web/Page.jsx
fetch("/dev/books");
fetch("/old/loans");
fetch("/next/members");
"#,
        &expect![[r#"
            GET /books Page.jsx:1
            GET /members Page.jsx:3
            GET /v1/loans Page.jsx:2
        "#]],
    );
}

#[test]
fn rules_that_leave_out_most_requests_are_not_all_that_there_are() {
    check_requests(
        "GET /api/books, GET /api/loans, GET /api/members",
        r#"
//- web/package.json
{}
//- web/proxy.conf.json
{ "/uploads/*": { "target": "http://localhost:3000" } }
//- web/Page.jsx
fetch("/api/books");
fetch("/api/loans");
fetch("/api/members");
fetch("/api/fines");
"#,
        &expect![[r#"
            GET /api/books Page.jsx:1
            GET /api/loans Page.jsx:2
            GET /api/members Page.jsx:3
            broken-call /api/fines Page.jsx:4
        "#]],
    );
}

#[test]
fn a_base_that_is_set_at_run_time_is_worked_out_from_the_paths() {
    check_requests(
        "GET /api/v1/books, POST /api/v1/books",
        r#"
//- web/package.json
{}
//- web/Page.jsx
const send = (method) => fetch(`${process.env.API}/books`, { method });
fetch(`${process.env.API}/loans`);
"#,
        &expect![[r#"
            GET /api/v1/books Page.jsx:1
            POST /api/v1/books Page.jsx:1
            unknown-target {API}/loans Page.jsx:2
        "#]],
    );
}

#[test]
fn a_public_host_is_the_systems_own_if_its_requests_fit() {
    check_requests(
        "GET /a, GET /b, GET /c",
        r#"
//- web/package.json
{}
//- web/Page.jsx
for (const path of ["a", "b", "c"]) fetch(`https://user:secret@api.shop.example/${path}`);
fetch("https://api.other.example/a");
"#,
        &expect![[r#"
            GET /a Page.jsx:1
            GET /b Page.jsx:1
            GET /c Page.jsx:1
            outside-system https://api.other.example/… Page.jsx:2
        "#]],
    );
}

#[test]
fn the_route_of_one_service_wins_over_the_fallback_of_another() {
    check_requests(
        "GET /api/books",
        r#"
//- loans/package.json
{}
//- loans/index.js
require("express")().all("*", (request, response) => response.sendStatus(404));
//- web/package.json
{}
//- web/Page.jsx
fetch("/api/books");
"#,
        &expect![[r#"
            GET /api/books Page.jsx:1
        "#]],
    );
}
