//! What of an attribute the conventions read, for whoever stores spans and wants to store no more.

use std::borrow::Cow;

use model::HttpExchange;

use super::{
    attributes::Attributes,
    keys::{self, Field},
    kubernetes, lists,
    test_ids::{self, Carrier},
};
use crate::ReadOptions;

/// What is read of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// All of it.
    Whole,
    /// The path template or path in it.
    Route,
    /// The host and path in it.
    Url,
    /// The host in it.
    Host,
    /// The names in a query, and the values that a mapping names.
    Query,
    /// The name of an exception's class, for which some tracers write its message.
    ClassName,
    /// Whether it says that the span failed.
    Failure,
    /// Some members of a list of headers or baggage: see [`only_ids`].
    Ids,
}

/// What is read of the span attribute `key`, if anything.
pub fn use_of(key: &str, test_tags: &[String]) -> Option<Use> {
    Some(match keys::meaning(key) {
        Some((Field::Exception, _)) => Use::ClassName,
        Some((Field::Route, _)) => Use::Route,
        Some((Field::Path | Field::Url, _)) => Use::Url,
        Some((Field::Peer, _)) => Use::Host,
        Some((Field::Query, _)) => Use::Query,
        Some((Field::Error, _)) => Use::Failure,
        // See `graphql_root_fields`.
        Some((Field::Document | Field::OperationName, _)) => return None,
        Some(_) => Use::Whole,
        None if keys::environment(key).is_some() => Use::Whole,
        None => match test_ids::carrier(key, test_tags)? {
            Carrier::Plain(..) | Carrier::Header(..) | Carrier::UserAgent => Use::Whole,
            Carrier::HeaderLines | Carrier::Baggage | Carrier::Correlation => Use::Ids,
        },
    })
}

/// Whether `key` is read in a span's events too.
pub fn is_logged(key: &str) -> bool {
    matches!(keys::meaning(key), Some((Field::HandlerClass | Field::HandlerMethod, _)))
        || matches!(key, "exception.type" | "error.kind")
}

/// Whether a call of `url` is one to the Kubernetes API, whose path says what it does.
pub fn is_kubernetes_call(url: &str, peer: Option<&str>) -> bool {
    let call = HttpExchange { method: Some("GET"), target: Some(url), ..HttpExchange::default() };
    kubernetes::action(&call, peer).is_some()
}

/// The key and value of an attribute that stands in for the GraphQL document among a span's
/// `attributes`, if they have one. It holds only the names of root fields.
pub fn graphql_root_fields<'a>(
    attributes: impl Iterator<Item = (&'a str, &'a str)> + Clone,
) -> Option<(&'static str, String)> {
    let of_graphql = attributes.filter(|(key, _)| key.starts_with("graphql."));
    of_graphql.clone().next()?;
    let options = ReadOptions::default();
    let mut gathered = Attributes::new(&options);
    for (key, value) in of_graphql {
        gathered.add(key, || Some(Cow::Borrowed(value)));
    }
    Some((keys::ROOT_FIELDS, gathered.root_fields()?.to_owned()))
}

/// The attribute's value without the members that name no test and no run.
pub fn only_ids(key: &str, value: &str, test_tags: &[String]) -> String {
    test_ids::carrier(key, test_tags)
        .map(|carrier| cut(carrier, value, test_tags))
        .unwrap_or_default()
}

fn cut(carrier: Carrier, value: &str, test_tags: &[String]) -> String {
    match carrier {
        Carrier::HeaderLines => {
            let line = |line: &str| {
                let (name, value) = line.split_once('=')?;
                Some(format!(
                    "{name}={}",
                    cut(test_ids::header(name, test_tags)?, value, test_tags)
                ))
            };
            value.lines().filter_map(line).collect::<Vec<_>>().join("\n")
        }
        Carrier::Baggage | Carrier::Correlation => {
            let holds_id = |member: &&str| {
                let mut found = false;
                carrier.read(member, test_tags, &mut |_, _, _| found = true);
                found
            };
            let headers = lists::values(value);
            let members = headers.iter().flat_map(|header| header.split(','));
            members.filter(holds_id).collect::<Vec<_>>().join(",")
        }
        Carrier::Plain(..) | Carrier::Header(..) | Carrier::UserAgent => value.to_owned(),
    }
}
