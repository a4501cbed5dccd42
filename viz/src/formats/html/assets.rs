//! The front end's files, joined into the one script and the one style sheet of the page.

use base64::{Engine, engine::general_purpose::STANDARD};
use sha2::{Digest, Sha256};

macro_rules! files {
    ($($path:literal),* $(,)?) => { &[$(include_str!(concat!("../../../web/", $path))),*] };
}

/// They share one scope, and each comes after those that it imports.
const SHARED: &[&str] = files![
    "src/dom.js",
    "src/words.js",
    "src/data.js",
    "src/doubts.js",
    "src/address.js",
    "src/search.js",
    "src/paging.js",
    "src/parts.js",
    "src/names.js",
    "src/controls.js",
    "src/table.js",
    "src/heatmap.js",
    "src/viewport.js",
    "src/endpoint.js",
    "src/navigation.js",
];

/// In the order of their tabs. A view exports nothing, and gets a scope of its own.
const VIEWS: &[&str] = files![
    "src/views/overview.js",
    "src/views/services.js",
    "src/views/next.js",
    "src/views/reference.js",
    "src/views/tests.js",
    "src/views/matrix.js",
    "src/views/graph.js",
    "src/views/calls.js",
    "src/views/depth.js",
    "src/views/lines.js",
    "src/views/operations.js",
    "src/views/upgrade.js",
    "src/views/trust.js",
];

const MAIN: &[&str] = files!["src/main.js"];

const STYLES: &[&str] = files![
    "styles/theme.css",
    "styles/page.css",
    "styles/parts.css",
    "styles/table.css",
    "styles/charts.css",
    "styles/scatter.css",
];

pub(super) fn script() -> String {
    let shared = SHARED.iter().map(|file| without_imports(file));
    let scoped = VIEWS.iter().chain(MAIN).map(|file| format!("{{\n{}}}\n", without_imports(file)));
    shared.chain(scoped).collect()
}

/// A browser hashes text with its line ends made LF, whatever a checkout has.
pub(super) fn style() -> String {
    STYLES.concat().replace('\r', "")
}

/// A Content-Security-Policy that allows this script and this style sheet, and nothing else.
pub(super) fn policy(script: &str, style: &str) -> String {
    let [script, style] = [script, style].map(|text| STANDARD.encode(Sha256::digest(text)));
    format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; \
         img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
}

/// The formatter starts each import on a line of its own, and ends it with a semicolon.
fn without_imports(module: &str) -> String {
    let mut in_import = false;
    let code = module.lines().filter(|line| {
        let dropped = in_import || line.starts_with("import ");
        in_import = dropped && !line.ends_with(';');
        !dropped
    });
    code.flat_map(|line| [line, "\n"]).collect()
}
