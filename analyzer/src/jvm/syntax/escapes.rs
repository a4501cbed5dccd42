//! The escapes in Java's literals (JLS 3.10.7), of which Kotlin's are a part.

pub(super) fn unescape(mut text: &str) -> Option<String> {
    let mut value = String::new();
    while let Some((before, escape)) = text.split_once('\\') {
        value += before;
        let first = escape.chars().next()?;
        text = &escape[first.len_utf8()..];
        value.push(match first {
            '\n' => continue,
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'b' => '\u{8}',
            'f' => '\u{c}',
            's' => ' ',
            'u' => {
                let digits;
                (digits, text) = text.trim_start_matches('u').split_at_checked(4)?;
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
            }
            '0'..='7' => {
                let most = if first < '4' { 3 } else { 2 };
                let digits;
                (digits, text) = escape.split_at(
                    escape.chars().take(most).take_while(|digit| digit.is_digit(8)).count(),
                );
                char::from(u8::from_str_radix(digits, 8).ok()?)
            }
            other => other,
        });
    }
    Some(value + text)
}
