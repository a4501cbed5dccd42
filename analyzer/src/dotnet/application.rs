//! The evaluation of one program, from its entry point.

use model::Endpoint;

use super::{
    aspnet::{self, WebHost},
    dead_code::DeadCode,
    protocols,
    runtime::{Program, Runtime},
    unread,
};
use crate::{
    code::Site,
    eval::{Arguments, Invocation, Value},
    models::{Hook, Reader},
};

pub(super) struct Application<'s> {
    runtime: Runtime<'s>,
    host: WebHost,
    dead_code: DeadCode<'s>,
}

impl<'s> Application<'s> {
    pub(super) fn new(program: Program<'s>) -> Self {
        Self {
            runtime: Runtime::new(program),
            host: WebHost::default(),
            dead_code: DeadCode::new(program),
        }
    }

    fn run_entry_point(&self, reader: &mut Reader<'_>) {
        let Program { solution, project } = self.runtime.program;
        for &file in solution.files(project) {
            let outline = solution.outline(file);
            if outline.has_statements {
                reader.run_file(file);
            } else if let Some(main) =
                outline.main.and_then(|position| solution.types_in(file).nth(position))
            {
                let class = self.runtime.program.class(reader, main);
                reader.call_method(&class, "Main", Arguments::partial([]), Site { file, line: 1 });
            }
        }
        reader.run_callbacks();
    }
}

impl Hook for Application<'_> {
    fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        let program = self.runtime.program;
        // The project's own extension methods come before the framework's methods of the same name.
        (protocols::call(program, reader, call))
            .or_else(|| self.runtime.call(reader, call))
            .or_else(|| self.host.call(&self.runtime, reader, call))
    }

    fn member(&self, reader: &mut Reader<'_>, owner: &Value, name: &str) -> Option<Value> {
        self.runtime.member(reader, owner, name)
    }

    fn start(&self, reader: &mut Reader<'_>) {
        self.run_entry_point(reader);
        self.host.complete_start(&self.runtime, reader);
    }

    fn is_dead(&self, _: &Reader<'_>, site: Site) -> bool {
        let serves_requests = self.host.is_started() || self.runtime.program.build().is_web();
        self.dead_code.holds(site, serves_requests)
    }

    fn finish(&self, reader: &mut Reader<'_>) {
        aspnet::declare(&self.host, &self.runtime, reader);
        unread::list(self.runtime.program, reader);
    }

    fn revise(&self, endpoints: &mut Vec<Endpoint>) {
        self.host.groups.fill_in(&self.runtime.program.solution.sources, endpoints);
    }
}
