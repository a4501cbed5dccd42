//! Tells the methods that a program never runs, so that their routes and listeners are neither
//! counted for it nor listed as unresolved.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::{runtime::Program, solution::TypeId};
use crate::code::{Function, Site};

pub(super) struct DeadCode<'s> {
    program: Program<'s>,
    /// Every name that the program's sources call as a member.
    called: OnceCell<HashSet<&'s str>>,
}

impl<'s> DeadCode<'s> {
    pub(super) fn new(program: Program<'s>) -> Self {
        Self { program, called: OnceCell::new() }
    }

    /// Whether the method that starts at `site`, and that the start-up did not reach, is dead.
    pub(super) fn holds(&self, site: Site, serves_requests: bool) -> bool {
        let solution = self.program.solution;
        // A library that stands for a service is called by code that was not scanned.
        if !solution.has_entry_point(self.program.project) {
            return false;
        }
        let Some((id, method)) = self.method_at(site) else { return false };
        if !solution.sources.lines(site.file, method.line..=method.end_line).contains(".Map") {
            return self.is_only_named_by_others(id);
        }
        let mut extensions = solution.outline(site.file).extensions.iter();
        let is_extension = extensions.any(|(name, _)| *name == method.name);
        // A `Startup` that did not run is left over from an older version of the program, and a
        // shared library often offers extension methods that nothing calls.
        !serves_requests
            || solution.get(id).name == "Startup"
            || (is_extension && !self.is_called(&method.name))
    }

    fn method_at(&self, site: Site) -> Option<(TypeId, &'s Function)> {
        let solution = self.program.solution;
        solution.types_in(site.file).find_map(|id| {
            Some((id, solution.class(id)?.methods.iter().find(|method| method.line == site.line)?))
        })
    }

    /// Whether a library's class is named by the sources of other programs, and by none of this one.
    fn is_only_named_by_others(&self, id: TypeId) -> bool {
        let Program { solution, project } = self.program;
        let names_it =
            |file: &_| *file != id.file && solution.sources.mentions(*file, &solution.get(id).name);
        self.program.shares(id.file)
            && !solution.visible_files(project).any(|file| names_it(&file))
            && solution.sources.ids().any(|file| names_it(&file))
    }

    fn is_called(&self, name: &str) -> bool {
        let called = self.called.get_or_init(|| {
            let files = self.program.solution.visible_files(self.program.project);
            let members = files.flat_map(|file| self.program.text(file).split('.').skip(1));
            members.filter_map(|member| member.split(['(', '<']).next()).collect()
        });
        called.contains(name)
    }
}
