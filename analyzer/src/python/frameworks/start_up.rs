//! What happens as a service starts and no file's top level shows.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::bytes::Regex;

use crate::{code::Site, eval::Arguments, models::Reader, pattern::ascii_regex};

/// Takes the service's name from the resource that its code gives to OpenTelemetry.
pub(super) fn name_service(reader: &mut Reader<'_>) {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?:\bSERVICE_NAME|["']service\.name["'])\s*:\s*["']([\w.-]+)["']"#;
        ascii_regex(pattern)
    });
    let sources = reader.sources;
    let files =
        reader.host.project.files.iter().filter(|file| sources.mentions(**file, "Resource"));
    let found = files.flat_map(|file| NAME.captures_iter(sources.text(*file).as_bytes()));
    let mut names: BTreeSet<_> =
        found.map(|name| String::from_utf8_lossy(&name[1]).into_owned()).collect();
    reader.host.service_name = names.pop_first().filter(|_| names.is_empty());
}

/// Calls the application factories, and makes the subclasses of applications, that no entry file
/// has used. A server or a command line does that, by a name in the deployment.
pub(super) fn run_factories(reader: &mut Reader<'_>) {
    static FACTORY: LazyLock<Regex> = LazyLock::new(|| {
        let function = r"def ((?:create|make|get|build)_(?:app|application))\(";
        let class = r"class (\w+)\([\w.]*\b(?:Application|FastAPI|Flask)\)";
        ascii_regex(&format!("\n(?:async )?(?:{function}|{class})"))
    });
    let (sources, project) = (reader.sources, reader.host.project);
    let mut factories = Vec::new();
    for &file in &project.files {
        for found in FACTORY.captures_iter(sources.text(file).as_bytes()) {
            let name =
                found.get(1).or(found.get(2)).map(|name| String::from_utf8_lossy(name.as_bytes()));
            factories.extend(name.map(|name| (found.get(2).is_some(), file, name)));
        }
    }
    // Functions go first, since they may make the classes with the real arguments.
    factories.sort();
    for (is_class, file, name) in factories {
        let Some(factory) = reader.global(file, &name) else { continue };
        if is_class {
            reader.instance_of(&factory);
        } else if let Some((code, file)) =
            reader.code_of(&factory).filter(|(code, _)| !reader.has_run(code))
        {
            reader.call(&factory, Arguments::partial([]), Site { file, line: code.line });
        }
    }
}
