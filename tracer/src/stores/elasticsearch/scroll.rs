//! Pages through a search to its end. Scrolls work alike in Elasticsearch and OpenSearch.

use std::sync::Arc;

use serde_json::{Value, json};

use super::client::Client;
use crate::{
    Error, Progress,
    formats::{Envelope, SearchReply},
    framing::{self, Batch, Page, Receiver},
    workers::{Origin, Queue},
};

const PAGE_SIZE: u32 = 2000;

/// Sends every document that `query` finds to the workers, and says how many there were.
pub(super) fn read(
    client: &Client,
    indices: &str,
    query: &Value,
    origin: &Arc<Origin>,
    queue: &mut Queue<'_>,
    progress: &dyn Fn(Progress),
) -> Result<u64, Error> {
    let partial = |cause| Error::PartialAnswer { name: client.name.clone(), cause };
    let search =
        json!({ "query": query, "size": PAGE_SIZE, "sort": ["_doc"], "track_total_hits": true });
    let mut scroll = Scroll { client, id: None };
    let mut body = client.open_scroll(indices, &search)?;
    let (mut done, mut found) = (0, None);
    loop {
        let mut intake = Intake { origin, queue, page: None };
        let framed = framing::frame(&*body, &mut intake);
        // The id comes first, so that the scroll is released whatever is wrong with the page.
        let page = intake.page.filter(|page| page.envelope == Envelope::Search);
        let reply = SearchReply::parse(page.as_ref().map_or(&body, |page| &page.rest));
        scroll.id = reply.as_ref().ok().and_then(|it| it.scroll_id.clone()).or(scroll.id.take());
        framed.map_err(|fault| partial(fault.into_error("its reply").to_string()))?;
        let reply = reply.map_err(|flaw| partial(flaw.cause))?;
        if let Some(cause) = reply.shortfall() {
            return Err(partial(cause));
        }
        found = found.or(reply.total());
        let (Some(page), Some(total)) = (page, found) else {
            return Err(partial("a reply lacks its hits or their total".to_owned()));
        };

        done += page.records;
        progress(Progress::Documents { done, total: Some(total) });
        match &scroll.id {
            _ if done == total => return Ok(done),
            Some(id) if done < total && page.records > 0 => body = client.continue_scroll(id)?,
            _ => return Err(partial(format!("it found {total} documents and sent {done}"))),
        }
    }
}

/// A scroll holds the server's memory and files until it is released.
struct Scroll<'a> {
    client: &'a Client,
    id: Option<String>,
}

impl Drop for Scroll<'_> {
    fn drop(&mut self) {
        if let Some(id) = &self.id {
            self.client.release_scroll(id);
        }
    }
}

struct Intake<'a, 'q> {
    origin: &'a Arc<Origin>,
    queue: &'a mut Queue<'q>,
    page: Option<Page>,
}

impl Receiver for Intake<'_, '_> {
    fn batch(&mut self, batch: Batch) -> bool {
        self.queue.push(self.origin, batch)
    }

    fn page(&mut self, page: Page) {
        self.page = Some(page);
    }
}
