//! The requests that are sent while an object is made: by constructors and fields' initial values.

use std::collections::BTreeSet;

use super::{frame::Frame, request::Request, service::Service};
use crate::jvm::{
    index::{Leads, TypeId},
    syntax::{self, Code},
};

impl Service<'_> {
    pub(super) fn sent_at_start(&mut self, leads: &Leads<'_>) -> Vec<Request> {
        let index = self.index;
        let mut requests = Vec::new();
        for (&file, names) in leads {
            for class in index.types_in(file) {
                requests.extend(self.sent_by_class(class, names));
            }
        }
        requests
    }

    /// Runs only the code that holds one of `names`.
    fn sent_by_class(&mut self, class: TypeId, names: &BTreeSet<&str>) -> Vec<Request> {
        let members = self.index.members(class);
        let calls = |code: &Code| matches!(code, Code::Call(call) | Code::Reference(call) if names.contains(&*call.name));
        let values = members.fields.iter().filter_map(|field| field.value.as_ref());
        let values = values.filter(|value| value.walk().any(calls)).map(|value| (&[][..], value));
        let constructors = (members.constructors.iter())
            .filter(|constructor| {
                syntax::words(constructor.body.text()).any(|word| names.contains(word))
            })
            .map(|constructor| (&constructor.parameters[..], constructor.body.code()));
        let mut requests = Vec::new();
        for (parameters, code) in values.chain(constructors) {
            for this in self.index.subtypes(class) {
                let is_made = self.is_own(this) || self.is_bean(this);
                if !(is_made && self.can_see(this) && self.is_concrete(this)) {
                    continue;
                }
                let summary = Frame::new(self, this, class).run(parameters, code);
                for request in &summary.requests {
                    let given = self.constructions(this, class, parameters);
                    requests.extend(given.iter().flat_map(|given| request.given(given)));
                }
            }
        }
        requests
    }
}
