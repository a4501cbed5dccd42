//! Epochs and durations, with the decimal marks and digit groups of any locale.

use jiff::SignedDuration;

use super::{Time, TimeError};

/// The instant that `text` counts from 1970, or `None` if it is no such number.
///
/// Its size tells its unit: every unit is read for the years 1973 to 2286, and those ranges do not
/// meet. A date without separators, or a spreadsheet's day number, is in none of them.
pub(super) fn parse_epoch(text: &str) -> Result<Option<Time>, TimeError> {
    const SECONDS: std::ops::Range<i128> = 100_000_000..10_000_000_000;
    const DIGITS_TO_THE_SECOND: usize = 10;
    if let Some((mantissa, _)) = text.split_once(['e', 'E'])
        && let Ok(number) = text.replace(',', ".").parse::<f64>()
    {
        if mantissa.bytes().filter(u8::is_ascii_digit).count() < DIGITS_TO_THE_SECOND {
            return Err(TimeError::Rounded(text.to_owned()));
        }
        return parse_epoch(&number.to_string());
    }
    let time = || {
        let (whole, fraction) = split(text)?;
        let billionths: i128 = format!("{whole}{fraction:0<9.9}").parse().ok()?;
        let per_second = [1, 1_000, 1_000_000, 1_000_000_000]
            .into_iter()
            .find(|unit| SECONDS.contains(&(billionths / 1_000_000_000 / unit)))?;
        // In twelve digits, `202603021000` is far likelier than a test that ran in 1976.
        let micros = i64::try_from(billionths / per_second / 1_000).ok()?;
        (whole.len() != 12).then_some(Time::from_micros(micros))
    };
    Ok(time())
}

/// A number of seconds, unless it is unreadable or, like `1,234`, has two readings.
pub fn parse_seconds(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| {
        let (whole, fraction) = split(text)?;
        let grouped = fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
        format!("{whole}.{fraction}").parse().ok().filter(|_| !grouped)
    })
}

/// A length of time such as `90s` or `-2m`. A bare number is seconds.
pub fn parse_length(text: &str) -> Option<SignedDuration> {
    text.parse().or_else(|_| format!("{text}s").parse()).ok()
}

/// The digits before and after the decimal mark: a last comma or point that occurs only once.
fn split(text: &str) -> Option<(String, &str)> {
    let mark = text.rfind(['.', ',']).filter(|&at| !text[..at].contains(&text[at..=at]));
    let (whole, fraction) = mark.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    let groups: Vec<_> = whole.split(['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    let whole = groups.concat();
    let valid = groups[1..].iter().all(|group| group.len() == 3)
        && !whole.is_empty()
        && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    valid.then_some((whole, fraction))
}
