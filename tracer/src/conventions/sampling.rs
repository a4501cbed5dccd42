//! The signs by which a span shows that other traces were thrown away.

use super::{attributes::Attributes, keys::Field};

/// A limit of this many traces a second, in one process, is above what a test suite causes.
const AMPLE_RATE: f64 = 100.0;

impl Attributes<'_> {
    /// The attribute that shows sampling, as a message would quote it.
    pub(crate) fn sampling(&self) -> Option<String> {
        let number = |field| self.get(field)?.parse::<f64>().ok();
        let is_share = |share: &f64| *share > 0.0 && *share < 1.0;
        if let Some(sampler) = self.get(Field::Sampler) {
            let parameter = number(Field::SamplerParameter)?;
            let drops = match sampler {
                // Jaeger's clients write `lowerbound` on a trace that the probability refused.
                "probabilistic" | "lowerbound" => parameter < 1.0,
                "ratelimiting" => parameter < AMPLE_RATE,
                _ => false,
            };
            drops.then(|| format!("the sampler is {sampler} with parameter {parameter}"))
        } else if let Some(share) = number(Field::SampledShare).filter(is_share) {
            Some(format!("a trace is kept with probability {share}"))
        } else if let Some(rate) = number(Field::SampledOneIn).filter(|rate| *rate > 1.0) {
            Some(format!("one trace in {rate} is kept"))
        } else {
            let entry = threshold(self.get(Field::TraceState)?)?;
            Some(format!("the trace state has ot={entry}"))
        }
    }
}

/// OpenTelemetry's entry in a trace state, if it rejects any trace: a threshold `th` above zero, or
/// the older exponent `p` of a probability 2^-p.
fn threshold(state: &str) -> Option<&str> {
    let entries = state.split(',').find_map(|member| member.trim().strip_prefix("ot="))?;
    entries.split(';').find(|entry| match entry.split_once(':') {
        Some(("th", hex)) => u64::from_str_radix(hex, 16).is_ok_and(|threshold| threshold > 0),
        Some(("p", exponent)) => exponent.parse::<u8>().is_ok_and(|exponent| exponent > 0),
        _ => false,
    })
}
