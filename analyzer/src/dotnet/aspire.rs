//! The names that an Aspire app host gives to its projects. It passes them as `OTEL_SERVICE_NAME`.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::{project::Project, solution::Solution};
use crate::{
    code::{Code, FileId},
    pattern::regex,
};

/// `AddProject<Projects.Shop_Api>("name"`, where the name may also be a constant.
static ADDED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"AddProject<(?:[\w.]+\.)?(\w+)>\(\s*(?:name:\s*)?(?:"([^"]+)"|([\w.]+)\.(\w+))"#;
    regex(pattern)
});

/// The name of each project, by the identifier that Aspire generates for it.
pub(super) struct Names(HashMap<String, String>);

impl Names {
    pub(super) fn read(solution: &Solution<'_>) -> Self {
        let hosts = (0..solution.projects.len()).filter(|id| solution.projects[*id].is_app_host());
        let mut names = HashMap::default();
        for &file in hosts.flat_map(|id| solution.files(id)) {
            let lines = solution
                .sources
                .text(file)
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"));
            for added in ADDED.captures_iter(&lines.collect::<String>()) {
                let literal = added.get(2).map(|name| name.as_str().to_owned());
                if let Some(name) =
                    literal.or_else(|| constant(solution, file, &added[3], &added[4]))
                {
                    names.entry(added[1].to_owned()).or_insert(name);
                }
            }
        }
        Self(names)
    }

    pub(super) fn of(&self, project: &Project<'_>) -> Option<&str> {
        self.0.get(&project.name.replace(['.', '-', ' '], "_")).map(String::as_str)
    }
}

fn constant(solution: &Solution<'_>, file: FileId, class: &str, name: &str) -> Option<String> {
    let class = solution.class(solution.resolve(file, None, class, None)?)?;
    match &class.fields.iter().find(|field| field.name == name)?.value {
        Some(Code::Text(text)) => Some(text.clone()),
        _ => None,
    }
}
