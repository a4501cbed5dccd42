//! Gradle's `--tests`. It passes no property on to the tests, so a scenario runs with all those that
//! its class starts.

use model::Selector;

use super::{Grain, jvm};

pub(super) fn arguments(
    selectors: &[&Selector],
    grain: Grain,
    script: Option<&str>,
) -> Option<Vec<String>> {
    // A filter that matches nothing fails the build, and the name of the test task is not known.
    if selectors.is_empty() {
        return Some(vec!["--dry-run".into()]);
    }
    let mut patterns = Vec::new();
    for (name, class) in jvm::classes(selectors.iter().copied(), grain)? {
        if class.is_whole {
            patterns.extend([name.to_owned(), format!("{name}$*")]);
            continue;
        }
        for (method, has_rows) in class.methods {
            patterns.push(format!("{name}.{method}"));
            patterns.extend(has_rows.then(|| format!("{name}.{method}[*")));
        }
    }
    let tests = patterns.iter().map(|pattern| format!("--tests={pattern}"));
    Some(tests.chain(script.map(|path| format!("--init-script={path}"))).collect())
}
