//! Places changed files: which endpoints, or which whole services, each may affect.
//!
//! A change in Java or Kotlin is followed to the handlers that it reaches. In any other language it
//! bears on every service that may run the file, and in a front end on what its pages request.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use model::{Change, Inventory, Language, Signature};

use crate::{
    Error, ScanOptions,
    ecosystem::Declarations,
    jvm::{self, build::Project, impact::Placer, index::Index},
    scan::{beside, with_large_stacks},
    workspace::{File, Workspace},
};

/// A file that differs from an earlier commit's.
pub struct ChangedFile {
    /// How reports name it.
    pub name: String,
    /// Where it is or was, without links.
    pub path: PathBuf,
    /// Its earlier text, if it is source code and is not new.
    pub before: Option<String>,
}

/// Scans the sources as they are now, and gives a [`Change`] for each of `files`, in their order.
pub fn place(
    roots: &[PathBuf],
    options: &ScanOptions,
    files: &[ChangedFile],
) -> Result<(Inventory, Vec<Change>), Error> {
    let workspace = Workspace::open(roots)?;
    Ok(with_large_stacks(|| {
        let project = Project::discover(&workspace);
        let index = Index::lazy(&project);
        let (declared, homes) = jvm::read(&index, &workspace, options);
        let whole = beside(|| declared, &workspace);
        let placer = Placer::new(&index, &whole.inventory, homes);
        let changes = files.iter().map(|file| {
            if let Some(change) = in_front_end(&file.path, &whole) {
                return Change { file: file.name.clone(), ..change };
            }
            let in_jvm = placer.place(&file.path, file.before.as_deref());
            Change {
                file: file.name.clone(),
                ..with_other_users(in_jvm, &file.path, &whole, &workspace)
            }
        });
        let changes = changes.collect();
        (whole.inventory, changes)
    }))
}

/// A change to a front end's file bears on the requests of every page that loads the file.
///
/// That tells nothing where a server runs the file or fills in such a page, or where the page makes
/// no request, since a test could then see the change and reach none of those endpoints.
fn in_front_end(path: &Path, whole: &Declarations) -> Option<Change> {
    let is_on_server = |file: &File| {
        file.name
            .split('/')
            .any(|folder| matches!(folder, "templates" | "views" | "Views" | "WEB-INF"))
            && Language::of_file(&file.name).is_none_or(|language| language == Language::CSharp)
            && file.extension() != "vue"
    };
    if whole.project_files.values().flatten().any(|file| file == path) {
        return None;
    }
    let mut endpoints = Vec::new();
    for page in whole.pages.iter().filter(|page| page.iter().any(|file| file.path == path)) {
        let names: BTreeSet<_> = page.iter().map(|file| &file.name).collect();
        let mut calls = whole
            .inventory
            .ui_calls
            .iter()
            .filter(|call| names.contains(&call.site.file))
            .peekable();
        calls.peek().filter(|_| !page.iter().any(is_on_server))?;
        endpoints.extend(
            calls.map(|call| Signature { service: call.to.clone(), address: call.address.clone() }),
        );
    }
    endpoints.sort();
    endpoints.dedup();
    let reason = "the pages that load it request them".into();
    (!endpoints.is_empty()).then(|| Change { endpoints, reason, ..Change::default() })
}

/// Adds the services of other ecosystems that hold or run a file. `in_jvm` is none for a file that
/// lies in no module of a JVM service.
fn with_other_users(
    in_jvm: Option<Change>,
    path: &Path,
    whole: &Declarations,
    workspace: &Workspace,
) -> Change {
    let language = Language::of_file(&path.to_string_lossy());
    let in_jvm = match (in_jvm, language) {
        (Some(change), Some(Language::Java | Language::Kotlin)) => return change,
        (in_jvm, _) => in_jvm,
    };
    let mut services = Vec::new();
    let mut is_in_a_service = false;
    for service in &whole.inventory.services {
        let folders =
            workspace.roots.iter().filter_map(|root| Some(root.join(service.folder.as_ref()?)));
        for (folder, files) in
            folders.filter_map(|folder| whole.project_files.get_key_value(&folder))
        {
            let is_run = files.iter().any(|file| file == path);
            // A manifest, a template or a deleted file bears on the sources beside and below it.
            let is_near = !workspace.has(path) || language.is_none();
            let is_near = is_near
                && path.parent().is_some_and(|own| files.iter().any(|file| file.starts_with(own)));
            let holds_it = path.starts_with(folder);
            if is_run || is_near || holds_it {
                services.push(service.name.clone());
            }
            // What lies in the folder of a service that holds other services may be theirs too.
            let holds_others =
                workspace.roots.contains(folder) && whole.inventory.services.len() > 1;
            is_in_a_service |= is_run || (holds_it && !holds_others);
        }
    }
    match in_jvm {
        Some(change) if change.everything || services.is_empty() => change,
        None if !is_in_a_service => Change {
            everything: true,
            reason: "it belongs to no one service".into(),
            ..Change::default()
        },
        _ => {
            services.extend(in_jvm.into_iter().flat_map(|change| change.services));
            services.sort();
            services.dedup();
            let reason =
                "changes outside Java and Kotlin are not followed, so they bear on a whole service";
            Change { services, reason: reason.into(), ..Change::default() }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::write;

    const SYSTEM: &str = r#"
//- README.md
//- shop/pom.xml
POM(shop)
//- shop/src/main/java/Shop.java
@SpringBootApplication @RestController class Shop { @GetMapping("/a") void a() {} }
//- mail/package.json
{"dependencies": {"express": "5"}}
//- mail/index.js
require('express')().get('/letters', require('./letters'));
//- mail/letters.js
module.exports = (request, response) => response.end();
//- mail/views/letter.html
//- protos/mail.proto
"#;

    #[test]
    fn a_change_in_another_language_bears_on_whole_services() {
        let folder = write(SYSTEM);
        let root = folder.path().canonicalize().unwrap();
        for (name, services) in [
            ("mail/letters.js", Some(["mail"])),
            ("mail/deleted.js", Some(["mail"])),
            ("mail/views/letter.html", Some(["mail"])),
            ("shop/pom.xml", Some(["shop"])),
            ("protos/mail.proto", None),
            ("README.md", None),
        ] {
            let files =
                [ChangedFile { name: name.to_owned(), path: root.join(name), before: None }];
            let (_, changes) =
                place(std::slice::from_ref(&root), &ScanOptions::default(), &files).unwrap();
            match services {
                Some(services) => {
                    assert!(changes[0].services == services && !changes[0].everything, "{name}");
                }
                None => assert!(changes[0].everything, "{name}"),
            }
        }
    }
}
