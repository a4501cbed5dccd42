//! How far a change to one file goes in one service: by methods where that is sound, and else by
//! classes.

use model::Endpoint;

use super::{
    handlers::is_in,
    methods,
    usage::{Spread, Usage},
};
use crate::jvm::build::{FileId, ModuleId};

impl<'i> Usage<'i> {
    /// `before` is the text that the changed file had, if it is not new.
    pub(super) fn spread(
        &self,
        (changed, before): (FileId, Option<&str>),
        home: ModuleId,
        endpoints: &[&Endpoint],
    ) -> Spread<'i> {
        let index = self.index;
        let (by_class, unused) = self.by_class(changed, home);
        let serves = |file: &FileId| endpoints.iter().any(|endpoint| is_in(index, endpoint, *file));
        let by_method =
            before.and_then(|before| methods::narrow(self, &by_class, (changed, before)));
        // A method that leads to no handler may be called in a way that does not show.
        let by_method = by_method.filter(|spread| spread.files.iter().any(serves));
        let mut spread = by_method.unwrap_or(by_class);

        // A library holds much that one service never uses.
        let is_idle = |file: &FileId| index.source(*file).module != home && self.is_inert(*file);
        let is_unnamed = |file: &&FileId| unused.contains(file) && !serves(file) && !is_idle(file);
        let files = || spread.files.iter();
        let escape = files().find_map(|file| self.hook(*file, endpoints)).or_else(|| {
            let name = index.source(*files().find(is_unnamed)?).name.rsplit('/').next()?;
            Some(format!("nothing names {name}, so the framework may run it"))
        });
        let leads_nowhere = !files().any(serves) && !files().all(is_idle);
        spread.escape =
            escape.or(leads_nowhere.then(|| "no handler is known to use it".to_owned()));
        spread
    }
}
