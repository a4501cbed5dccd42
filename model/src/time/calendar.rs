//! Dates with a time of day, in any spelling that has only one reading.

use jiff::{
    civil::DateTime,
    tz::{Offset, TimeZone},
};

use super::{Precision, TimeError};

/// What a text says.
pub(super) struct Written {
    pub(super) local: DateTime,
    pub(super) zone: Zone,
    pub(super) precision: Precision,
}

pub(super) enum Zone {
    Known(TimeZone),
    /// Such as `IST`, which is Indian, Irish or Israeli.
    Abbreviated,
    Missing,
}

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

pub(super) fn parse(text: &str) -> Result<Written, TimeError> {
    let unreadable = || TimeError::Unreadable(text.to_owned());
    let (date, clock, suffix) = split(text);
    let (afternoon, suffix) = meridiem(suffix);
    // Java's and Unix's default forms put the year last: `Mon Mar 02 10:00:00 UTC 2026`.
    let (suffix, year) = match suffix.rsplit_once(' ').unwrap_or(("", suffix)) {
        (zone, year) if year.len() == 4 && year.bytes().all(|b| b.is_ascii_digit()) => (zone, year),
        _ => (suffix, ""),
    };
    let (year, month, day) = date_of(&format!("{date} {year}"), text)?;
    let (hour, minute, second, nanos, precision) =
        clock_of(clock, afternoon).ok_or_else(unreadable)?;
    let local = DateTime::new(year, month, day, hour, minute, second, nanos);
    Ok(Written {
        local: local.map_err(|_| unreadable())?,
        zone: zone_of(suffix.trim()).ok_or_else(unreadable)?,
        precision,
    })
}

/// The text before the time of day, that time, and the text after it.
fn split(text: &str) -> (&str, &str, &str) {
    let Some(colon) = text.find(':') else { return (text, "", "") };
    let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let rest = &text[date.len()..];
    let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit() || ":.,".contains(c));
    (date, &rest[..rest.len() - suffix.len()], suffix.trim())
}

/// Whether the suffix begins with PM or AM, and what follows.
fn meridiem(suffix: &str) -> (Option<bool>, &str) {
    let (word, rest) = suffix.split_once(char::is_whitespace).unwrap_or((suffix, ""));
    match word.to_lowercase().replace('.', "").as_str() {
        "am" => (Some(false), rest),
        "pm" => (Some(true), rest),
        _ => (None, suffix),
    }
}

fn clock_of(clock: &str, afternoon: Option<bool>) -> Option<(i8, i8, i8, i32, Precision)> {
    if clock.is_empty() {
        return Some((0, 0, 0, 0, Precision::Day));
    }
    let (whole, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, ""));
    let parts: Vec<i8> = whole.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (hour, minute, second, precision) = match parts[..] {
        [hour, minute] if fraction.is_empty() => (hour, minute, 0, Precision::Minute),
        [hour, minute, second] => (hour, minute, second, Precision::Second),
        _ => return None,
    };
    let hour = match afternoon {
        Some(_) if !(1..=12).contains(&hour) => return None,
        Some(afternoon) => hour % 12 + 12 * i8::from(afternoon),
        None => hour,
    };
    Some((hour, minute, second, format!("{fraction:0<9.9}").parse().ok()?, precision))
}

/// The year, month and day in `date`, which is part of `text`.
fn date_of(date: &str, text: &str) -> Result<(i16, i8, i8), TimeError> {
    let unreadable = || TimeError::Unreadable(text.to_owned());
    let lower = date.to_lowercase();
    let pieces = |keep: fn(char) -> bool| lower.split(move |c| !keep(c)).filter(|p| !p.is_empty());
    let mut named_month = None;
    for word in pieces(char::is_alphabetic) {
        let find = |names: &str| {
            (1_i8..)
                .zip(names.split(' '))
                .find(|(_, name)| word.len() >= 3 && name.starts_with(word))
                .map(|(number, _)| number)
        };
        let filler = ["t", "at", "st", "nd", "rd", "th", "年", "月", "日"].contains(&word);
        match find(MONTHS) {
            Some(month) => named_month = Some(month),
            None if filler || find(WEEKDAYS).is_some() => {}
            None => return Err(unreadable()),
        }
    }
    let numbers: Vec<_> = pieces(|c| c.is_ascii_digit()).collect();
    let small = |digits: &str| digits.parse::<i8>().map_err(|_| unreadable());
    let (year, month, day) = match (named_month, &numbers[..]) {
        (Some(month), &[year, day]) if year.len() == 4 => (year, month, small(day)?),
        (Some(month), &[day, year]) if year.len() == 4 => (year, month, small(day)?),
        (None, &[year, month, day]) if year.len() == 4 => (year, small(month)?, small(day)?),
        (None, &[first, second, year]) if year.len() == 4 => {
            match (small(first)?, small(second)?) {
                // Where dates are written with points, the day comes first.
                (day, month) if day > 12 || day == month || date.contains('.') => {
                    (year, month, day)
                }
                (month, day) if day > 12 => (year, month, day),
                _ => return Err(TimeError::DateOrder(text.to_owned())),
            }
        }
        (Some(_), [_, _]) | (None, [_, _, _]) => return Err(TimeError::DateOrder(text.to_owned())),
        _ => return Err(unreadable()),
    };
    Ok((year.parse().map_err(|_| unreadable())?, month, day))
}

fn zone_of(suffix: &str) -> Option<Zone> {
    if suffix.is_empty() {
        return Some(Zone::Missing);
    }
    // A name after the offset, as Java and JavaScript add it, says nothing more.
    let upper = suffix.split(['[', '(']).next()?.trim().to_uppercase();
    let bare = ["UTC", "GMT", "Z"].iter().find_map(|utc| upper.strip_prefix(utc));
    let offset = bare.unwrap_or(&upper).trim();
    if bare.is_some() && offset.is_empty() {
        Some(Zone::Known(TimeZone::UTC))
    } else if offset.starts_with(['+', '-']) {
        offset_of(offset.split(' ').next()?).map(|offset| Zone::Known(TimeZone::fixed(offset)))
    } else if suffix.contains('/') {
        TimeZone::get(suffix.trim_matches(['[', ']'])).ok().map(Zone::Known)
    } else {
        let letters = suffix.bytes().all(|byte| byte.is_ascii_uppercase());
        (letters && (3..=5).contains(&suffix.len())).then_some(Zone::Abbreviated)
    }
}

/// Reads `+1`, `+01`, `+0100` or `+01:00`.
fn offset_of(text: &str) -> Option<Offset> {
    let (sign, digits) = text.split_at_checked(1)?;
    let (hours, minutes) = match digits.split_once(':') {
        Some(parts) => parts,
        None if digits.len() > 2 => digits.split_at_checked(digits.len() - 2)?,
        None => (digits, "0"),
    };
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
    let seconds = i32::from(hours) * 3600 + i32::from(minutes) * 60;
    Offset::from_seconds(if sign == "-" { -seconds } else { seconds }).ok().filter(|_| minutes < 60)
}
