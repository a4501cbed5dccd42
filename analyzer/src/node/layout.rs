//! Tells a project's own code from its tests, its tools, its build output and copies of libraries.

use std::{path::Path, sync::LazyLock};

use regex::Regex;

use super::markup;
use crate::{pattern::regex, workspace::File};

/// The extensions of scripts, in the order in which an import tries them.
pub(super) const SCRIPTS: [&str; 8] = ["ts", "tsx", "js", "jsx", "mjs", "cjs", "mts", "cts"];

/// Whether a file is a script. Express's generator writes `bin/www` with no extension.
pub(super) fn is_script(file: &File) -> bool {
    SCRIPTS.contains(&file.extension()) || file.path.ends_with("bin/www")
}

/// Whether code may import a file or a browser may load it, and it is neither a compiler's
/// output nor a code generator's template.
pub(super) fn is_source(file: &File) -> bool {
    static OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(^|/)(bower_components|jspm_packages)/|[.-](min|bundle|chunk)\.js$|\.d\.[cm]?ts$|-lock\.json$|\.(vue|[jt]sx?|go|java)\.(tm?pl|vm|ftl)$",
        )
    });
    (is_script(file) || file.extension() == "json" || markup::is_markup(file.extension()))
        && !OUTPUT.is_match(&file.name)
}

/// Whether a file, by its path within its package, is read only if other code imports it.
pub(super) fn is_aside(inside: &Path) -> bool {
    static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
        let at_top = "^(dist|build|out|coverage|docs?|examples?|samples?|scripts|tools|benchmarks?|spec|integration)/";
        let folders =
            "(^|/)(__[a-z]+__|tests?|e2e|cypress|playwright|mocks?|fixtures|storybook|vendors?)/";
        let files = r"[.-](spec|test|e2e|cy|stories|mock)\.\w+$|(^|/)(test[_-][^/]*|tests?\.\w+|[Gg]ulpfile\.\w+|Gruntfile\.js)$|^[\w.-]+\.conf(ig)?\.\w+$";
        regex(&[at_top, folders, files].join("|"))
    });
    ASIDE.is_match(&inside.to_string_lossy().replace('\\', "/"))
}

/// Whether a script, by its path within a server's package, is one that the server hands out.
pub(super) fn is_for_browser(inside: &Path) -> bool {
    let folders = ["public", "static", "assets", "client", "frontend", "webapp", "src/main"];
    folders.iter().any(|folder| inside.starts_with(folder))
        || inside.extension().is_some_and(|end| end == "jsx")
}

/// Whether a package, by its folder's name in the workspace, is a test suite or an example.
pub(super) fn is_aside_package(folder: &str) -> bool {
    static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            "(^|/)(__[a-z]+__|tests?|([a-z-]+-)?e2e(-tests?)?|cypress|playwright|fixtures|examples|docs|dist)(/|$)",
        )
    });
    ASIDE.is_match(folder)
}

/// Whether a script that a page loads is a copy of a library, or a bundler's output.
pub(super) fn is_vendored(file: &File, text: &str) -> bool {
    /// No person writes lines of this mean length.
    const MINIFIED_LINE: usize = 300;
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        let folders = "(^|/)(vendors?|libs|third[_-]?party|webjars)/|(static|assets|public|wwwroot|webapp|js)/(lib|plugins)/";
        let names = r"(^|/)(jquery([.-].*)?|(angular|bootstrap|vue|react|axios|htmx|swagger-ui)(-[\w.]+|\.(global|development|production|esm)[\w.]*)?)\.js$";
        regex(&format!("{folders}|{names}"))
    });
    // A library announces itself in a banner, or offers itself to every module system.
    static TEXT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\A\s*/\*!|@license \w+ v?\d|define\.amd|__webpack_require__"));
    PLACE.is_match(&file.name)
        || TEXT.is_match(text)
        || text.len() > MINIFIED_LINE * (text.lines().count() + 10)
}
