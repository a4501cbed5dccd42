//! The README and the manual, against the product.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The README and every page of the manual, each with its text.
pub(crate) fn pages() -> Vec<(PathBuf, String)> {
    let folders = ["docs", "docs/languages"].map(|name| fs::read_dir(root().join(name)).unwrap());
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let pages = files.filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    let read = |page: PathBuf| (page.clone(), fs::read_to_string(page).unwrap());
    pages.chain([root().join("README.md")]).map(read).collect()
}

#[test]
fn the_readme_s_command_prints_what_it_shows() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let line = readme.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap();
    let arguments = line.split_whitespace().take_while(|&word| word != "#");
    let ran = Command::new(env!("CARGO_BIN_EXE_spancov"))
        .args(arguments)
        .current_dir(root())
        .output()
        .unwrap();
    let printed = String::from_utf8(ran.stdout).unwrap();
    let shown = readme
        .lines()
        .skip_while(|&line| line != "```text")
        .skip(1)
        .take_while(|&line| line != "```");
    let mut rest = printed.lines();
    assert!(ran.status.success() && shown.clone().count() > 5);
    for line in shown.filter(|&line| line != "…") {
        assert!(rest.any(|printed| printed == line), "the report no longer has: {line}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for (page, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !(target.exists()
                && (heading.is_empty() || anchors(&target).iter().any(|anchor| anchor == heading)))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let names = pages()
        .into_iter()
        .map(|(page, _)| page.strip_prefix(root()).unwrap().display().to_string());
    let unlisted = names.filter(|name| !readme.contains(&format!("({name})")));
    assert_eq!(unlisted.collect::<Vec<_>>(), ["README.md"]);
}

/// The headings of a page, as GitHub spells them in a link.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
    headings
        .map(|line| line.chars().filter(kept).collect::<String>().trim().replace(' ', "-"))
        .collect()
}
