//! The requests that spancov makes, and what their failures mean. The only home of the client crate.

use std::{collections::BTreeMap, iter, time::Duration};

use elasticsearch::{
    ClearScrollParts, Elasticsearch, ScrollParts, SearchParts,
    auth::Credentials,
    http::{
        response::Response,
        transport::{SingleNodeConnectionPool, TransportBuilder},
    },
    indices::IndicesGetAliasParts,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tokio::runtime::Runtime;

use crate::{Error, formats::SearchReply, stores::Address};

/// How long the server keeps a scroll between two pages, or after spancov is killed.
const KEEP_ALIVE: &str = "2m";
const SEARCH_TIMEOUT: Duration = Duration::from_secs(120);
/// For requests that cost the server nothing, so that a dead one is noticed soon.
const QUICK_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) struct Client {
    pub(super) name: String,
    host: url::Origin,
    api: Elasticsearch,
    runtime: Runtime,
}

impl Client {
    pub(super) fn new(Address { name, url, login }: &Address) -> Result<Self, Error> {
        let pool = SingleNodeConnectionPool::new(url.clone());
        let transport = TransportBuilder::new(pool).timeout(SEARCH_TIMEOUT).build();
        let api = Elasticsearch::new(transport.map_err(|error| unreachable(name, &error))?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| unreachable(name, &error))?;
        let client = Self { name: name.clone(), host: url.origin(), api, runtime };
        if let Some((user, password)) = login.clone() {
            // The client always follows redirects, and sends credentials again on a second hop
            // within the other host. So it gets them only once the address has answered itself.
            client.exchange(client.api.ping().request_timeout(QUICK_TIMEOUT).send())?;
            client.api.transport().set_auth(Credentials::Basic(user, password));
        }
        Ok(client)
    }

    /// The names of the indices. Unlike `_cat/indices`, this needs no right on the cluster.
    pub(super) fn indices(&self) -> Result<Vec<String>, Error> {
        let indices = self.api.indices();
        let request = indices.get_alias(IndicesGetAliasParts::None).request_timeout(QUICK_TIMEOUT);
        let (status, body) = self.exchange(request.send())?;
        if matches!(status, 400 | 404 | 405) {
            let cause = format!("its list of indices gave status {status}");
            return Err(Error::UnknownStore { name: self.name.clone(), cause });
        }
        let listed: BTreeMap<String, Map<String, Value>> =
            self.json(&self.accept(status, body)?)?;
        Ok(listed.into_keys().collect())
    }

    pub(super) fn search(&self, indices: &str, search: &Value) -> Result<Value, Error> {
        let indices = [indices];
        let body = self.fetch(self.api.search(SearchParts::Index(&indices)).body(search).send())?;
        match SearchReply::parse(&body).ok().and_then(|reply| reply.shortfall()) {
            Some(cause) => Err(Error::PartialAnswer { name: self.name.clone(), cause }),
            None => self.json(&body),
        }
    }

    pub(super) fn open_scroll(&self, indices: &str, search: &Value) -> Result<Vec<u8>, Error> {
        let indices = [indices];
        let request = self.api.search(SearchParts::Index(&indices)).scroll(KEEP_ALIVE);
        self.fetch(request.body(search).send())
    }

    pub(super) fn continue_scroll(&self, id: &str) -> Result<Vec<u8>, Error> {
        let body = json!({ "scroll": KEEP_ALIVE, "scroll_id": id });
        self.fetch(self.api.scroll(ScrollParts::None).body(body).send())
    }

    /// A failure is of no consequence: the scroll then expires by itself.
    pub(super) fn release_scroll(&self, id: &str) {
        let request = self.api.clear_scroll(ClearScrollParts::None).request_timeout(QUICK_TIMEOUT);
        let _ = self.exchange(request.body(json!({ "scroll_id": [id] })).send());
    }

    fn fetch(&self, request: impl Request) -> Result<Vec<u8>, Error> {
        let (status, body) = self.exchange(request)?;
        self.accept(status, body)
    }

    fn exchange(&self, request: impl Request) -> Result<(u16, Vec<u8>), Error> {
        self.runtime.block_on(async {
            let response = request.await.map_err(|error| unreachable(&self.name, &error))?;
            // The client has no setting for redirects, so one shows only in where the answer is from.
            if response.url().origin() != self.host {
                let target = response.url().origin().ascii_serialization();
                return Err(Error::Redirected { name: self.name.clone(), target });
            }
            let status = response.status_code().as_u16();
            let body = response.bytes().await.map_err(|error| Error::PartialAnswer {
                name: self.name.clone(),
                cause: format!("a reply broke off ({})", root_cause(&error)),
            })?;
            Ok((status, body.into()))
        })
    }

    fn accept(&self, status: u16, body: Vec<u8>) -> Result<Vec<u8>, Error> {
        if status == 200 {
            return Ok(body);
        }
        let name = self.name.clone();
        // The reason for a denial names the user, who is half of the credentials.
        if matches!(status, 401 | 403) {
            return Err(Error::Denied { name, cause: format!("status {status}") });
        }
        let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        let reason = reply.pointer("/error/root_cause/0/reason").or(reply.pointer("/error/reason"));
        let reason = reason.map(|reason| format!(", {reason}")).unwrap_or_default();
        Err(Error::Refused { name, cause: format!("status {status}{reason}") })
    }

    fn json<T: DeserializeOwned>(&self, body: &[u8]) -> Result<T, Error> {
        serde_json::from_slice(body).map_err(|_| Error::UnknownStore {
            name: self.name.clone(),
            cause: "its reply is not the expected JSON".to_owned(),
        })
    }
}

trait Request: Future<Output = Result<Response, elasticsearch::Error>> {}

impl<F: Future<Output = Result<Response, elasticsearch::Error>>> Request for F {}

fn unreachable(name: &str, error: &(dyn std::error::Error + 'static)) -> Error {
    Error::Unreachable { name: name.to_owned(), cause: root_cause(error) }
}

/// The outer errors only say that a request failed.
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
