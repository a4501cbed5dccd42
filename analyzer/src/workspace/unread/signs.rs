//! How a service shows in the files of the languages that have no reader, and what only looks so.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::pattern::ascii_regex;

pub(super) struct Language {
    pub(super) name: &'static str,
    pub(super) extensions: &'static [&'static str],
    /// The code that declares a route, or starts a server or a consumer.
    pub(super) serves: &'static str,
}

#[rustfmt::skip]
pub(super) const LANGUAGES: [Language; 14] = [
    Language { name: "JavaScript", extensions: &["js", "mjs", "cjs"], serves: NODE },
    Language { name: "TypeScript", extensions: &["ts", "mts"], serves: NODE },
    Language {
        name: "Python",
        extensions: &["py"],
        serves: r#"@\w+\.(?:route|get|post|put|patch|delete|websocket|api_route)\(\s*f?["'](?:/|["'])|\b(?:Flask|FastAPI|Sanic|Starlette|Quart|Litestar|Bottle|web\.Application|falcon\.(?:App|API)|grpc\.(?:aio\.)?server|KafkaConsumer|AIOKafkaConsumer|\.basic_consume|[cC]onsumer\.subscribe)\(|^urlpatterns\b|\((?:[\w.]+\.)?(?:BaseHTTP)?RequestHandler\):"#,
    },
    Language {
        name: "Go",
        extensions: &["go"],
        serves: r#"\.(?:HandleFunc|ListenAndServe(?:TLS)?|Consume|NewConsumerGroup)\(|\b(?:grpc\.NewServer|gin\.(?:Default|New)|echo\.New|fiber\.New|(?:chi|mux)\.NewRouter|kafka\.New(?:Reader|Consumer)|lambda\.Start|web\.Run)\(|\.(?:GET|POST|Get|Post|Handle)\("/[^"]*","#,
    },
    Language {
        name: "C#",
        extensions: &["cs"],
        serves: r"\.Map(?:Get|Post|Put|Patch|Delete|Controllers|ControllerRoute|GrpcService|Hub|RazorPages)\b|\[(?:ApiController|Http(?:Get|Post|Put|Patch|Delete))\b|: (?:Api)?Controller(?:Base)?\b|\b(?:IConsumer|ConsumerBuilder|AddSubscription)<|\.BasicConsume",
    },
    Language {
        name: "Ruby",
        extensions: &["rb", "ru"],
        serves: r#"require ["']sinatra|\.routes\.draw\b|< (?:Sinatra::|Grape::API|Roda\b|Karafka::|\S+::Service\b)"#,
    },
    Language {
        name: "PHP",
        extensions: &["php"],
        serves: r"Route::(?:get|post|put|patch|delete|any|(?:apiR|r)esource)\(|(?:#\[|@)Route\(|\$(?:app|router)->(?:get|post|put|patch|delete|map)\(|\$_(?:GET|POST|REQUEST)\b|REQUEST_(?:URI|METHOD)",
    },
    Language {
        name: "Rust",
        extensions: &["rs"],
        serves: r#"\b(?:HttpServer::new|axum::(?:serve|Server)|rocket::(?:build|ignite)|warp::serve|Server::(?:builder|bind))\b|\.route\(\s*"/"#,
    },
    Language { name: "Elixir", extensions: &["ex"], serves: r"use (?:Phoenix|Plug)\.Router|use \w+, :router" },
    Language { name: "C++", extensions: &["cpp", "cc"], serves: r"\bServerBuilder\b|CROW_ROUTE|httplib::Server|drogon::app" },
    Language {
        name: "Scala",
        extensions: &["scala"],
        serves: r"HttpRoutes\.of|\.newServerAt\(|\.bindAndHandle\(|extends (?:Abstract|Base|Injected)Controller\b",
    },
    Language { name: "Clojure", extensions: &["clj"], serves: r"\(defroutes |run-jetty|ring/router" },
    Language { name: "Swift", extensions: &["swift"], serves: r"^import (?:Vapor|Hummingbird)" },
    Language { name: "Dart", extensions: &["dart"], serves: r"package:shelf|HttpServer\.bind" },
];
/// A route needs a path with a name in it, since `/` and `*` are those of a page that is served.
pub(super) const NODE: &str = r#"\b(?:app|server|fastify|\w*[rR]out(?:er|es))\s*\.(?:get|post|put|patch|delete|all|route)(?:<[^(]*>)?\(\s*["'`]/[\w:]|@Controller\(|\bnew (?:ApolloServer|WebSocketServer|WebSocket\.Server|grpc\.Server)\b|\.addService\(|\beach(?:Message|Batch)\b|\b(?:channel|ch)\.consume\(|^export (?:async )?(?:function|const) (?:GET|POST|PUT|PATCH|DELETE)\b|\bNextApiResponse\b"#;
/// What starts a server in Node, Bun or Deno. It is a service unless it serves files.
pub(super) static NODE_SERVER: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(
        r"(?m)\b(?:https?|http2|\))\.createServer\(|\b(?:express|[fF]astify|Hapi\.server|Bun\.serve|Deno\.serve|new (?:Koa|Hono))\(|^import \{ ?createServer ?\} from .(?:node:)?http",
    )
});
pub(super) static SERVES_FILES: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(
        r"\.static\(|sendFile|serve-?[sS]tatic|serve-handler|koa-static|fastify[/-]static|createReadStream|index\.html|webpack|[pP]roxy|http\.FileServer",
    )
});
/// A route that only tells whether a server is up.
pub(super) static PROBE: LazyLock<Regex> =
    LazyLock::new(|| ascii_regex(r#"["'`]/(?:health\w*|ready\w*|live\w*|ping|metrics)["'`]"#));

/// The folders and files of tests, mocks, dependencies and build output.
pub(super) static NEVER_SERVES: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(concat!(
        r"(?i)(?:^|/)(?:(?:[\w.-]+[._-])?(?:tests?|e2e|specs?|mocks?|stubs?)|__\w+__|(?:e2e|load|mock)[-_]?(?:gen\w*|test\w*|server)|testdata|fixtures",
        r"|cypress|playwright|vendor|third_party|site-packages|venv|bower_components|dist|build|target|obj|webpack|static)/",
        r"|(?:^|/)(?:test_[^/]*|conftest\.py|[^/]*(?:_test|_spec|\.test|\.spec|\.min|\.d|\.pb|_pb2_grpc|\.config|\.conf)\.\w+|gulpfile\.\w+|setupProxy\.js)$",
    ))
});
/// The folders in which only a Dockerfile of its own makes code a service.
pub(super) static SELDOM_SERVES: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(
        r"(?i)(?:^|/)(?:scripts?|tools?|hack|ci|docs?|examples?|samples?|assets|benchmarks?)/",
    )
});
/// The last stage of an image that serves files, or runs a database or a tool.
pub(super) static NO_OWN_SERVER: LazyLock<Regex> = LazyLock::new(|| {
    ascii_regex(
        r"(?i)nginx|httpd|caddy|openresty|envoy|mongo|mysql|maria|postgres|redis|grafana|locust|k6|http[-.]server|\b(?:serve|vite|ng|react-scripts)\b|\bjava\b|jdk|jre",
    )
});
pub(super) const MANIFESTS: [&str; 12] = [
    "package.json",
    "go.mod",
    "requirements.txt",
    "pyproject.toml",
    "Pipfile",
    "Gemfile",
    "composer.json",
    "Cargo.toml",
    "mix.exs",
    "build.sbt",
    "deno.json",
    "Dockerfile",
];
