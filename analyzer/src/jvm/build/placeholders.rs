//! Fills in `${key}` and `${key:default}`.

use crate::workspace::secrets::is_secret;

/// Why a text could not be filled in.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PlaceholderError {
    #[error("`${{{0}}}` has no value and no default")]
    Missing(String),
    #[error("`${{{0}}}` refers to itself, or expands to more than 16 KiB")]
    Endless(String),
}

type Lookup<'l, 'v> = &'l dyn Fn(&str) -> Option<&'v str>;
type Missing<'m> = &'m dyn Fn(&str) -> String;

/// The bytes that one text may draw in through its placeholders.
const BUDGET: usize = 16 << 10;
/// What each costs beside its value. It lets 256 through, so a cycle cannot exhaust the stack.
const PLACEHOLDER_COST: usize = 64;

/// Keys, defaults and values may all hold further placeholders.
pub(super) fn fill(text: &str, lookup: Lookup<'_, '_>) -> Result<String, PlaceholderError> {
    fill_within(text, lookup, None, &mut { BUDGET })
}

/// The same, where `missing` gives the text for a key that has no value or a secret one.
pub(super) fn fill_or(text: &str, lookup: Lookup<'_, '_>, missing: Missing<'_>) -> String {
    let filled = fill_within(text, lookup, Some(missing), &mut { BUDGET });
    filled.unwrap_or_else(|_| missing(""))
}

fn fill_within(
    mut text: &str,
    lookup: Lookup<'_, '_>,
    missing: Option<Missing<'_>>,
    budget: &mut usize,
) -> Result<String, PlaceholderError> {
    let mut filled = String::new();
    while let Some((before, rest)) = text.split_once("${") {
        let Some((inner, after)) = split_outside_braces(rest, '}') else { break };
        let (key, default) = split_outside_braces(inner, ':')
            .map_or((inner, None), |(key, default)| (key, Some(default)));
        spend(budget, PLACEHOLDER_COST, key)?;
        let key = fill_within(key, lookup, missing, budget)?;
        let value = lookup(&key);
        spend(budget, value.map_or(0, str::len), &key)?;
        filled += before;
        filled += &match (value.or(default), missing) {
            (Some(value), Some(missing)) if !value.contains("${") && is_secret(&key, value) => {
                missing(&key)
            }
            (Some(value), _) => fill_within(value, lookup, missing, budget)?,
            (None, Some(missing)) => missing(&key),
            (None, None) => return Err(PlaceholderError::Missing(key)),
        };
        text = after;
    }
    Ok(filled + text)
}

fn spend(budget: &mut usize, cost: usize, key: &str) -> Result<(), PlaceholderError> {
    let endless = || PlaceholderError::Endless(key.chars().take(100).collect());
    *budget = budget.checked_sub(cost).ok_or_else(endless)?;
    Ok(())
}

fn split_outside_braces(text: &str, separator: char) -> Option<(&str, &str)> {
    let mut depth = 0;
    text.split_once(|letter| {
        let found = depth == 0 && letter == separator;
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        found
    })
}
