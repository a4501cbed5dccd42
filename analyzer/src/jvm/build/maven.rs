//! Reads `pom.xml`, with what it inherits from parents on disk.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use input::xml::Node;
use model::Warning;

use super::{Build, Dependency, Restriction, placeholders, unreadable, xml};

const MAX_PARENTS: usize = 64;

/// Remembers each POM, since many modules share a parent.
#[derive(Default)]
pub(super) struct Reader {
    poms: BTreeMap<PathBuf, Option<Build>>,
    /// The group and artifact of each POM whose parent is being read.
    heirs: Vec<[String; 2]>,
}

impl Reader {
    /// The build of the module in `folder`, if it has a POM that can be read.
    pub(super) fn read(&mut self, folder: &Path, warnings: &mut Vec<Warning>) -> Option<Build> {
        let mut build = self.pom(&folder.join("pom.xml"), warnings)?;
        // Maven fills in properties after inheritance, so that a child can override them.
        let raw = build.tokens.clone();
        let fill =
            |text: &str| placeholders::fill(text, &|key| raw.get(key).map(String::as_str)).ok();
        build.tokens =
            raw.iter().filter_map(|(key, value)| Some((key.clone(), fill(value)?))).collect();
        build.group = build.group.and_then(|group| fill(&group));
        build.artifact = build.artifact.and_then(|artifact| fill(&artifact));
        for dependency in &mut build.dependencies {
            if let Dependency::Artifact { group, name } = dependency {
                *group = group.as_deref().and_then(fill);
                *name = fill(name).unwrap_or_else(|| name.clone());
            }
        }
        build.boot =
            build.tokens.get(BOOT_VERSION).and_then(|version| super::major_and_minor(version));
        Some(build)
    }

    fn pom(&mut self, path: &Path, warnings: &mut Vec<Warning>) -> Option<Build> {
        let path = path.canonicalize().ok()?;
        if let Some(known) = self.poms.get(&path) {
            return known.clone();
        }
        // The empty entry ends a cycle of parents.
        self.poms.insert(path.clone(), None);
        let text =
            xml::read(&path).map_err(|error| warnings.push(unreadable(&path, &error))).ok()?;
        let document =
            xml::parse(&text).map_err(|error| warnings.push(unreadable(&path, &error))).ok()?;
        let project = document.root_element();
        self.heirs.push(coordinates(project));
        let parent =
            child(project, "parent").and_then(|parent| self.parent(&path, parent, warnings));
        self.heirs.pop();
        let build = inherit(parent.unwrap_or_default(), project);
        self.poms.insert(path, Some(build.clone()));
        Some(build)
    }

    fn parent(
        &mut self,
        pom: &Path,
        parent: Node<'_, '_>,
        warnings: &mut Vec<Warning>,
    ) -> Option<Build> {
        let folder = pom.parent()?;
        let artifact = text(parent, "artifactId")?;
        if self.heirs.len() > MAX_PARENTS || self.heirs.contains(&coordinates(parent)) {
            let cause = format!("its parents form a cycle, or a chain of more than {MAX_PARENTS}");
            warnings.push(unreadable(pom, &cause));
            return None;
        }
        let places =
            [text(parent, "relativePath").unwrap_or(".."), "..", &format!("../{artifact}")]
                .map(|place| folder.join(place));
        places.into_iter().find_map(|place| {
            let path = if place.is_dir() { place.join("pom.xml") } else { place };
            self.pom(&path, warnings).filter(|build| build.artifact.as_deref() == Some(artifact))
        })
    }
}

/// The folders that a POM lists as its modules, whatever the profile. One that cannot be read
/// lists none, and is reported where it is read as a build.
pub(crate) fn listed_modules(pom: &Path) -> Vec<String> {
    let text = xml::read(pom).unwrap_or_default();
    let Ok(document) = xml::parse(&text) else { return Vec::new() };
    let lists = ["modules", "subprojects"].map(|list| items(document.root_element(), list));
    let names = lists.into_iter().flatten().filter_map(|module| module.text()).map(str::trim);
    names.filter(|name| !name.contains("${")).map(str::to_owned).collect()
}

/// The group and artifact of a project or of a reference to one.
fn coordinates(node: Node<'_, '_>) -> [String; 2] {
    let group = text(node, "groupId").or_else(|| text(child(node, "parent")?, "groupId"));
    [group, text(node, "artifactId")].map(|part| part.unwrap_or_default().to_owned())
}

/// The token under which a POM hands Spring Boot's version down to its children.
const BOOT_VERSION: &str = "spring-boot.version";

fn inherit(mut build: Build, project: Node<'_, '_>) -> Build {
    let parent = child(project, "parent");
    let of_parent = |name| parent.and_then(|parent| text(parent, name));
    let artifact = text(project, "artifactId");
    let group = text(project, "groupId").or(of_parent("groupId"));
    build.artifact = artifact.map(str::to_owned);
    build.group = group.map(str::to_owned);

    let by_default = |profile: &Node<'_, '_>| {
        child(*profile, "activation").and_then(|when| text(when, "activeByDefault")) == Some("true")
    };
    for section in [project].into_iter().chain(items(project, "profiles").filter(by_default)) {
        for property in items(section, "properties") {
            let value = property.text().unwrap_or_default().trim();
            build.tokens.insert(property.tag_name().name().to_owned(), value.to_owned());
        }
        let at_run_time =
            items(section, "dependencies").filter(|item| text(*item, "scope") != Some("test"));
        for item in at_run_time {
            let Some(name) = text(item, "artifactId").map(str::to_owned) else { continue };
            let group = text(item, "groupId").map(str::to_owned);
            build.restrictions.insert(name.clone(), restriction(item));
            build.dependencies.push(Dependency::Artifact { group, name });
        }
    }

    for (key, value) in [
        ("artifactId", artifact),
        ("groupId", group),
        ("name", text(project, "name").or(artifact)),
        ("version", text(project, "version").or(of_parent("version"))),
        ("parent.artifactId", of_parent("artifactId")),
        ("parent.groupId", of_parent("groupId")),
    ] {
        for prefix in ["project.", "pom.", ""] {
            build.tokens.extend(value.map(|value| (format!("{prefix}{key}"), value.to_owned())));
        }
    }
    let managed = child(project, "dependencyManagement")
        .into_iter()
        .flat_map(|node| items(node, "dependencies"));
    let boot = parent.into_iter().chain(managed).find(|node| {
        matches!(
            text(*node, "artifactId"),
            Some("spring-boot-starter-parent" | "spring-boot-dependencies")
        )
    });
    if let Some(version) = boot
        .and_then(|node| text(node, "version"))
        .filter(|version| !version.contains(BOOT_VERSION))
    {
        build.tokens.insert(BOOT_VERSION.to_owned(), version.to_owned());
    }
    build
}

fn restriction(dependency: Node<'_, '_>) -> Restriction {
    // A wildcard for the artifacts of one group is mostly aimed at a third party's.
    let excluded = items(dependency, "exclusions").filter_map(|exclusion| {
        let name = text(exclusion, "artifactId")?;
        (name != "*" || text(exclusion, "groupId") == Some("*")).then(|| name.to_owned())
    });
    Restriction {
        is_private: text(dependency, "optional") == Some("true")
            || text(dependency, "scope") == Some("provided"),
        excluded: excluded.collect(),
    }
}

fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|child| child.tag_name().name() == name)
}

fn items<'a, 'x>(
    node: Node<'a, 'x>,
    list: &str,
) -> impl Iterator<Item = Node<'a, 'x>> + use<'a, 'x> {
    child(node, list).into_iter().flat_map(|list| list.children()).filter(Node::is_element)
}

fn text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    child(node, name)?.text().map(str::trim)
}
