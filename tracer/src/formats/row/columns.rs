//! What each column of a table of spans holds, by its title.

use crate::conventions::{SCOPE, TRACE_STATE};

/// What a column holds, if not one attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Trace,
    Span,
    Parent,
    Service,
    Pod,
    Name,
    Kind,
    Start,
    /// OpenTelemetry's status. A column of this title may hold the HTTP status instead.
    Status,
    /// All attributes, as JSON or as a map of ClickHouse.
    Attributes,
    /// Those of the resource, in the same way.
    Resource,
    /// Those of each event, as a list.
    Events,
    /// The trace id of each link, as a list, and the span id of each.
    LinkedTraces,
    LinkedSpans,
}

/// Titles as [`plain`] gives them. Where a table has several for one role, the earlier one wins.
const ROLES: [(Role, &[&str]); 14] = [
    (Role::Trace, &["traceid", "trace"]),
    (Role::Span, &["spanid", "id"]),
    (Role::Parent, &["parentspanid", "parentid", "parentspan", "parent"]),
    (
        Role::Service,
        &[
            "servicename",
            "service",
            "processservicename",
            "localendpointservicename",
            "servicecode",
        ],
    ),
    (Role::Pod, &["podname", "k8spodname", "pod"]),
    (Role::Name, &["operationname", "spanname", "name", "operation", "endpointname", "span"]),
    (Role::Kind, &["spankind", "kind", "spantype"]),
    (
        Role::Start,
        &[
            "starttimeunixnano",
            "starttime",
            "start",
            "starttimestamp",
            "timestamp",
            "starttimens",
            "starttimeus",
            "starttimemicros",
            "starttimems",
            "starttimemillis",
            "starttimeutc",
            "startedat",
            "startat",
            "started",
            "begin",
            "time",
        ],
    ),
    (Role::Status, &["statuscode"]),
    (Role::Attributes, &["spanattributes", "attributes", "tags"]),
    (Role::Resource, &["resourceattributes"]),
    (Role::Events, &["eventsattributes"]),
    (Role::LinkedTraces, &["linkstraceid"]),
    (Role::LinkedSpans, &["linksspanid"]),
];

/// Attributes by the titles that people and databases give them. Any other title is the key itself.
const ATTRIBUTES: [(&str, &[&str]); 10] = [
    ("http.route", &["httproute", "route"]),
    ("url.path", &["urlpath", "httptarget", "httppath", "path"]),
    ("url.full", &["urlfull", "httpurl", "url"]),
    ("http.request.method", &["httprequestmethod", "httpmethod", "method"]),
    ("http.status_code", &["httpresponsestatuscode", "httpstatuscode", "httpstatus", "statuscode"]),
    ("user_agent.original", &["useragentoriginal", "httpuseragent", "useragent"]),
    ("test.id", &["testid"]),
    ("test.run", &["testrun"]),
    (SCOPE, &["scopename"]),
    (TRACE_STATE, &["tracestate"]),
];
/// How many of [`ATTRIBUTES`] say what was requested.
const TARGETS: usize = 3;

/// What exports put before an attribute's key.
const PREFIXES: [&str; 6] =
    ["span.attributes.", "resource.attributes.", "attributes.", "resource.", "tags.", "tag."];

/// The meaning of a table's header.
pub(crate) struct Columns {
    pub(super) width: usize,
    roles: Vec<(Role, usize)>,
    /// The positions and keys of all other columns.
    pub(super) attributes: Vec<(usize, String)>,
    /// Whether the titles are those of the `clickhouse` exporter's table.
    pub(crate) is_clickhouse: bool,
}

impl Columns {
    /// Reads a row as a header, if it is that of spans. Logs have ids and services too, but no name.
    pub(crate) fn from_header(titles: impl Iterator<Item = impl AsRef<str>>) -> Option<Self> {
        let keys: Vec<_> = titles.map(|title| key(title.as_ref())).collect();
        let titles: Vec<_> = keys.iter().map(|key| plain(key)).collect();
        let find = |names: &[&str]| {
            names.iter().find_map(|name| titles.iter().position(|title| title == name))
        };
        let roles: Vec<_> =
            ROLES.iter().filter_map(|&(role, names)| Some((role, find(names)?))).collect();
        let mut attributes = Vec::new();
        for (position, (key, title)) in keys.iter().zip(&titles).enumerate() {
            let known = ATTRIBUTES.iter().find(|(_, names)| names.contains(&title.as_str()));
            attributes.extend(known.map(|(key, _)| (position, (*key).to_owned())));
            // Filters and configured tags name a column as it is written.
            attributes.push((position, key.clone()));
            if key.contains(char::is_uppercase) {
                attributes.push((position, key.to_lowercase()));
            }
        }
        let is_clickhouse = ["Timestamp", "SpanAttributes", "ResourceAttributes"]
            .iter()
            .all(|title| keys.iter().any(|key| key.eq_ignore_ascii_case(title)));
        let columns = Self { width: keys.len(), roles, attributes, is_clickhouse };
        let has = |role| columns.position(role).is_some();
        let has_target = ATTRIBUTES[..TARGETS].iter().any(|(_, names)| find(names).is_some());
        let has_owner = has(Role::Service) || has(Role::Pod);
        let is_traced = find(&["spanid"]).is_some() || has(Role::Trace);
        let is_spans = is_traced && (has_owner || (has(Role::Trace) && has(Role::Span)));
        (is_spans && (has(Role::Name) || has_target)).then_some(columns)
    }

    /// A quick test that spares nearly every row the reading as a header.
    pub(crate) fn may_be_header<'a>(&self, mut cells: impl Iterator<Item = &'a [u8]>) -> bool {
        let is_id = |cell: &[u8]| cell.len() >= 8 && cell.iter().all(u8::is_ascii_hexdigit);
        let id = self.position(Role::Trace).or(self.position(Role::Span));
        !id.and_then(|position| cells.nth(position)).is_some_and(is_id)
    }

    pub(crate) fn has_kind(&self) -> bool {
        self.position(Role::Kind).is_some()
    }

    pub(super) fn position(&self, wanted: Role) -> Option<usize> {
        self.roles.iter().find(|(role, _)| *role == wanted).map(|(_, position)| *position)
    }

    /// How many cells a row must have. Some writers leave out the empty ones at its end.
    pub(super) fn needed(&self) -> usize {
        if self.is_clickhouse {
            return self.width;
        }
        let essential =
            self.roles.iter().filter(|(role, _)| !matches!(role, Role::Parent | Role::Status));
        essential.map(|(_, position)| position + 1).max().unwrap_or_default()
    }
}

fn key(title: &str) -> String {
    let key = title.trim_start_matches(['\u{feff}', '#', '@']).trim().replace('@', ".");
    let has = |prefix: &&str| {
        key.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    key[PREFIXES.into_iter().find(has).map_or(0, str::len)..].to_owned()
}

/// A title in lower case, without its punctuation and without a unit in brackets.
fn plain(title: &str) -> String {
    let title = title.split(['(', '[']).next().unwrap_or_default();
    title.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
