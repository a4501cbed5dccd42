//! Masks the values in the paths of a span, wherever it has one: in a URL, a route or its name.
//!
//! The best knowledge at hand says what a value is: the span's own route, else the endpoint of the
//! inventory that the path fits, else the looks of each segment. Nothing reads the path of a call
//! to a third party, so all of that is masked.

use std::ops::Range;

use foldhash::HashMap;
use model::{Method, PathMask, RequestPath, looks_like_a_secret};
use opentelemetry_proto::tonic::{
    common::v1::KeyValue,
    trace::v1::{Span, span::SpanKind},
};
use tracer::wire::{Use, is_kubernetes_call};

use super::{Declared, Keep, edit_text, text_of};
use crate::hosts;

/// Words that show a call to be a framework's own, and not the work of a handler.
const TELLING_WORDS: [&str; 7] =
    ["oauth", "openid", "introspect", "well-known", "actuator", "health", "eureka"];

/// The masks of the routes of one process. Reading a route can mean compiling a regex.
#[derive(Default)]
struct RouteMasks(HashMap<String, PathMask>);

impl RouteMasks {
    fn of(&mut self, route: &str) -> &PathMask {
        self.0.entry(route.to_owned()).or_insert_with(|| PathMask::for_route(route))
    }
}

/// Masks the spans of one process, whose queries and credentials are gone already.
///
/// Two tracers in a process may each record a request, with different routes. Their spans are known
/// to be one request by their equal paths, so both get the mask that hides more.
pub(super) fn mask_all(spans: &mut [&mut Span], keep: &Keep) {
    let mut masks = RouteMasks::default();
    let mut strictest = HashMap::<_, String>::default();
    let mut served = Vec::new();
    for span in spans {
        let real = served_path(span, keep);
        mask(span, keep, &mut masks);
        let Some((real, masked)) = real.zip(served_path(span, keep)) else { continue };
        let hidden =
            |masked: &str| real.bytes().zip(masked.bytes()).filter(|(a, b)| a != b).count();
        let request = (span.trace_id.clone(), real.clone());
        if strictest.get(&request).is_none_or(|best| hidden(&masked) > hidden(best)) {
            strictest.insert(request.clone(), masked.clone());
        }
        served.push((span, request, masked));
    }
    for (span, request, own) in served {
        let best = &strictest[&request];
        if *best != own {
            edit_paths(span, keep, &|text| {
                let place = path_in(text);
                if text[place.clone()] == own {
                    text.replace_range(place, best);
                }
            });
        }
    }
}

fn served_path(span: &Span, keep: &Keep) -> Option<String> {
    let mut attributes = span.attributes.iter().filter(|_| span.kind() == SpanKind::Server);
    let url = text_of(attributes.find(|pair| keep.use_of(&pair.key) == Some(Use::Url))?)?;
    Some(url[path_in(url)].to_owned())
}

/// Edits each URL and route of a span, also the one in its name.
fn edit_paths(span: &mut Span, keep: &Keep, edit: &dyn Fn(&mut String)) {
    if let Some(place) = path_in_name(&span.name) {
        let mut path = span.name[place.clone()].to_owned();
        edit(&mut path);
        span.name.replace_range(place, &path);
    }
    for KeyValue { key, value, .. } in &mut span.attributes {
        if let (Some(Use::Url | Use::Route), Some(value)) = (keep.use_of(key), value) {
            edit_text(value, edit);
        }
    }
}

fn mask(span: &mut Span, keep: &Keep, masks: &mut RouteMasks) {
    // The path of a gRPC call is the name of its method.
    let shows_grpc = |pair: &KeyValue| {
        pair.key.starts_with("grpc.")
            || pair.key.starts_with("rpc.system") && text_of(pair) == Some("grpc")
    };
    if span.attributes.iter().any(shows_grpc) {
        return;
    }
    let uses: Vec<_> = span.attributes.iter().map(|pair| keep.use_of(&pair.key)).collect();
    let texts = |wanted| {
        let attributes = span.attributes.iter().zip(&uses);
        attributes
            .filter(move |(_, own)| **own == Some(wanted))
            .filter_map(|(pair, _)| text_of(pair))
    };
    let in_name = path_in_name(&span.name);
    if in_name.is_none() && texts(Use::Url).chain(texts(Use::Route)).next().is_none() {
        return;
    }
    let declared = keep.declared.as_ref();
    let named = in_name.map(|place| &span.name[place]);
    let is_call = span.kind() == SpanKind::Client;
    // A tracer that knows no route may write the path in its place, brackets and all.
    let is_concrete = |route: &str| texts(Use::Url).any(|url| &url[path_in(url)] == route);
    let routes = texts(Use::Route).chain(named).map(|route| &route[path_in(route)]);
    let mut routes = routes.filter(|route| !is_concrete(route));
    let template = routes.find(|route| masks.of(route).is_of_template()).map(str::to_owned);
    let recorded = texts(Use::Route).next().filter(|_| !is_call).map(str::to_owned);

    let peer = texts(Use::Host).next();
    let urls = || texts(Use::Url).chain(named);
    let callee = match urls().find_map(RequestPath::host_of).or(peer) {
        _ if !is_call || urls().any(|url| is_kubernetes_call(url, peer)) => Callee::Own,
        Some(host) if declared.is_some_and(|declared| declared.hosts.contains(host)) => Callee::Own,
        Some(host) if !hosts::may_be_own(host) => Callee::ThirdParty,
        Some(_) if declared.is_some() => Callee::OwnIfDeclared,
        Some(_) | None => Callee::Own,
    };
    let masker = Masker {
        declared,
        callee,
        is_call,
        template: template.as_deref().map(|route| (route, masks.of(route))),
        recorded: recorded.as_deref(),
    };
    edit_paths(span, keep, &|text| masker.mask_in(text));
}

/// Who serves the path.
#[derive(Clone, Copy)]
enum Callee {
    Own,
    /// An address or an unknown local name, which may as well be a third party's proxy or mock.
    OwnIfDeclared,
    ThirdParty,
}

/// What is known about the paths of one span.
struct Masker<'a> {
    declared: Option<&'a Declared>,
    callee: Callee,
    is_call: bool,
    /// Its route, if that has variables.
    template: Option<(&'a str, &'a PathMask)>,
    /// The route in the attributes of a span that is no call, with variables or without.
    recorded: Option<&'a str>,
}

impl Masker<'_> {
    /// Masks the path in a URL, or a bare path.
    fn mask_in(&self, text: &mut String) {
        let place = path_in(text);
        let path = &text[place.clone()];
        let is_template = self.template.is_some_and(|(template, _)| template == path);
        // A server's template is its source code. A client's can have a token pasted into it.
        if !is_template || self.is_call {
            let masked = self.masked(path);
            text.replace_range(place, &masked);
        }
    }

    fn masked(&self, path: &str) -> String {
        let declared = self.declared.map(|declared| &declared.paths);
        let of_endpoint = declared.and_then(|paths| paths.mask_for(path));
        let is_foreign = match self.callee {
            Callee::Own => false,
            Callee::OwnIfDeclared => of_endpoint.is_none(),
            Callee::ThirdParty => true,
        };
        let is_in = |route: &str, segment: &str| route.split('/').any(|own| own == segment);
        let is_fixed = |segment: &str| match (self.template, self.recorded) {
            (Some((template, _)), _) => {
                is_in(template, segment) && (!self.is_call || segment.starts_with('{'))
            }
            // A route with no variable is believed as far as it can be a declared one.
            (None, Some(route)) => {
                of_endpoint.is_none() && is_in(route, segment) && !looks_like_a_secret(segment)
            }
            (None, None) => false,
        };
        let matches_alike = |real: &str, masked: &str| {
            let tells_alike = |word: &&str| real.contains(word) == masked.contains(word);
            !is_fixed(real)
                && (!self.is_call || TELLING_WORDS.iter().all(tells_alike))
                && declared.is_none_or(|paths| paths.matches_alike(real, masked))
        };
        if is_foreign {
            return PathMask::everything().apply(path, &matches_alike);
        }
        // A route may be a catch-all or a mount point, so the endpoint's mask follows its own.
        let of_route = self.template.map(|(_, mask)| mask);
        let mut masks = of_route.into_iter().chain(of_endpoint);
        let first = masks.next().unwrap_or(&PathMask::default()).apply(path, &matches_alike);
        masks.fold(first, |path, mask| mask.apply(&path, &matches_alike))
    }
}

/// Where the path is in a URL or a request's target. A route's own question marks are part of it.
fn path_in(text: &str) -> Range<usize> {
    let is_query = |&mark: &usize| !text[mark..].contains('/');
    let end = text.rfind('?').filter(is_query).unwrap_or(text.len());
    let authority = text.find('/').filter(|&slash| text[slash..].starts_with("//"));
    let authority = authority.filter(|&slash| text[..slash].ends_with(':')).map(|slash| slash + 2);
    let start =
        authority.map_or(0, |start| text[start..end].find('/').map_or(end, |at| start + at));
    start..end
}

/// Where the path or URL is in a name such as `GET /a`, `/a`, `GET http://host/a`, `GET:/a` or
/// `{GET}/a`. Other names with a slash, such as `shop.Stock/Get` and `Kafka/paid`, have none.
fn path_in_name(name: &str) -> Option<Range<usize>> {
    let slash = name.find('/')?;
    let word = name[..slash].rfind(' ').map_or(0, |space| space + 1);
    let (before, head) = (name[..word].trim_end(), &name[word..slash]);
    let is_method = |text: &str| Method::parse(text.trim_matches(['{', '}', ':'])).is_some();
    let start = match head {
        _ if head.is_empty() || head.split(',').all(is_method) => slash,
        _ if name[slash..].starts_with("//") || is_method(before) => word,
        _ => return None,
    };
    // A decoded path can hold spaces. ASGI's spans add two words after it.
    let bare = name.trim_end_matches(" http send").trim_end_matches(" http receive");
    Some(start..bare.len().max(start))
}
