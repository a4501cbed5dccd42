//! Replaces a value by another of the same length and the same classes of character.

use super::MatchesAlike;

/// What converts to a boolean. None is a secret, and no stand-in would convert.
const BOOLEANS: [&str; 8] = ["true", "false", "on", "off", "yes", "no", "0", "1"];

/// The ending of a file's name tells a static file from an endpoint, or selects a format.
const EXTENSIONS: &str = "html htm css js mjs map ico png jpg jpeg gif svg webp avif woff woff2 \
                          ttf otf eot webmanifest json xml yaml yml csv txt pdf xls xlsx zip";

/// A longer value is masked whole, since trying its characters one by one takes quadratic time.
const LONGEST_PARTLY_MASKED: usize = 512;

/// Whether a decoded segment may be the stand-in for a word, such as an enum's constant.
pub fn is_masked(segment: &str) -> bool {
    segment.as_bytes() == masked(segment.as_bytes())
}

/// The stand-in for a percent-encoded `segment`. It has its escapes in the same places.
pub(super) fn of(segment: &str, matches_alike: MatchesAlike<'_>) -> String {
    let (real, is_escaped) = decode(segment);
    let real_text = String::from_utf8_lossy(&real);
    let is_alike =
        |candidate: &[u8]| matches_alike(&real_text, &String::from_utf8_lossy(candidate));
    let mut stand_in = masked(&real);
    if real.len() <= LONGEST_PARTLY_MASKED && stand_in != real && !is_alike(&stand_in) {
        // A pattern such as `tok_\w+` needs some of the characters, and the rest can still go.
        let whole = std::mem::replace(&mut stand_in, real.clone());
        for position in (0..real.len()).filter(|&position| real[position].is_ascii()) {
            stand_in[position] = whole[position];
            if !is_alike(&stand_in) {
                stand_in[position] = real[position];
            }
        }
    }
    if stand_in == real { segment.to_owned() } else { encode(&stand_in, &is_escaped) }
}

fn masked(value: &[u8]) -> Vec<u8> {
    if let Some(number) = str::from_utf8(value).ok().and_then(masked_scalar) {
        return number.into_bytes();
    }
    let extension = value.rsplit(|&byte| byte == b'.').next().filter(|ending| {
        ending.len() < value.len()
            && EXTENSIONS.split(' ').any(|known| known.as_bytes().eq_ignore_ascii_case(ending))
    });
    let (name, extension) = value.split_at(value.len() - extension.map_or(0, <[u8]>::len));
    let mut masked = Vec::with_capacity(value.len());
    for chunk in name.utf8_chunks() {
        for word in chunk.valid().split_inclusive(|character: char| !character.is_alphanumeric()) {
            let is_hex = word.chars().all(|c| c.is_ascii_hexdigit() || !c.is_alphanumeric());
            let stand_ins: String = word.chars().map(|c| masked_character(c, is_hex)).collect();
            masked.extend(stand_ins.bytes());
        }
        masked.extend(chunk.invalid());
    }
    masked.extend(extension);
    masked
}

fn masked_character(character: char, is_hex: bool) -> char {
    match character {
        '0'..='9' => '1',
        'a'..='f' if is_hex => 'a',
        'A'..='F' if is_hex => 'A',
        'a'..='z' => 'x',
        'A'..='Z' => 'X',
        _ if !character.is_alphabetic() => character,
        _ => match character.len_utf8() {
            2 if character.is_uppercase() => 'Ä',
            2 => 'ä',
            3 => '中',
            _ => '𠀀',
        },
    }
}

/// The stand-in for a boolean or a number, which converts to the same types as `value` does.
fn masked_scalar(value: &str) -> Option<String> {
    if BOOLEANS.iter().any(|word| word.eq_ignore_ascii_case(value)) {
        return Some(value.to_owned());
    }
    let fill = |text: &str, digit: &str| text.replace(|c: char| c.is_ascii_digit(), digit);
    let Some(bits) = integer_bits(value) else {
        // A short word of hex digits, such as `12e4`, is a float too.
        let is_float = value.trim_end_matches(['f', 'F', 'd', 'D']).parse::<f64>().is_ok();
        return is_float.then(|| fill(value, "1"));
    };
    // Leading zeros add nothing to a number's size, so they stay.
    let digits = value.trim_start_matches(['-', '+', '0', 'x', 'X', '#']);
    let head = &value[..value.len() - digits.len()];
    let with = |digit| head.to_owned() + &str::repeat(digit, digits.len());
    Some(
        Some(with("1"))
            .filter(|ones| integer_bits(ones) == Some(bits))
            .unwrap_or_else(|| with("9")),
    )
}

/// The size of the smallest type that holds an integer, which is decimal or, as Spring allows, hex.
fn integer_bits(value: &str) -> Option<u32> {
    let (sign, digits) = value.strip_prefix('-').map_or((1, value), |digits| (-1, digits));
    let number = match ["0x", "0X", "#"].iter().find_map(|mark| digits.strip_prefix(mark)) {
        Some(hex) => i128::from_str_radix(hex, 16).ok()?.checked_mul(sign)?,
        None => value.parse().ok()?,
    };
    let fits = |bits: &u32| (-(1 << (bits - 1))..1 << (bits - 1)).contains(&number);
    Some(if value == "1" { 1 } else { [8, 16, 32, 64].into_iter().find(fits).unwrap_or(128) })
}

/// The bytes that `segment` stands for, and for each whether it was written as an escape.
fn decode(segment: &str) -> (Vec<u8>, Vec<bool>) {
    let mut rest = segment.as_bytes();
    let next = || {
        let hex = |position: usize| char::from(*rest.get(position)?).to_digit(16);
        let first = *rest.first()?;
        let escaped = hex(1).zip(hex(2)).filter(|_| first == b'%');
        let escaped = escaped.and_then(|(high, low)| u8::try_from(high * 16 + low).ok());
        rest = &rest[if escaped.is_some() { 3 } else { 1 }..];
        Some((escaped.unwrap_or(first), escaped.is_some()))
    };
    std::iter::from_fn(next).unzip()
}

fn encode(bytes: &[u8], is_escaped: &[bool]) -> String {
    let mut encoded = Vec::with_capacity(bytes.len());
    for (&byte, &is_escaped) in bytes.iter().zip(is_escaped) {
        if is_escaped {
            encoded.extend(format!("%{byte:02X}").bytes());
        } else {
            encoded.push(byte);
        }
    }
    String::from_utf8_lossy(&encoded).into_owned()
}
