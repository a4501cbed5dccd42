//! Takes ids out of the names of queues and other resources, so that two runs name the same ones.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;

/// A UUID, a long hex number, a date or a long number, and the names that AMQP clients make up.
static IDS: LazyLock<Regex> = LazyLock::new(|| {
    let uuid = "[[:xdigit:]]{8}(?:[-_][[:xdigit:]]{4}){3}[-_][[:xdigit:]]{12}";
    let made_up = r"(?<kept>(?:amq|spring)\.gen-|\.anonymous\.).+";
    Regex::new(&format!(
        "{made_up}|{uuid}|[[:xdigit:]]{{16,}}|[0-9]{{4,}}(?:[-._][0-9]{{2}}){{0,3}}"
    ))
    .expect("the pattern is a constant")
});

pub(crate) fn without_ids(name: &str) -> Cow<'_, str> {
    IDS.replace_all(name, "${kept}*")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_become_a_star_and_short_numbers_stay() {
        for (name, expected) in [
            ("reply-0b6e0462-03ef-4e83-9a10-580c4cba6e00", "reply-*"),
            ("logs-2026.03.02", "logs-*"),
            ("amq.gen-JzTY20BRgKO-HjmUJj0wLg", "amq.gen-*"),
            ("oauth2_client_v10", "oauth2_client_v10"),
        ] {
            assert_eq!(without_ids(name), expected);
        }
    }
}
