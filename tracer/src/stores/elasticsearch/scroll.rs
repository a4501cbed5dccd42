//! Pages through a search to its end, in parallel slices. Scrolls work alike in Elasticsearch and
//! OpenSearch, which points in time do not.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use reqwest::Method;
use serde_json::{Value, json};

use super::cluster::{Census, search_path};
use crate::{
    formats::{Envelope, SearchReply},
    stores::{
        Result,
        error::Problem,
        fan_out::{Drain, Outlet},
        http::Http,
    },
    workers::Origin,
};

/// How long the server keeps a scroll between two pages, or after spancov is killed outright.
const KEEP_ALIVE: &str = "2m";
/// A scroll holds a context on each shard of its index, and a node allows 500 of them.
const THREADS: usize = 8;
const ATTEMPTS: u32 = 3;
const SCROLL_PATH: &str = "_search/scroll";

/// A search that has been counted.
pub(super) struct Search<'a> {
    pub(super) http: &'a Http,
    pub(super) pattern: &'a str,
    pub(super) query: &'a Value,
    pub(super) census: &'a Census,
    pub(super) shards_per_index: u64,
    pub(super) page_size: u64,
}

struct Slice<'a> {
    index: &'a str,
    number: u64,
    of: u64,
}

impl Search<'_> {
    /// Sends every document that it finds to the workers.
    pub(super) fn read(&self, origin: &Arc<Origin>, drain: &mut Drain<'_, '_>) -> Result<()> {
        let (expected, sent) = (self.census.total, AtomicU64::new(0));
        drain.run(origin, (&self.slices(), THREADS), Some(expected), |slice, outlet| {
            sent.fetch_add(self.read_slice(slice, outlet)?, Relaxed);
            Ok(())
        })?;
        // More may have arrived since they were counted, but none may have gone.
        match sent.into_inner() {
            sent if sent < expected => Err(self.short(expected, sent)),
            _ => Ok(()),
        }
    }

    /// One for each shard of each index that has documents in the range.
    fn slices(&self) -> Vec<Slice<'_>> {
        if self.census.indices.values().sum::<u64>() != self.census.total {
            return vec![Slice { index: self.pattern, number: 0, of: 1 }];
        }
        let slices = self.census.indices.iter().flat_map(|(index, &documents)| {
            let of = if documents > self.page_size { self.shards_per_index.max(1) } else { 1 };
            (0..of).map(move |number| Slice { index, number, of })
        });
        slices.collect()
    }

    /// A scroll cannot go back for a page that was lost on the way or with a node, so it begins
    /// again. What then comes twice is set aside like any other duplicate.
    fn read_slice(&self, slice: &Slice<'_>, outlet: &Outlet<'_>) -> Result<u64> {
        let mut attempt = 1;
        loop {
            match self.scroll(slice, outlet) {
                Err(error) if error.problem == Problem::Partial && attempt < ATTEMPTS => {
                    attempt += 1;
                }
                outcome => return outcome,
            }
        }
    }

    fn scroll(&self, slice: &Slice<'_>, outlet: &Outlet<'_>) -> Result<u64> {
        let http = self.http;
        let partial = |cause: String| http.error(Problem::Partial, cause);
        let mut search = json!({
            "query": self.query, "size": self.page_size, "sort": ["_doc"], "track_total_hits": true,
        });
        if slice.of > 1 {
            search["slice"] = json!({ "id": slice.number, "max": slice.of });
        }
        let mut scroll = Scroll { http, id: None };
        let path = search_path(slice.index);
        let mut reply = http.post(&path, &[("scroll", KEEP_ALIVE)], &search)?;
        let (mut done, mut found) = (0, None);
        loop {
            if reply.status != 200 && reply.mentions("search_context_missing") {
                return Err(partial("a scroll was lost, with its node or by expiring".to_owned()));
            }
            let body = http.accept(reply)?;
            let poured = outlet.pour(&body);
            let page = poured.as_ref().ok().and_then(Option::as_ref);
            let page = page.filter(|page| page.envelope == Envelope::Search);
            // The id comes first, so that the scroll is released whatever is wrong with the page.
            let head = SearchReply::parse(page.map_or(&body, |page| &page.rest));
            scroll.id =
                head.as_ref().ok().and_then(|head| head.scroll_id.clone()).or(scroll.id.take());
            let head = head.map_err(|flaw| partial(flaw.cause))?;
            if let Some(cause) = head.shortfall() {
                return Err(partial(cause));
            }
            found = found.or(head.total());
            let (Some(page), Some(total)) = (page, found) else {
                return Err(partial("a reply lacks its hits or their total".to_owned()));
            };
            done += page.records;
            reply = match &scroll.id {
                _ if done == total || outlet.is_stopped() => return Ok(done),
                Some(id) if done < total && page.records > 0 => {
                    let next = json!({ "scroll": KEEP_ALIVE, "scroll_id": id });
                    http.post(SCROLL_PATH, &[], &next)?
                }
                _ => return Err(self.short(total, done)),
            };
        }
    }

    fn short(&self, found: u64, sent: u64) -> crate::StoreError {
        self.http.error(Problem::Partial, format!("it found {found} documents and sent {sent}"))
    }
}

/// A scroll holds the server's memory and files until it is released.
struct Scroll<'a> {
    http: &'a Http,
    id: Option<String>,
}

impl Drop for Scroll<'_> {
    fn drop(&mut self) {
        if let Some(id) = &self.id {
            let url = self.http.url(SCROLL_PATH, &[]);
            self.http.notify(&Method::DELETE, &url, &json!({ "scroll_id": [id] }));
        }
    }
}
