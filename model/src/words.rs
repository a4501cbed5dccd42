//! Wording that messages and reports share.

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 test`, `2 tests`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The first few of `names`, and how many more there are.
pub fn some_of<T: AsRef<str>>(names: &[T]) -> String {
    some_among(names.iter(), names.len())
}

/// As [`some_of`], for `count` names that are made only as they are shown.
pub fn some_among(names: impl Iterator<Item: AsRef<str>>, count: usize) -> String {
    const SHOWN: usize = 5;
    let shown = names.take(SHOWN).map(|name| inert(name.as_ref())).collect::<Vec<_>>().join(", ");
    match count {
        0 => "none".to_owned(),
        1..=SHOWN => shown,
        _ => format!("{shown} and {} more", count - SHOWN),
    }
}

/// Users' text with whatever could steer a terminal, break or reorder a line, or make XML ill-formed
/// spelled out, as in `\n` or `\u{1b}`.
pub fn inert(text: &str) -> String {
    let mut inert = String::with_capacity(text.len());
    for c in text.chars() {
        let breaks_line = matches!(c, '\u{2028}' | '\u{2029}');
        let sets_direction = matches!(
            c,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        );
        let is_forbidden_in_xml = matches!(c, '\u{fffe}' | '\u{ffff}');
        if c.is_control() || breaks_line || sets_direction || is_forbidden_in_xml {
            inert.extend(c.escape_default());
        } else {
            inert.push(c);
        }
    }
    inert
}

/// `text` as a TOML string.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// The further lines of a message: indented, safe to print, and cut off after 50.
pub fn details(mut lines: Vec<String>) -> String {
    const MOST: usize = 50;
    if lines.len() > MOST + 1 {
        let hidden = lines.drain(MOST..).count();
        lines.push(format!("… and {hidden} more"));
    }
    lines.iter().flat_map(|line| ["\n  ".to_owned(), inert(line)]).collect()
}

/// The header of a service's table in `spancov.toml`.
pub fn table_header(service: &str) -> String {
    let bare = service.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    format!("[services.{}]", if bare { service.to_owned() } else { quoted(service) })
}
