//! Remembers which services' spans showed sampling, and warns of it.

use std::collections::BTreeMap;

use model::{Bias, Slug, Warning, some_of};

/// For each service the first sign in the alphabet, so that the order of spans changes nothing.
#[derive(Default)]
pub(crate) struct Sampled(BTreeMap<String, String>);

impl Sampled {
    pub(super) fn add(&mut self, service: &str, sign: String) {
        if self.0.get(service).is_none_or(|kept| sign < *kept) {
            self.0.insert(service.to_owned(), sign);
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        for (service, sign) in other.0 {
            self.add(&service, sign);
        }
    }

    pub(crate) fn warning(&self) -> Option<Warning> {
        let (first, sign) = self.0.first_key_value()?;
        let services = some_of(&self.0.keys().collect::<Vec<_>>());
        Some(Warning::new(
            Slug::SampledTraces,
            format!(
                "the traces of {services} are sampled, so coverage is a lower bound (in {first}, \
                 {sign})"
            ),
            "keep every trace while the tests run: OTEL_TRACES_SAMPLER=always_on, or \
             JAEGER_SAMPLER_TYPE=const and JAEGER_SAMPLER_PARAM=1, and no sampling in the collector",
        ).with_bias(Bias::Low))
    }
}
