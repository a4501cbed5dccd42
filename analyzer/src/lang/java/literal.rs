//! The values of string literals, character literals and text blocks (JLS 3.10).

/// The value of a literal that is given with its quotes.
pub(super) fn text(literal: &str) -> Option<String> {
    match literal.strip_prefix(r#"""""#).and_then(|rest| rest.strip_suffix(r#"""""#)) {
        Some(block) => unescape(&strip_indent(block.split_once('\n')?.1)),
        None => unescape(literal.get(1..literal.len().checked_sub(1)?)?),
    }
}

fn strip_indent(block: &str) -> String {
    let lines: Vec<_> = block.split('\n').collect();
    // The line of the closing quotes counts even when it is blank.
    let significant = lines.iter().filter(|line| !line.trim().is_empty()).chain(lines.last());
    let indent = significant.map(|line| line.len() - line.trim_start().len()).min().unwrap_or(0);
    let stripped: Vec<_> =
        lines.iter().map(|line| line.get(indent..).unwrap_or_default().trim_end()).collect();
    stripped.join("\n")
}

fn unescape(mut text: &str) -> Option<String> {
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
