//! Collects requests while a front end runs, and settles their URLs once all of it has.

use std::{
    collections::BTreeSet,
    ops::{Range, RangeInclusive},
    sync::LazyLock,
};

use model::{CallSite, Method, UiRequest};
use regex::Regex;

use super::{
    session::{Base, Effect, Noted, Page, Sent, Session},
    url,
};
use crate::{
    code::{FileId, Site, Sources},
    eval::{Part, Text, Value},
    node::values::{field, library_name},
    pattern::regex,
};

/// The most requests that are kept of one front end, repeats included.
const MAX_REQUESTS: usize = 200_000;

/// Notes a request for each value that its URL and its method may have.
pub(super) fn note(page: &mut Page<'_>, url: &Value, method: &Value, sent: &Sent) {
    let (urls, methods) = (page.force(url), page.force(method));
    for url in urls.alternatives() {
        let href = field(page, url, "href");
        let url = page.text(if href == Value::Null { url } else { &href });
        if sent.is_link && last_word(&url).is_none() && url.known().is_none() {
            continue;
        }
        if page.host.requests.len() >= MAX_REQUESTS {
            page.host.requests.unread.insert(sent.site);
            continue;
        }
        let effect = (!sent.is_link).then(|| note_effect(page, 0..0));
        for method in methods.alternatives() {
            let method = page
                .known_text(method)
                .and_then(|name| Method::parse(&name.trim().to_ascii_uppercase()));
            let (callers, root) = (page.call_sites().collect(), page.host.root);
            page.host.requests.noted.push(Noted {
                url: url.clone(),
                method,
                sent: sent.clone(),
                callers,
                root,
                effect,
            });
        }
    }
}

/// Notes that the running code sends a request or repeats earlier ones, and gives the number of that.
pub(super) fn note_effect(page: &mut Page<'_>, repeats: Range<usize>) -> usize {
    let root = page.host.root;
    page.host.requests.effects.push(Effect { root, repeats });
    page.note_effect()
}

/// For each effect, whether a top level or a function that nothing calls has it, if only by a repeat.
fn effects_of_clicks(session: &Session) -> Vec<bool> {
    let effects = &session.requests.effects;
    // An effect repeats only earlier ones, so one pass from the last is enough. `changes` holds by
    // how much the number of repeats that cover an effect differs from that for the next one.
    let (mut changes, mut covering) = (vec![0_isize; effects.len() + 1], 0);
    let mut of_clicks = vec![false; effects.len()];
    for (number, Effect { root, repeats }) in effects.iter().enumerate().rev() {
        covering += changes[number + 1];
        of_clicks[number] = covering > 0 || !session.is_called(*root);
        if of_clicks[number] {
            changes[repeats.end] += 1;
            changes[repeats.start] -= 1;
        }
    }
    of_clicks
}

/// Whether one of the requests noted since `start` has this URL in its own. Those are given the
/// method if they lack one. Requests whose URL was lost are dropped, since this is what they were.
pub(super) fn confirm(page: &mut Page<'_>, start: usize, url: &Value, method: &Value) -> bool {
    let urls = page.force(url);
    let words: Vec<_> =
        urls.alternatives().iter().filter_map(|url| last_word(&page.text(url))).collect();
    let method = page.known_text(method).and_then(|name| Method::parse(&name.to_ascii_uppercase()));
    let mut recent = page.host.requests.noted.split_off(start);
    recent.retain(|request| last_word(&request.url).is_some());
    let mut is_confirmed = false;
    for request in recent.iter_mut().filter(|request| !request.sent.is_link) {
        if words.iter().any(|word| request.url.to_string().contains(word)) {
            request.method = request.method.or(method);
            is_confirmed = true;
        }
    }
    page.host.requests.noted.append(&mut recent);
    is_confirmed
}

/// The base URL among a client's options.
pub(super) fn base_in(page: &mut Page<'_>, options: &Value) -> Option<Value> {
    let Value::Object(_) = options else { return None };
    ["baseURL", "baseUrl", "prefixUrl"]
        .into_iter()
        .map(|name| field(page, options, name))
        .find(|base| *base != Value::Null)
}

/// The requests that were noted, with their base URLs.
pub(super) fn finish(page: &mut Page<'_>) -> Vec<UiRequest> {
    let noted = std::mem::take(&mut page.host.requests.noted);
    let (usual, of_clicks) = (usual_base(page), effects_of_clicks(&page.host));
    let is_sent: BTreeSet<_> = noted
        .iter()
        .filter(|request| !request.sent.is_link)
        .map(|request| url::tail(&request.url))
        .collect();
    let mut requests = Vec::new();
    for mut request in noted {
        // A helper that was also run by its callers had arguments then, which say more.
        let is_of_click = request.effect.is_some_and(|effect| of_clicks[effect]);
        if page.host.is_called(request.root) && !is_of_click && request.url.known().is_none() {
            if request.method.is_none() || last_word(&request.url).is_none() {
                continue;
            }
            request.sent.is_link = true;
        }
        // The options of a request are mentioned before they are sent, and then with no method.
        if matches!(request.sent.base, Base::Either) && is_sent.contains(&url::tail(&request.url)) {
            continue;
        }
        let site = place(page.sources, &request);
        for base in bases(page, &request.sent.base, &usual) {
            let Some(written) = url::write(&base, &request.url, request.sent.is_link) else {
                continue;
            };
            let file = page.sources.file(site.file).name.clone();
            let site = CallSite {
                file,
                line: site.line,
                sends: request.method,
                url: written.shown,
                private_url: written.private,
                ..CallSite::default()
            };
            requests.push(UiRequest { site, is_link: written.is_link });
        }
    }
    requests
}

/// An unknown request for each piece of code that a limit or a syntax error kept from running.
pub(super) fn in_unread_code(page: &Page<'_>, files: &[FileId]) -> Vec<UiRequest> {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"(?i-u)['"`]/|ur[li]|api|http|ajax|fetch|request|(get|post|put|patch|delete)\w*\("#)
    });
    let sources = page.sources;
    let damage = files.iter().flat_map(|&file| {
        let may_send = move |lines: &&RangeInclusive<u32>| {
            SIGN.is_match(sources.lines(file, (*lines).clone()))
        };
        let damage = sources.module(file).damage.iter().filter(may_send);
        damage.map(move |lines| Site { file, line: *lines.start() })
    });
    let unknown = |Site { file, line }| {
        let file = sources.file(file).name.clone();
        let site = CallSite { file, line, url: "{}".into(), ..CallSite::default() };
        UiRequest { site, is_link: false }
    };
    let unread = page.host.requests.unread.iter().copied();
    page.cut_short().chain(unread).chain(damage).map(unknown).collect()
}

fn usual_base(page: &mut Page<'_>) -> Vec<Text> {
    let axios = page.import(0, "axios");
    let mut bases = page.host.requests.bases.clone();
    bases.extend(client_base(page, &axios));
    let base = page.force(&Value::either(bases));
    let known = base.alternatives().iter().filter(|base| **base != Value::Null);
    let texts: Vec<_> = known.map(|base| page.text(base)).collect();
    if texts.is_empty() { vec![Text::unknown("")] } else { texts }
}

fn bases(page: &mut Page<'_>, base: &Base, usual: &[Text]) -> Vec<Text> {
    let value = match base {
        Base::None => None,
        Base::Given(base) => Some(base.clone()),
        Base::Usual => return usual.to_vec(),
        Base::Either => {
            return usual
                .iter()
                .filter(|base| !base.start().is_empty())
                .cloned()
                .chain([Text::default()])
                .collect();
        }
        Base::Of(client) if library_name(page, client).starts_with("@angular") => {
            page.host.requests.intercepted_base.clone().map(Value::Text)
        }
        // A client that is known only by its type was made somewhere else.
        Base::Of(client) if library_name(page, client).contains("AxiosInstance") => {
            return usual.to_vec();
        }
        Base::Of(client) => client_base(page, client),
    };
    let Some(value) = value.map(|value| page.force(&value)) else { return vec![Text::default()] };
    value.alternatives().iter().map(|base| page.text(base)).collect()
}

/// The base that a client was made with, or that was set among its defaults or its parent's.
fn client_base(page: &mut Page<'_>, client: &Value) -> Option<Value> {
    let mut next = Some(client.clone());
    while let Some(client) = next {
        let symbol = page.symbol(&client)?.clone();
        let defaults = field(page, &client, "defaults");
        let set = Some(field(page, &defaults, "baseURL")).filter(|base| *base != Value::Null);
        let options = symbol.arguments.iter().flat_map(|arguments| &arguments.positional);
        let base = set.or_else(|| {
            options.into_iter().find_map(|options| {
                let options = page.force(options);
                base_in(page, &options)
            })
        });
        if base.is_some() {
            return base;
        }
        next = symbol.parent;
    }
    None
}

/// The last word of a URL's path that the sources spell out.
fn last_word(url: &Text) -> Option<String> {
    let known = url
        .parts()
        .iter()
        .map(|part| if let Part::Known(text) = part { text.as_str() } else { "/" });
    let path: String = known.collect();
    let words = path.split(['?', '#']).next()?.split('/');
    words.rev().find(|word| word.contains(char::is_alphabetic)).map(str::to_owned)
}

/// The call, among those that led to a request, at which its URL is written. The line of a shared
/// helper would tell the user nothing.
fn place(sources: &Sources<'_>, request: &Noted) -> Site {
    let word = last_word(&request.url).filter(|_| request.callers.len() > 1);
    let spells_it = |site: &&Site, word: &str| {
        let call = call_text(sources, **site);
        call.match_indices(word).any(|(start, _)| call[..start].ends_with(['/', '"', '\'', '`']))
    };
    // The first caller is the session itself.
    let mut sites = [&request.sent.site].into_iter().chain(request.callers.iter().skip(1).rev());
    let spelling = word.and_then(|word| sites.find(|site| spells_it(site, &word)));
    *spelling.or(request.callers.iter().skip(1).next_back()).unwrap_or(&request.sent.site)
}

/// The lines of a call, up to the one that closes its parentheses.
fn call_text<'s>(sources: &'s Sources<'_>, site: Site) -> &'s str {
    const MAX_LINES: u32 = 12;
    let mut texts =
        (0..MAX_LINES).map(|more| sources.lines(site.file, site.line..=site.line + more));
    let is_closed = |text: &&str| text.matches('(').count() <= text.matches(')').count();
    texts
        .find(is_closed)
        .unwrap_or_else(|| sources.lines(site.file, site.line..=site.line + MAX_LINES))
}
