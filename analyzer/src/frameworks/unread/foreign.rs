//! Finds the services in languages that have no reader.
//!
//! A service is a folder with code that takes requests or messages. The usual frameworks are known
//! by their calls; any other shows by a Dockerfile that exposes a port. A front end that only
//! serves its files, a test suite and a build script are no services.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{LazyLock, OnceLock},
};

use model::Unresolved;
use rayon::prelude::*;
use regex::Regex;

use super::{line_at, way_out_for_service};
use crate::project::{OtherFile, Project, name_of, read_text};

const CODE: &str = "unread-service";
/// A larger file is generated or bundled.
const LARGEST_SOURCE: u64 = 512 << 10;

struct Language {
    name: &'static str,
    extensions: &'static [&'static str],
    /// The code that declares a route, or starts a server or a consumer.
    serves: &'static str,
}

#[rustfmt::skip]
const LANGUAGES: [Language; 14] = [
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
const NODE: &str = r#"\b(?:app|server|fastify|\w*[rR]out(?:er|es))\s*\.(?:get|post|put|patch|delete|all|route)(?:<[^(]*>)?\(\s*["'`]/[\w:]|@Controller\(|\bnew (?:ApolloServer|WebSocketServer|WebSocket\.Server|grpc\.Server)\b|\.addService\(|\beach(?:Message|Batch)\b|\b(?:channel|ch)\.consume\(|^export (?:async )?(?:function|const) (?:GET|POST|PUT|PATCH|DELETE)\b|\bNextApiResponse\b"#;
/// What starts a server in Node, Bun or Deno. It is a service unless it serves files.
static NODE_SERVER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"\b(?:https?|http2|\))\.createServer\(|\b(?:express|[fF]astify|Hapi\.server|Bun\.serve|Deno\.serve|new (?:Koa|Hono))\(|^import \{ ?createServer ?\} from .(?:node:)?http",
    )
});
static SERVES_FILES: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"\.static\(|sendFile|serve-?[sS]tatic|serve-handler|koa-static|fastify[/-]static|createReadStream|index\.html|webpack|[pP]roxy|http\.FileServer",
    )
});
/// A route that only tells whether a server is up.
static PROBE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"["'`]/(?:health\w*|ready\w*|live\w*|ping|metrics)["'`]"#));

/// The folders and files of tests, mocks, dependencies and build output.
static NEVER_SERVES: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?i)(?:^|/)(?:(?:[\w.-]+[._-])?(?:tests?|e2e|specs?|mocks?|stubs?)|__\w+__|(?:e2e|load|mock)[-_]?(?:gen\w*|test\w*|server)|testdata|fixtures",
        r"|cypress|playwright|vendor|third_party|site-packages|venv|bower_components|dist|build|target|obj|webpack|static)/",
        r"|(?:^|/)(?:test_[^/]*|conftest\.py|[^/]*(?:_test|_spec|\.test|\.spec|\.min|\.d|\.pb|_pb2_grpc|\.config|\.conf)\.\w+|gulpfile\.\w+|setupProxy\.js)$",
    ))
});
/// The folders in which only a Dockerfile of its own makes code a service.
static SELDOM_SERVES: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)(?:^|/)(?:scripts?|tools?|hack|ci|docs?|examples?|samples?|assets|benchmarks?)/")
});
/// The last stage of an image that serves files, or runs a database or a tool.
static NO_OWN_SERVER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)nginx|httpd|caddy|openresty|envoy|mongo|mysql|maria|postgres|redis|grafana|locust|k6|http[-.]server|\b(?:serve|vite|ng|react-scripts)\b|\bjava\b|jdk|jre",
    )
});
const MANIFESTS: [&str; 12] = [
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

fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?m){pattern}")).expect("the pattern is valid")
}

/// A source file, and its language.
type Source<'p> = (&'p OtherFile, usize);

pub(super) fn services(project: &Project) -> Vec<Unresolved> {
    let folders = sources_by_folder(project);
    let found = folders.into_par_iter().filter_map(|(folder, sources)| {
        let (source, line) = sources
            .par_iter()
            .find_map_first(|source| Some((source, serving_line(*source)?)))
            .or_else(|| exposes_port(project, folder, &sources).then(|| (&sources[0], 1)))?;
        Some(item(folder, *source, line))
    });
    found.collect()
}

/// Each source goes to the nearest folder above it with a manifest, or else to its own.
fn sources_by_folder(project: &Project) -> BTreeMap<&Path, Vec<Source<'_>>> {
    let is_manifest = |file: &&OtherFile| {
        MANIFESTS.contains(&name_of(&file.path)) || file.extension() == "csproj"
    };
    let manifests = project.other_files.iter().filter(is_manifest);
    let mut folders: BTreeMap<_, Vec<_>> =
        manifests.filter_map(|file| Some((file.path.parent()?, Vec::new()))).collect();
    for file in &project.other_files {
        let is_its = |language: &Language| language.extensions.contains(&file.extension());
        let Some(language) = LANGUAGES.iter().position(is_its) else { continue };
        let Some(own) = file.path.parent() else { continue };
        let folder = own.ancestors().find(|above| folders.contains_key(above)).unwrap_or(own);
        let inside = file.path.strip_prefix(folder).unwrap_or(&file.path).to_string_lossy();
        let is_aside = SELDOM_SERVES.is_match(&inside)
            || (SELDOM_SERVES.is_match(&file.name) && !folder.join("Dockerfile").is_file());
        if !is_aside && !NEVER_SERVES.is_match(&file.name) {
            folders.entry(folder).or_default().push((file, language));
        }
    }
    folders.retain(|_, sources| !sources.is_empty());
    folders
}

fn text_of(file: &OtherFile) -> Option<String> {
    file.path.metadata().ok().filter(|metadata| metadata.len() <= LARGEST_SOURCE)?;
    read_text(&file.path).ok()
}

/// The first line by which a file takes requests or messages.
fn serving_line((file, language): Source<'_>) -> Option<u32> {
    static PATTERNS: [OnceLock<Regex>; LANGUAGES.len()] = [const { OnceLock::new() }; _];
    let text = text_of(file)?;
    let serves = LANGUAGES[language].serves;
    let serves_files = SERVES_FILES.is_match(&text);
    let routes = PATTERNS[language].get_or_init(|| regex(serves)).find_iter(&text);
    let servers = NODE_SERVER.find_iter(&text).filter(|_| serves == NODE && !serves_files);
    let counts = |start: &usize| {
        let line_start = text[..*start].rfind('\n').map_or(0, |at| at + 1);
        let line = text[line_start..].lines().next().unwrap_or_default().trim_start();
        let is_comment = line.starts_with("//") || line.starts_with("# ");
        let is_for_files = PROBE.is_match(line)
            || line.contains("ListenAndServe")
            || line.contains("http.FileServer");
        !(is_comment || (serves_files && is_for_files))
    };
    let start = routes.chain(servers).map(|found| found.start()).find(counts)?;
    Some(line_at(&text, start))
}

/// Whether a folder's image runs its own code on a port, in a framework that is not known here.
fn exposes_port(project: &Project, folder: &Path, sources: &[Source<'_>]) -> bool {
    let image = read_text(&folder.join("Dockerfile")).unwrap_or_default();
    let last_stage = image.rsplit("\nFROM ").next().unwrap_or_default();
    let manifest = read_text(&folder.join("package.json")).unwrap_or_default();
    let has_pages =
        || ["react", "vue", "@angular", "svelte"].iter().any(|it| manifest.contains(it));
    let serves_files =
        |(file, _): &Source<'_>| text_of(file).is_some_and(|text| SERVES_FILES.is_match(&text));
    last_stage.lines().any(|line| line.starts_with("EXPOSE"))
        && !NO_OWN_SERVER.is_match(last_stage)
        && !project.modules.iter().any(|module| module.path.starts_with(folder))
        && !has_pages()
        && !sources.iter().any(serves_files)
}

fn item(folder: &Path, (file, language): Source<'_>, line: u32) -> Unresolved {
    let depth = file.path.strip_prefix(folder).map_or(1, |inside| inside.iter().count());
    let parts: Vec<_> = file.name.split('/').collect();
    let glob = match &parts[..parts.len().saturating_sub(depth)] {
        [] => file.name.clone(),
        above => format!("{}/**", above.join("/")),
    };
    // A manifest may lie a level below the folder that is named for the service.
    let names = folder.ancestors().map(name_of);
    let service =
        { names }.find(|name| !matches!(*name, "src" | "main" | "html")).unwrap_or_default();
    let reason = format!(
        "{service} is a service in {}, which is not read; {}",
        LANGUAGES[language].name,
        way_out_for_service(service, &glob)
    );
    Unresolved {
        service: Some(service.to_owned()),
        ..Unresolved::new(&file.name, line, CODE, reason)
    }
}
