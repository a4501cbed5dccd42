//! Finds what Kotlin declares outside any class.

use super::{Index, TypeId};
use crate::jvm::syntax::simple_name;

impl Index<'_> {
    /// What `pick` finds under `name` at the top level of a Kotlin file that `scope` can see.
    /// Java reaches the same through the file's class, as in `PathsKt.ROOT`.
    pub(crate) fn top_level<T>(
        &self,
        scope: TypeId,
        name: &str,
        pick: impl Fn(TypeId, &str) -> Option<T>,
    ) -> Option<T> {
        if self.kotlin_files.is_empty() {
            return None;
        }
        let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        let path = format!("{}{rest}", self.single_import(scope, first).unwrap_or(first));
        let name = simple_name(&path);
        let package = match path.rsplit_once('.') {
            Some((class, _)) if class.ends_with("Kt") => {
                class.rsplit_once('.').map(|(outer, _)| outer)
            }
            other => other.map(|(package, _)| package),
        };
        let packages: Vec<_> = match package {
            Some(package) => vec![package],
            None => [self.unit(scope.file).package.as_str()]
                .into_iter()
                .chain(self.wildcards(scope))
                .collect(),
        };
        let classpath = &self.project.modules[self.module_of(scope)].classpath;
        let distance = |file| classpath.iter().position(|used| *used == self.source(file).module);
        packages.into_iter().find_map(|package| {
            let mut files = self.kotlin_files.get(package)?.clone();
            files.retain(|file| self.source(*file).text.contains(name));
            files.sort_by_key(|&file| (file != scope.file, distance(file).unwrap_or(usize::MAX)));
            files.into_iter().find_map(|file| pick(TypeId { file, position: 0 }, name))
        })
    }
}
