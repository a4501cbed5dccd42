//! The text of a Gradle script, with the scripts and convention plugins that it applies in place.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use model::Warning;
use regex::{Captures, Regex};

use crate::workspace::gradle_script;
use crate::{
    jvm::build::{read_text, unreadable, without_variables},
    pattern::regex,
};

/// Comments and strings are matched too, so that nothing inside them is.
static APPLICATION: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = [
        r#"\bapply\s*[({]?\s*from\s*[:=(][^"'\n]*["'](?<file>[^"'\n]+)["']"#,
        r#"\b(?:id|apply\s*\(?\s*plugin\s*[:=])\s*\(?\s*["'](?<plugin>[\w.-]+)["']"#,
        r#"//[^\n]*|(?s:/\*.*?\*/)|"[^"\n]*"|'[^'\n]*'"#,
    ];
    regex(&tokens.join("|"))
});
/// Where a build keeps its convention plugins.
const PLUGIN_BUILDS: [&str; 4] =
    ["buildSrc", "build-logic", "build-logic/convention", "gradle/plugins"];
/// Scripts that apply each other several times over would otherwise grow without bound.
const MAX_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Scripts(BTreeMap<PathBuf, String>);

impl Scripts {
    /// `root` is the folder of the build's settings.
    pub(super) fn text(
        &mut self,
        script: Option<PathBuf>,
        root: &Path,
        warnings: &mut Vec<Warning>,
    ) -> String {
        let Some(path) = script.and_then(|path| path.canonicalize().ok()) else {
            return String::new();
        };
        if let Some(known) = self.0.get(&path) {
            return known.clone();
        }
        // The empty entry ends a cycle.
        self.0.insert(path.clone(), String::new());
        let own = read_text(&path).map_err(|error| warnings.push(unreadable(&path, &error)));
        let own = own.unwrap_or_default();
        let mut size = own.len();
        let whole = APPLICATION.replace_all(&own, |token: &Captures<'_>| {
            let applied = self.text(applied(token, &path, root), root, warnings);
            size += applied.len();
            let is_kept = !applied.is_empty() && size <= MAX_BYTES;
            if is_kept { format!("{}\n{applied}\n", &token[0]) } else { token[0].to_owned() }
        });
        if size > MAX_BYTES.max(own.len()) {
            let cause = "with the scripts that it applies, it is larger than 1 MiB";
            warnings.push(unreadable(&path, &cause));
        }
        self.0.insert(path, whole.to_string());
        whole.into_owned()
    }
}

/// The script that a token of the script `user` applies, if it is one of the build's own.
fn applied(token: &Captures<'_>, user: &Path, root: &Path) -> Option<PathBuf> {
    if let Some(plugin) = token.name("plugin") {
        let sources =
            |build| ["groovy", "kotlin"].map(|language| format!("{build}/src/main/{language}"));
        let mut folders = PLUGIN_BUILDS.into_iter().flat_map(sources);
        return folders.find_map(|folder| gradle_script(&root.join(folder), plugin.as_str()));
    }
    let file = without_variables(token.name("file")?.as_str());
    let mut folders = [user.parent()?, root];
    if token[0].contains("root") {
        folders.reverse();
    }
    folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file())
}
