//! Fills in `${key}` and `${key:default}`.

/// Why a text could not be filled in.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PlaceholderError {
    #[error("`${{{0}}}` has no value and no default")]
    Missing(String),
    #[error("`${{{0}}}` refers to itself, or nests without end")]
    Endless(String),
}

type Lookup<'l, 'v> = &'l dyn Fn(&str) -> Option<&'v str>;

/// Enough for any real value, and little enough that a cycle cannot exhaust the stack.
const MAX_PLACEHOLDERS: u32 = 200;

/// Keys, defaults and values may all hold further placeholders.
pub(super) fn fill(text: &str, lookup: Lookup<'_, '_>) -> Result<String, PlaceholderError> {
    fill_within(text, lookup, &mut { MAX_PLACEHOLDERS })
}

fn fill_within(
    mut text: &str,
    lookup: Lookup<'_, '_>,
    budget: &mut u32,
) -> Result<String, PlaceholderError> {
    let mut filled = String::new();
    while let Some((before, rest)) = text.split_once("${") {
        let Some((inner, after)) = split_outside_braces(rest, '}') else { break };
        let (key, default) = split_outside_braces(inner, ':')
            .map_or((inner, None), |(key, default)| (key, Some(default)));
        *budget = budget.checked_sub(1).ok_or_else(|| PlaceholderError::Endless(key.to_owned()))?;
        let key = fill_within(key, lookup, budget)?;
        let value = lookup(&key).or(default).ok_or(PlaceholderError::Missing(key))?;
        filled += before;
        filled += &fill_within(value, lookup, budget)?;
        text = after;
    }
    Ok(filled + text)
}

fn split_outside_braces(text: &str, separator: char) -> Option<(&str, &str)> {
    let mut depth = 0;
    text.split_once(|letter| {
        let found = depth == 0 && letter == separator;
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        found
    })
}
