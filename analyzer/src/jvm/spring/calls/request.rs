//! A request that some code sends.

use model::Method;

use super::{
    call::Call,
    value::{self, AFTER_METHOD, Kind, Value, Values, bind, combine},
};
use crate::jvm::{
    Place,
    build::{FileId, without_login},
    protocols::clients::{Action, ClientCall, Transport},
};

/// Between the base URL and the URL, which are joined only once both are known.
const AFTER_BASE: char = '\u{e004}';

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Request {
    pub(super) file: FileId,
    pub(super) line: u32,
    /// Method, base URL and URL in one text, so that arguments are bound in all three alike.
    text: String,
    /// What it does if it is not HTTP. Its text then holds the parts of a [`ClientCall`].
    remote: Option<(Action, Transport)>,
}

impl Request {
    /// A request for each client and URL that can occur together. The method precedes the text of
    /// one of them.
    pub(super) fn each(place: Place, clients: &[Value], urls: &[Value]) -> Vec<Self> {
        // `String url = "";` is how a variable waits for its value.
        let mut urls: Values = urls.to_vec();
        if urls.iter().any(|url| url.text.contains("://")) {
            urls.retain(|url| url.text.contains("://") || value::starts_with_hole(&url.text));
        }
        let texts = combine(clients, &urls, |base, url| format!("{base}{AFTER_BASE}{url}"));
        let Place { file, line } = place;
        texts.into_iter().map(|value| Self { file, line, text: value.text, remote: None }).collect()
    }

    /// A use of a stub or of a broker's client, for each of `names`.
    pub(super) fn remote(place: Place, kind: (Action, Transport), names: &[Value]) -> Vec<Self> {
        let Place { file, line } = place;
        // Where code has a default for a variable that nothing sets, the default holds.
        let has_default = names.iter().any(|name| value::known(&name.text).is_ok());
        names
            .iter()
            .filter(|name| !(has_default && value::is_unset(&name.text)))
            .map(|name| Self { file, line, text: name.text.clone(), remote: Some(kind) })
            .collect()
    }

    pub(super) fn join_parts(first: &str, second: &str) -> String {
        format!("{first}{AFTER_BASE}{second}")
    }

    pub(super) fn client_call(&self) -> Option<ClientCall> {
        let (action, transport) = self.remote?;
        let parts = self.text.split(AFTER_BASE).map(value::known).collect();
        Some(ClientCall {
            place: Place { file: self.file, line: self.line },
            action,
            transport,
            parts,
        })
    }

    pub(super) fn is_http(&self) -> bool {
        self.remote.is_none()
    }

    /// This request as the caller of its function sends it.
    pub(super) fn bind(&self, call: &Call<'_>) -> Vec<Self> {
        // Where a helper sends whatever it is given, the place to look is where the path is written.
        let is_blank = !self.has_path();
        let requests = self.given(&call.arguments);
        let moved =
            |request: Self| Self { file: call.place.file, line: call.place.line, ..request };
        requests
            .map(|request| if is_blank && request.has_path() { moved(request) } else { request })
            .collect()
    }

    /// This request with `arguments` in the place of the parameters.
    pub(super) fn given(&self, arguments: &[Values]) -> impl Iterator<Item = Self> {
        let bound = bind(&Value::new(Kind::Text, &self.text), arguments);
        bound.into_iter().map(|value| Self { text: value.text, ..*self })
    }

    fn has_path(&self) -> bool {
        // A subscription stays where its listener is, wherever the name comes from.
        if let Some((action, _)) = self.remote {
            return action != Action::Send || !self.has_parameter();
        }
        let url = self.text.rsplit(AFTER_BASE).next().unwrap_or_default();
        url.replace("://", "").trim_end_matches('/').contains('/')
    }

    /// Whether neither its host nor any path is known, or ever will be. It matches no endpoint.
    pub(super) fn is_opaque(&self) -> bool {
        if let Some((action, _)) = self.remote {
            return !self.has_parameter() && (action != Action::Send || value::is_hole(&self.text));
        }
        let (_, url) = self.finish();
        !self.has_parameter() && (url == "/" || is_blank(&url))
    }

    pub(super) fn has_parameter(&self) -> bool {
        value::has_parameter(&self.text)
    }

    /// Its method, and its URL without anything that can hold a secret.
    pub(super) fn finish(&self) -> (Option<Method>, String) {
        let (base, url) = self.text.split_once(AFTER_BASE).unwrap_or(("", &self.text));
        let (own, base) = base.split_once(AFTER_METHOD).unwrap_or(("", base));
        let (method, url) = url.split_once(AFTER_METHOD).unwrap_or((own, url));
        let is_whole = url.split('?').next().is_some_and(|start| start.contains("://"))
            || (value::starts_with_hole(url) && value::is_hole(base));
        let joined = match (base, url) {
            _ if is_whole || base.is_empty() => url.to_owned(),
            (_, "") => base.to_owned(),
            _ => format!("{}/{}", base.trim_end_matches('/'), url.trim_start_matches('/')),
        };
        (Method::parse(method), clean(&value::shown(&joined)))
    }
}

/// Drops the query and credentials, and the names of the path's unknown parts, which differ from
/// caller to caller.
fn clean(url: &str) -> String {
    let url = without_login(url).replace("{?", "?");
    let url = url.trim().split(['?', '#', ';']).next().unwrap_or_default();
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + "://".len()));
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = authority.split_whitespace().collect::<Vec<_>>().join(" ").replace("{ ", "{");
    let path = model::PathTemplate::with_variables_as(path, "{}");
    let url = format!("{scheme}{host}{}", path.trim_end_matches('/'));
    if url.is_empty() { "/".to_owned() } else { url }
}

/// Whether a finished URL has nothing but a scheme and holes.
pub(super) fn is_blank(url: &str) -> bool {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let mut outside_holes = rest.split(['{', '}']).step_by(2);
    rest.starts_with('{') && outside_holes.all(|text| !text.contains(char::is_alphanumeric))
}

/// The text of a request that is being built.
pub(super) fn with_method(method: &str, rest: &str) -> String {
    format!("{method}{AFTER_METHOD}{rest}")
}
