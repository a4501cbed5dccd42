//! Tells a value from a word of an API by its looks alone.

/// Words with more digits than a word usually has.
const NUMBERED_WORDS: [&str; 7] = ["sha256", "sha512", "x509", "pkcs12", "403", "404", "500"];

/// Whether a decoded segment looks like an id, a token or an address.
pub(super) fn is_a_value(segment: &str) -> bool {
    let words = || segment.split(|character: char| !character.is_alphanumeric());
    let is_number = |word: &&str| word.starts_with(|first: char| first.is_ascii_digit());
    let is_version =
        segment.contains('.') && words().count() <= 3 && words().all(|word| word.len() <= 2);
    let is_bare_number = segment.len() == 2 && segment.bytes().all(|byte| byte.is_ascii_digit());
    let is_address = segment.get(1..).is_some_and(|rest| rest.contains('@'));
    is_address
        || !is_version
            && (is_bare_number || words().filter(is_number).count() > 1 || !words().all(is_a_word))
}

/// Whether a decoded segment is a value that is too long to be a year or a date, which an API may
/// have as a fixed part of its paths.
pub fn looks_like_a_secret(segment: &str) -> bool {
    (segment.len() > "2024-01-31".len() || segment.contains('@')) && is_a_value(segment)
}

/// Splits `4711:start` before its colon. Google's style of API names an action in that way.
pub(super) fn split_custom_verb(segment: &str) -> (&str, &str) {
    let is_verb =
        |verb: &str| verb.bytes().all(|byte| byte.is_ascii_alphabetic()) && is_a_word(verb);
    let colon = segment.rfind(':').filter(|&colon| is_verb(&segment[colon + 1..]));
    segment.split_at(colon.unwrap_or(segment.len()))
}

fn is_a_word(word: &str) -> bool {
    let numbers = || word.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    // `oauth2` has one short number, and `v1beta1` has two.
    let is_version = word.len() <= 10 && matches!(word.as_bytes(), [b'v', b'0'..=b'9', ..]);
    let has_few_digits = numbers().count() <= 1 + usize::from(is_version)
        && numbers().all(|digits| digits.len() <= 2);
    NUMBERED_WORDS.contains(&word) || has_few_digits && !is_random(word)
}

/// Whether letters were drawn at random. At most a third of a name in camel case is capitals, and
/// words that are run together still have vowels between their consonants.
fn is_random(word: &str) -> bool {
    let capitals = word.bytes().filter(u8::is_ascii_uppercase).count();
    let is_consonant = |c: char| c.is_ascii_alphabetic() && !"aeiouyAEIOUY".contains(c);
    let is_unspeakable = word.split(|c| !is_consonant(c)).any(|run| run.len() >= 7);
    let is_hex = word.bytes().all(|byte| byte.is_ascii_hexdigit());
    word.len() >= 12 && (capitals * 20 > word.len() * 7 || is_unspeakable || is_hex)
}
