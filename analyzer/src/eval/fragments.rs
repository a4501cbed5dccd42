//! Runs code that belongs to no file, for a host that resolves names itself.

use std::sync::LazyLock;

use super::{Eval, Host, Import, Linker, Standard, Value, heap::Kind};
use crate::code::{Code, FileId, Module, Sources};

/// The file in which a fragment is taken to stand.
const FILE: FileId = 0;

struct NoFiles(Sources<'static>);

impl Linker for NoFiles {
    fn sources(&self) -> &Sources<'_> {
        &self.0
    }

    fn import(&self, _from: FileId, _specifier: &str) -> Import {
        Import::Missing
    }
}

impl<'a, H: Host<'a>> Eval<'a, H> {
    /// An evaluator with no files and no standard library. A name that the code does not declare
    /// is a global symbol, which the host may know more of.
    pub(crate) fn for_fragment(host: H) -> Self {
        static NO_FILES: LazyLock<NoFiles> =
            LazyLock::new(|| NoFiles(Sources::new([], |_, _| Module::default())));
        static NO_LIBRARY: LazyLock<Standard> = LazyLock::new(Standard::default);
        let mut eval = Self::new(host, &*NO_FILES, &NO_LIBRARY);
        let scope = eval.heap.object(Kind::Scope { parent: None, file: FILE });
        eval.file_scopes.insert(FILE, scope);
        eval
    }

    pub(crate) fn run_fragment(&mut self, code: &'a Code) -> Value {
        self.evaluate_in(FILE, code)
    }

    /// The object whose fields are the names that the fragment assigns and does not declare.
    pub(crate) fn outer_variables(&mut self) -> Value {
        Value::Object(self.run_file(FILE))
    }

    /// How deep the running code is nested.
    pub(crate) fn depth(&self) -> usize {
        self.budget.depth
    }

    /// Runs something, and takes back all that it assigned.
    pub(crate) fn without_assignments<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.heap.begin_branch();
        let result = run(self);
        self.heap.cancel_branch(start);
        result
    }
}
