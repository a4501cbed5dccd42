//! What the fuzz targets share.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process,
    sync::LazyLock,
};

use matcher::{Scope, Setup, System};
use model::{Endpoint, Inventory, Method, PathTemplate};
use tracer::{ReadOptions, Source};
use viz::{Format, Subject};

/// An empty folder, which is the same for every input of this process.
pub fn folder() -> PathBuf {
    let folder = env::temp_dir().join(format!("spancov-fuzz-{}", process::id()));
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    folder
}

/// The only file in [`folder`].
pub fn file(bytes: &[u8]) -> PathBuf {
    let path = folder().join("input");
    fs::write(&path, bytes).unwrap();
    path
}

/// Scans a project in one text, where `//- path` starts a file, as in the analyzer's tests.
pub fn scan(project: &str) -> (PathBuf, Inventory) {
    let root = folder();
    for (name, text) in project.split("//- ").filter_map(|file| file.split_once('\n')) {
        if let Some(path) = inside(&root, name) {
            // The cases that seed the corpus use these two abbreviations.
            let text = text
                .replace("APP\n", "@SpringBootApplication class Main {}\n")
                .replace("START", "var app = WebApplication.CreateBuilder(args).Build();");
            // A name may be too long, or be taken by a folder.
            let _ = fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text));
        }
    }
    let inventory = analyzer::scan(std::slice::from_ref(&root), &analyzer::ScanOptions::default());
    (root, inventory.unwrap())
}

fn inside(root: &Path, name: &str) -> Option<PathBuf> {
    let is_plain = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    name.split('/').all(is_plain).then(|| root.join(name))
}

/// What is scanned can be saved, read again, drawn and measured against.
pub fn check_inventory(inventory: Inventory) {
    let saved = serde_json::to_string(&inventory).unwrap();
    serde_json::from_str::<Inventory>(&saved).expect("a saved scan can be read");
    draw(Subject::Inventory(&inventory));
    System::new(inventory, &Setup::default());
}

/// In every format that shows it.
pub fn draw(subject: Subject<'_>) {
    for &format in Format::ALL {
        let _ = viz::render(subject, format, &viz::Options::default(), &mut io::sink());
        let _ = viz::render_each(subject, format);
    }
}

/// Reads the source, and measures [`system`] with its spans.
pub fn measure(source: Source) {
    static SYSTEM: LazyLock<System> = LazyLock::new(system);
    let mut recorders = SYSTEM.recorders(1, None);
    if tracer::read(&[source], &ReadOptions::default(), &mut recorders, &|_| {}).is_ok() {
        let _ = matcher::measure(&SYSTEM, recorders, &Scope::default());
    }
}

/// The services of the trace fixtures, with a path and an endpoint of each kind.
pub fn system() -> System {
    let paths = ["/", "/{id}", "/orders/{id:[0-9]+}", "/books/{id}.json", "/members/**"];
    let endpoints = ["orders", "catalog", "members"].into_iter().flat_map(|service| {
        paths.map(|path| Endpoint::new(service, Method::Get, PathTemplate::parse(path).unwrap()))
    });
    let others = ["GRPC a.B/C", "KAFKA t", "KAFKA t.*", "RABBITMQ t", "GRAPHQL Query.a"];
    let endpoints =
        endpoints.chain(others.map(|address| Endpoint::at("orders", address.parse().unwrap())));
    let inventory = Inventory { endpoints: endpoints.collect(), ..Inventory::default() };
    System::new(Inventory::join([inventory]), &Setup::default())
}
