//! A call whose arguments have been evaluated.

use super::value::{Value, Values};
use crate::jvm::{Place, syntax::Parameter};

pub(super) struct Call<'c> {
    pub(super) name: &'c str,
    pub(super) arguments: Vec<Values>,
    /// The names of Kotlin's named arguments, which are the last of `arguments`.
    pub(super) labels: &'c [&'c str],
    pub(super) ends_with_lambda: bool,
    pub(super) place: Place,
}

impl Call<'_> {
    /// The alternatives for an argument; none if it is absent.
    pub(super) fn argument(&self, position: usize) -> &[Value] {
        self.arguments.get(position).map_or(&[], Vec::as_slice)
    }

    /// The arguments in the order of the `parameters` that take them.
    pub(super) fn arguments_for(&self, parameters: &[Parameter]) -> Vec<Values> {
        if self.labels.is_empty() {
            return self.arguments.clone();
        }
        let (plain, named) = self.arguments.split_at(self.arguments.len() - self.labels.len());
        let each = parameters.iter().enumerate().map(|(position, parameter)| {
            let label = self.labels.iter().position(|label| *label == parameter.name);
            label.map_or(plain.get(position), |label| named.get(label)).cloned().unwrap_or_default()
        });
        each.collect()
    }
}
