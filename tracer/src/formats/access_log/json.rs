//! Access logs with a JSON object for each request.
//!
//! Tomcat's `JsonAccessLogValve` and Istio name their fields. Users of nginx and Envoy choose the
//! names, and mostly take those of the variables. Letter case and punctuation do not matter.

use std::{borrow::Cow, time::Duration};

use jiff::tz::TimeZone;
use model::TimeError;

use super::{Line, Request, Role, Start, bad_time, is_request, query_of, request_line};
use crate::{
    conventions::Attributes,
    formats::json::{Flat, Flaw},
};

// The names of each fact in lower case and without punctuation, the best first.
const TIME: &[&str] =
    &["starttime", "msec", "timeiso8601", "timelocal", "timestamp", "time", "ts", "datetime"];
const REQUEST_LINE: &[&str] = &["request", "requestline"];
const METHOD: &[&str] = &["method", "requestmethod", "httpmethod", "httprequestmethod"];
/// A path with its query, before any rewriting.
const TARGET: &[&str] = &["requesturi", "xenvoyoriginpath", "xenvoyoriginalpath"];
/// A path that may have lost its query.
const PATH: &[&str] = &["path", "requestpath", "urlpath", "uri", "url", "requesturl"];
const QUERY: &[&str] = &["query", "args", "querystring", "requestquery", "urlquery"];
const STATUS: &[&str] = &[
    "status",
    "statuscode",
    "responsecode",
    "responsestatus",
    "httpstatus",
    "httpstatuscode",
    "httpresponsestatuscode",
];
const USER_AGENT: &[&str] =
    &["httpuseragent", "useragent", "requestheadersuseragent", "useragentoriginal", "agent"];
const UPSTREAM: &[&str] = &["upstreamhost", "upstreamaddr"];
/// Tomcat's name for the request's status, which tells its lines from a proxy's.
const OF_TOMCAT: &str = "statusCode";

pub(super) fn parse<'a>(fields: &'a Flat<'_>, zone: Option<&TimeZone>) -> Result<Line<'a>, Flaw> {
    let plain = |key: &str| -> String {
        key.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
    };
    let named: Vec<_> = fields.iter().map(|(key, value)| (plain(key), value)).collect();
    let get = |names: &[&str]| {
        names.iter().find_map(|name| Some(named.iter().find(|(key, _)| key == name)?.1))
    };

    let whole = get(REQUEST_LINE).and_then(request_line).or(get(METHOD).zip(get(TARGET)));
    let request = whole.or(get(METHOD).zip(get(PATH)));
    let Some(status) = get(STATUS).filter(|_| request.is_some() || get(REQUEST_LINE).is_some())
    else {
        return Ok(Line::Other);
    };
    let Some((method, target)) = request.filter(|(method, target)| is_request(method, target))
    else {
        return Ok(Line::NoRequest);
    };
    let query = (whole.is_some() || target.contains('?')).then(|| query_of(target));
    // Tomcat names a time after its pattern, as in `time-msec`.
    let of_pattern =
        || fields.iter().find(|(key, _)| key.starts_with("time-")).map(|field| field.1);
    let time = get(TIME).or_else(of_pattern).ok_or(TimeError::Unreadable(String::new()));
    let start = time.and_then(|time| Start::parse(time.trim_matches(['[', ']']), zone));
    let mut start = start.map_err(|error| bad_time(&error))?;
    if get(&["starttime"]).is_none() {
        start.earliest = start.earliest.minus(get(&["requesttime"]).map_or(Duration::ZERO, length));
    }
    let role = match get(UPSTREAM) {
        Some(upstream) => Role::of_proxy(upstream, get(&["upstreamcluster"]).unwrap_or_default()),
        None if fields.get(OF_TOMCAT).is_some() => Role::Served,
        None => Role::Forwarded,
    };
    Ok(Line::Request(Request {
        start,
        method,
        target,
        query: query.or(get(QUERY).map(|query| if query == "-" { "" } else { query })),
        status,
        user_agent: get(USER_AGENT),
        role,
    }))
}

/// nginx stamps a line when the request ends, and logs how long it took as seconds with a fraction.
/// A whole number under that name is another server's, in a unit that is not known.
fn length(request_time: &str) -> Duration {
    let seconds = request_time.parse().ok().filter(|_| request_time.contains('.'));
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or_default()
}

/// Offers each field to `--where`, and takes those that can hold the id of a test or a run as
/// headers. Gives whether there is such a field, even an empty one.
pub(super) fn add_fields<'a>(
    fields: &'a Flat<'_>,
    test_tags: &[String],
    attributes: &mut Attributes<'a>,
) -> bool {
    let mut has_tag_field = false;
    for (key, value) in fields.iter() {
        let value = || (value != "-").then_some(Cow::Borrowed(value));
        attributes.add_of_process(key, value);
        let name = key.strip_prefix("http_").or(key.strip_prefix("requestHeaders.")).unwrap_or(key);
        let header = name.to_ascii_lowercase().replace(['_', '.'], "-");
        let is_configured = |tag: &String| tag == key || tag.eq_ignore_ascii_case(&header);
        if test_tags.iter().any(is_configured) {
            attributes.add("test.id", value);
        } else if ["test-id", "test-run", "baggage"].contains(&header.trim_start_matches("x-")) {
            attributes.add(&format!("http.request.header.{header}"), value);
        } else {
            continue;
        }
        has_tag_field = true;
    }
    has_tag_field
}
