//! Lines of the Common Log Format and its relatives, and of Envoy's and Istio's default formats.
//!
//! All have a time in brackets, then the request line in quotes, then the status:
//!
//! ```text
//! 10.0.0.7 - - [02/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 12 "REFERER" "USER AGENT"
//! [2026-03-02T10:00:00.123Z] "GET /a HTTP/1.1" 200 - 0 12 3 2 "FOR" "USER AGENT" "ID" "HOST" "UPSTREAM"
//! ```

use jiff::tz::TimeZone;
use model::TimeError;

use super::{Line, Request, Role, Start, bad_time, query_of, request_line};
use crate::formats::json::Flaw;

#[derive(Clone, Copy)]
enum Field<'a> {
    Bare(&'a str),
    Bracketed(&'a str),
    Quoted(&'a str),
    /// A quote that the line does not close.
    Open(&'a str),
}

/// Envoy's formats end with this many fields in quotes.
const ENVOY_QUOTED: usize = 5;
/// No format has nearly as many, and a field takes more memory here than in its line.
const MAX_FIELDS: usize = 256;

pub(super) fn parse<'a>(line: &'a str, zone: Option<&TimeZone>) -> Result<Line<'a>, Flaw> {
    let fields = fields(line);
    let entry = fields.windows(2).enumerate().find_map(|(position, pair)| match *pair {
        [Field::Quoted(request), Field::Bare(status)] if status.parse::<u16>().is_ok() => {
            Some((position, request, status))
        }
        _ => None,
    });
    let cut_off = || Flaw::new("this request's line is cut off, or has no status after it");
    let Some((position, request, status)) = entry else {
        let begins_entry = fields.windows(2).any(|pair| match *pair {
            [Field::Bracketed(time), Field::Quoted(request) | Field::Open(request)] => {
                request_line(request).is_some() && Start::parse(time, zone).is_ok()
            }
            _ => false,
        });
        return if begins_entry { Err(cut_off()) } else { Ok(Line::Other) };
    };
    let (before, after) = (&fields[..position], &fields[position + 2..]);
    let start = start(before, zone);
    let Some((method, target)) = request_line(request) else {
        return Ok(if start.is_ok() { Line::NoRequest } else { Line::Other });
    };
    // Envoy logs 0 where no answer was sent.
    let is_status = status.parse::<u16>().is_ok_and(|code| matches!(code, 0 | 100..600));
    if !is_status || matches!(after.last(), Some(Field::Open(_))) {
        return Err(cut_off());
    }
    let (user_agent, role) = envoy_ending(after).unwrap_or_else(|| common_ending(after));
    Ok(Line::Request(Request {
        start: start.map_err(|error| bad_time(&error))?,
        method,
        target,
        query: Some(query_of(target)),
        status,
        user_agent,
        role,
    }))
}

/// Splits a line at its spaces, except for those in brackets or quotes.
fn fields(mut line: &str) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    while !line.is_empty() && fields.len() < MAX_FIELDS {
        let bracketed = || line.strip_prefix('[')?.split_once(']');
        let (field, rest) = if let Some(inner) = line.strip_prefix('"') {
            close_quote(inner)
                .map_or((Field::Open(inner), ""), |(text, rest)| (Field::Quoted(text), rest))
        } else if let Some((text, rest)) = bracketed() {
            (Field::Bracketed(text), rest)
        } else {
            let (text, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
            (Field::Bare(text), rest)
        };
        fields.push(field);
        line = rest.trim_start();
    }
    fields
}

/// The text up to the quote that ends a field, and the text after it. Envoy does not escape a quote
/// within a field, so only one that a space follows ends it. Tomcat puts a backslash before such.
fn close_quote(text: &str) -> Option<(&str, &str)> {
    let mut ends = text.match_indices("\" ").map(|(end, _)| (&text[..end], &text[end + 1..]));
    let is_escaped =
        |field: &str| field.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    ends.find(|(field, _)| !is_escaped(field)).or_else(|| Some((text.strip_suffix('"')?, "")))
}

/// The time that is nearest before the request. A logger may have put its own before the line.
fn start(before: &[Field<'_>], zone: Option<&TimeZone>) -> Result<Start, TimeError> {
    let mut outcome = Err(TimeError::Unreadable(String::new()));
    for field in before.iter().rev() {
        if let Field::Bracketed(text) = field {
            outcome = Start::parse(text, zone);
            if !matches!(outcome, Err(TimeError::Unreadable(_))) {
                break;
            }
        }
    }
    outcome
}

/// The user agent and the role in what Envoy logs after the status: its flags, some numbers, five
/// fields in quotes, and in Istio's format the cluster.
fn envoy_ending<'a>(after: &[Field<'a>]) -> Option<(Option<&'a str>, Role<'a>)> {
    // The Common Log Format has the size alone before its quotes.
    let [Field::Bare(_), Field::Bare(_), ..] = after else { return None };
    let is_quoted = |field: &Field<'_>| matches!(field, Field::Quoted(_));
    let first = after.windows(ENVOY_QUOTED).position(|run| run.iter().all(is_quoted))?;
    let [_, Field::Quoted(agent), _, _, Field::Quoted(upstream), ref rest @ ..] = after[first..]
    else {
        return None;
    };
    let cluster = if let [Field::Bare(cluster), ..] = rest { cluster } else { "" };
    Some((Some(agent), Role::of_proxy(upstream, cluster)))
}

/// The user agent and the role in what the Common Log Format's relatives log after the status.
///
/// Tomcat and Netty log nothing in quotes by default, and nginx logs the referrer and the user
/// agent. Tomcat's `combined` format cannot be told from nginx's. It is taken for a proxy's too,
/// which claims less: a proxy's 502 does not show that a handler ran.
fn common_ending<'a>(after: &[Field<'a>]) -> (Option<&'a str>, Role<'a>) {
    let quoted = || {
        after
            .iter()
            .filter_map(|field| if let Field::Quoted(text) = field { Some(*text) } else { None })
    };
    // In a format of the user's own, the user agent may be anywhere.
    let is_tag = |word: &str| word.starts_with("test.id/") || word.starts_with("test.run/");
    let tagged = quoted().find(|text| text.split(' ').any(is_tag));
    let role = if quoted().next().is_some() { Role::Forwarded } else { Role::Served };
    (tagged.or(quoted().nth(1)), role)
}
