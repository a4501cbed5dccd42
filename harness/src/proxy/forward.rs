//! Answers one request: with the upstream's reply, or with a fault.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::SeqCst},
};

use http_body_util::{BodyExt, Limited};
use hyper::{
    HeaderMap, Request, Response,
    body::Incoming,
    header::{ACCEPT_ENCODING, CONNECTION, CONTENT_LENGTH, CONTENT_TYPE, HOST},
};
use reqwest::{Body, Client, redirect};
use url::Url;

use super::{Fault, Trap, Traps, fault::with_field};

/// The most of a reply that is held in memory to change a field.
const LARGEST_JSON: usize = 64 << 20;

/// They are about one connection, and not about the message (RFC 9110, section 7.6.1).
const HOP_BY_HOP: [&str; 6] =
    ["connection", "keep-alive", "proxy-connection", "te", "transfer-encoding", "upgrade"];

/// An error closes the connection without an answer.
type Answer = Result<Response<Body>, Box<dyn std::error::Error + Send + Sync>>;

pub(super) struct Forwarder {
    upstream: Url,
    client: Client,
    pub(super) traps: Traps,
    pub(super) unanswered: AtomicU64,
}

impl Forwarder {
    pub(super) fn new(upstream: Url) -> reqwest::Result<Self> {
        // A redirect, or a proxy of the environment, would lead to a server that nobody listed.
        let client = Client::builder().redirect(redirect::Policy::none()).no_proxy();
        // An idle connection that the upstream closes just then would be a fault of our making.
        let client = client.no_gzip().pool_max_idle_per_host(0).build()?;
        Ok(Self { upstream, client, traps: Traps::new(None), unanswered: AtomicU64::new(0) })
    }

    pub(super) async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Answer {
        let mut traps = self.traps.subscribe();
        let trap = traps.borrow_and_update().clone();
        let is_caught =
            |trap: &Arc<Trap>| trap.route.takes(request.method().as_str(), request.uri().path());
        let Some(trap) = trap.filter(is_caught) else { return self.pass_on(request).await };
        if !matches!(trap.fault, Some(Fault::Field(..))) {
            trap.sprung.fetch_add(1, SeqCst);
        }
        match &trap.fault {
            None => self.pass_on(request).await,
            Some(Fault::Down) => Err("the dependency is down".into()),
            Some(Fault::Slow(length)) => {
                // The end of the ambush lets it go.
                let _ = tokio::time::timeout(*length, traps.changed()).await;
                self.pass_on(request).await
            }
            Some(Fault::Status(code)) => {
                // A client that is still sending would see a reset in place of the status.
                let mut unread = request.into_body();
                while let Some(Ok(_)) = unread.frame().await {}
                let body = format!(r#"{{"status":{code},"error":"injected by spancov"}}"#);
                let head =
                    Response::builder().status(*code).header(CONTENT_TYPE, "application/json");
                Ok(head.body(body.into())?)
            }
            Some(Fault::Field(path, value)) => self.change(request, &trap, path, value).await,
        }
    }

    async fn change(
        &self,
        mut request: Request<Incoming>,
        trap: &Trap,
        path: &str,
        value: &str,
    ) -> Answer {
        request.headers_mut().remove(ACCEPT_ENCODING);
        let reply = self.pass_on(request).await?;
        let media_type = reply.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let essence = media_type.and_then(|text| text.split(';').next()).unwrap_or_default();
        let essence = essence.trim().to_ascii_lowercase();
        if !essence.ends_with("/json") && !essence.ends_with("+json") {
            return Ok(reply);
        }
        let (mut head, body) = reply.into_parts();
        let body = Limited::new(body, LARGEST_JSON).collect().await?.to_bytes();
        let Some(changed) = with_field(&body, path, value) else {
            return Ok(Response::from_parts(head, body.into()));
        };
        trap.sprung.fetch_add(1, SeqCst);
        head.headers.remove(CONTENT_LENGTH);
        Ok(Response::from_parts(head, changed.into()))
    }

    async fn pass_on(&self, request: Request<Incoming>) -> Answer {
        let (mut head, body) = request.into_parts();
        let mut url = self.upstream.clone();
        url.set_path(head.uri.path());
        url.set_query(head.uri.query());
        strip_hop_by_hop(&mut head.headers);
        head.headers.remove(HOST);
        let request = self.client.request(head.method, url).headers(head.headers);
        let sent = request.body(Body::wrap(body)).send().await;
        let mut reply =
            Response::from(sent.inspect_err(|_| _ = self.unanswered.fetch_add(1, SeqCst))?);
        strip_hop_by_hop(reply.headers_mut());
        Ok(reply)
    }
}

fn strip_hop_by_hop(headers: &mut HeaderMap) {
    let listed = headers.get_all(CONNECTION).iter().filter_map(|value| value.to_str().ok());
    let listed: Vec<_> =
        listed.flat_map(|names| names.split(',')).map(|name| name.trim().to_owned()).collect();
    for name in listed.iter().map(String::as_str).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
}
