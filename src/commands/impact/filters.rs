//! Gets a filter ready for the runners that are to be given it.

use std::{fs, io, path::Path};

use model::{Bias, Selector, Slug, TestFilter, Warning};
use viz::Format;

use crate::failure::{Failure, Result};

/// Gradle fails each project in which `--tests` matches nothing, and has no flag against that.
const GRADLE_SCRIPT: &str = "\
// Written by spancov. In a build of several projects, some may have none of the chosen tests.
allprojects {
    if (rootProject.childProjects) {
        tasks.withType(Test).configureEach { filter.failOnNoMatchingTests = false }
    }
}
";
/// Gradle keeps its own caches in `.gradle`, so projects do not commit it.
const GRADLE_FOLDER: &str = ".gradle/spancov";

/// Writes the file that a filter for `formats` needs, and warns of each runner that will run all its
/// tests because it cannot be told the chosen ones.
pub(in crate::commands) fn prepare(
    filter: &mut TestFilter,
    formats: impl IntoIterator<Item = Format>,
) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    for runner in formats.into_iter().filter(|format| Format::RUNNERS.contains(format)) {
        match viz::filter_arguments(filter, runner) {
            None if !filter.everything => warnings.push(unfit(filter, runner)),
            Some(_) if runner == Format::Gradle && !filter.chosen.is_empty() => {
                filter.gradle_script = Some(write_gradle_script().map_err(|error| {
                    let message = format!("cannot write to {GRADLE_FOLDER}: {error}");
                    Failure::new(Slug::UnwritableFile, message, "run spancov where Gradle runs")
                })?);
            }
            _ => {}
        }
    }
    Ok(warnings)
}

/// Gives the script's path: the whole one, unless a shell would split that.
fn write_gradle_script() -> io::Result<String> {
    let relative = format!("{GRADLE_FOLDER}/filter.gradle");
    fs::create_dir_all(GRADLE_FOLDER)?;
    fs::write(Path::new(GRADLE_FOLDER).join(".gitignore"), "*\n")?;
    fs::write(&relative, GRADLE_SCRIPT)?;
    let whole = std::path::absolute(&relative)?.to_str().map(|path| path.replace('\\', "/"));
    let is_plain = |letter: char| letter.is_alphanumeric() || "/:._-".contains(letter);
    Ok(whole.filter(|path| path.chars().all(is_plain)).unwrap_or(relative))
}

fn unfit(filter: &TestFilter, runner: Format) -> Warning {
    let name = runner.name();
    let (cause, help) = if filter.chosen.contains(&Selector::Unknown) {
        (
            "the coverage does not say how a runner knows some of the chosen tests".to_owned(),
            "measure again with the runner's own reports or our listener, or leave out other \
             runners' tests with --suite",
        )
    } else if filter.kinds.iter().any(|kind| runner.runs(kind)) {
        (
            format!("the chosen tests do not fit into the arguments of {name}"),
            "nothing is needed; -o json lists them for a script of your own",
        )
    } else {
        (format!("{name} ran none of the measured tests"), "choose the format of their runner")
    };
    Warning::new(Slug::UnfitTestIds, format!("{cause}, so the filter is empty and all run"), help)
        .with_bias(Bias::High)
}
