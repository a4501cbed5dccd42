//! Which of an endpoint's query parameters a request used. Their values are never looked at.

use percent_encoding::percent_decode_str;

/// A bit for each of the `declared` names that `query` holds, or `None` if there are too many.
pub(crate) fn used_parameters(declared: &[String], query: &str) -> Option<u64> {
    if declared.len() > u64::BITS as usize {
        return None;
    }
    let names = query.split('#').next()?.split('&').filter_map(|pair| pair.split('=').next());
    let position = |name: &str| {
        let name = percent_decode_str(name).decode_utf8_lossy();
        // Spring binds `ids[]` to a parameter named `ids` too.
        declared.iter().position(|own| *own == name || name.strip_suffix("[]") == Some(own))
    };
    Some(names.filter_map(position).fold(0, |bits, position| bits | 1 << position))
}
