//! Every request that spancov makes: credentials, TLS, redirects, retries and time limits.

use std::{
    env, fs, iter,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, atomic::AtomicBool},
    time::Duration,
};

use jiff::{Timestamp, fmt::rfc2822};
use reqwest::{
    Certificate, Client, ClientBuilder, Identity, Method, Response,
    header::{self, HeaderMap, HeaderName, HeaderValue},
    redirect,
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::{self, Runtime};
use url::{Host, Url};

use super::{
    Result, StoreOptions,
    access::{Address, Credentials, Headers},
    error::{Problem, StoreError},
    interrupt,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);
/// The pause before the first retry. It doubles for each further one.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const RETRIES: u32 = 6;
const MOST_REDIRECTS: usize = 5;
const LARGEST_REPLY: usize = 1 << 30;

/// A connection to one server, which any number of threads can use.
pub(super) struct Http {
    pub(super) name: String,
    pub(super) base: Url,
    credentials: Option<Credentials>,
    own_headers: Headers,
    client: Client,
    runtime: Runtime,
    stop: Arc<AtomicBool>,
    /// Set by the first answer, with how far the server's clock was ahead if it told the time.
    answered: OnceLock<Option<jiff::SignedDuration>>,
}

pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) body: Vec<u8>,
    retry_after: Option<Duration>,
}

impl Reply {
    /// Its content if it is a success and JSON, else null.
    pub(super) fn value(&self) -> Value {
        let json = (self.status == 200).then(|| serde_json::from_slice(&self.body).ok());
        json.flatten().unwrap_or_default()
    }

    /// nginx answers 400 where a client's certificate is missing or not trusted.
    pub(super) fn is_denial(&self) -> bool {
        matches!(self.status, 401 | 403) || (self.status == 400 && self.mentions("SSL certificate"))
    }

    pub(super) fn mentions(&self, words: &str) -> bool {
        memchr::memmem::find(&self.body, words.as_bytes()).is_some()
    }
}

impl Http {
    pub(super) fn new(url: &str, options: &StoreOptions) -> Result<Self> {
        let Address { name, url, login } = Address::parse(url)?;
        let credentials = login.or_else(|| options.credentials.clone());
        let headers = header_map(&name, credentials.as_ref(), options)?;
        let mut builder = Client::builder()
            .user_agent(concat!("spancov/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(REQUEST_TIMEOUT);
        if is_local(&url) {
            // Compressing costs a store more time than it saves where there is no network.
            builder = builder.no_proxy().no_gzip();
        }
        let system = env::var_os("SSL_CERT_FILE").map(PathBuf::from).filter(|file| file.is_file());
        for file in
            options.authority.iter().chain(system.iter().filter(|_| url.scheme() == "https"))
        {
            builder =
                certificates(file)?.into_iter().fold(builder, ClientBuilder::add_root_certificate);
        }
        let client = match options.certificate.first() {
            // The key is matched with its certificate only as the client is built.
            Some(file) => {
                builder.identity(identity(&options.certificate)?).build().map_err(|error| {
                    Problem::BadCertificate.at(&file.display().to_string(), root_cause(&error))
                })?
            }
            None => builder.build().map_err(|error| broken(&name, &error))?,
        };
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| broken(&name, &error))?;
        let stop = Arc::clone(&options.stop);
        let own_headers = options.headers.clone();
        Ok(Self {
            name,
            base: url,
            credentials,
            own_headers,
            client,
            runtime,
            stop,
            answered: OnceLock::new(),
        })
    }

    /// The address of `path` below the base, which may have a proxy's prefix.
    pub(super) fn url(&self, path: &str, query: &[(&str, &str)]) -> Url {
        let mut url = self.base.clone();
        let prefix = self.base.path().trim_end_matches('/');
        url.set_path(&format!("{prefix}/{}", path.trim_start_matches('/')));
        url.set_query(None);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        url
    }

    pub(super) fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Reply> {
        self.send(&Method::GET, &self.url(path, query), None)
    }

    pub(super) fn post(&self, path: &str, query: &[(&str, &str)], body: &Value) -> Result<Reply> {
        self.send(&Method::POST, &self.url(path, query), Some(body))
    }

    /// Repeats the request, up to a bound, while the server is busy or drops the connection.
    pub(super) fn send(&self, method: &Method, url: &Url, body: Option<&Value>) -> Result<Reply> {
        let attempts = async {
            let mut retries = 0;
            loop {
                let outcome = self.exchange(method, url, body).await;
                let backoff = FIRST_PAUSE * (1 << retries);
                let pause = match &outcome {
                    Ok(Reply { status: 429 | 502..=504, retry_after, .. }) => {
                        retry_after.unwrap_or_default().clamp(backoff, LONGEST_PAUSE)
                    }
                    Err(Setback::Network(error)) if self.may_pass(error) => backoff,
                    _ => return outcome,
                };
                if retries == RETRIES {
                    return outcome;
                }
                tokio::time::sleep(pause).await;
                retries += 1;
            }
        };
        match self.runtime.block_on(interrupt::unless_stopped(&self.stop, attempts)) {
            Some(Ok(reply)) => Ok(reply),
            Some(Err(Setback::Network(error))) => Err(broken(&self.name, &error.without_url())),
            Some(Err(Setback::Final(error))) => Err(error),
            None => Err(self.error(Problem::Interrupted, "")),
        }
    }

    /// One quick try, for a request whose failure is of no consequence.
    pub(super) fn notify(&self, method: &Method, url: &Url, body: &Value) {
        let patience = Duration::from_secs(5);
        let _ = self.runtime.block_on(async {
            tokio::time::timeout(patience, self.exchange(method, url, Some(body))).await
        });
    }

    /// A server that never took a connection has a wrong address or certificate, and one that
    /// took minutes would take them again.
    fn may_pass(&self, error: &reqwest::Error) -> bool {
        !error.is_timeout() && (!error.is_connect() || self.answered.get().is_some())
    }

    /// Follows redirects itself: reqwest would turn a POST into a GET, and after two hops it sends
    /// the credentials to whichever host it has been led to.
    async fn exchange(
        &self,
        method: &Method,
        url: &Url,
        body: Option<&Value>,
    ) -> Result<Reply, Setback> {
        let mut url = url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let request = self.client.request(method.clone(), url.clone());
            let request = body.into_iter().fold(request, reqwest::RequestBuilder::json);
            let response = request.send().await?;
            let date =
                header_of(&response, &header::DATE).and_then(|text| rfc2822::parse(text).ok());
            self.answered
                .get_or_init(|| date.map(|date| date.timestamp().duration_since(Timestamp::now())));
            let target = header_of(&response, &header::LOCATION)
                .filter(|_| response.status().is_redirection())
                .and_then(|location| url.join(location).ok());
            match target {
                None => return self.receive(response).await,
                Some(target) if target.origin() == self.base.origin() => url = target,
                Some(target) => {
                    let host = target.origin().ascii_serialization();
                    return Err(Setback::Final(self.error(Problem::Redirected, host)));
                }
            }
        }
        Err(Setback::Final(self.error(Problem::Refused, "it redirects in a circle")))
    }

    async fn receive(&self, mut response: Response) -> Result<Reply, Setback> {
        let seconds = header_of(&response, &header::RETRY_AFTER).and_then(|text| text.parse().ok());
        let announced = response.content_length().and_then(|length| length.try_into().ok());
        let mut body = Vec::with_capacity(announced.unwrap_or(0).min(LARGEST_REPLY));
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > LARGEST_REPLY {
                return Err(Setback::Final(self.error(Problem::Partial, "a reply exceeds 1 GiB")));
            }
        }
        let status = response.status().as_u16();
        Ok(Reply { status, body, retry_after: seconds.map(Duration::from_secs) })
    }

    /// The body of a success.
    pub(super) fn accept(&self, reply: Reply) -> Result<Vec<u8>> {
        let status = format!("status {}", reply.status);
        match reply.status {
            200 => Ok(reply.body),
            206 => Err(self.error(Problem::Partial, status)),
            // The reason for a denial names the user, who is half of the credentials.
            _ if reply.is_denial() => Err(self.error(Problem::Denied, status)),
            _ => Err(self.error(Problem::Refused, status + &self.quote(&reason(&reply.body)))),
        }
    }

    pub(super) fn parse<T: DeserializeOwned>(&self, body: &[u8]) -> Result<T> {
        serde_json::from_slice(body).map_err(|error| self.unexpected(&error))
    }

    pub(super) fn unexpected(&self, error: &serde_json::Error) -> StoreError {
        let cause = self.quote(&error.to_string());
        self.error(Problem::Partial, format!("a reply is not the expected JSON{cause}"))
    }

    /// The server's own words as a clause of a message, unless they may repeat the credentials.
    pub(super) fn quote(&self, words: &str) -> String {
        // A query may hold a token, which a server can repeat in any spelling.
        let may_tell = self.base.query().is_some()
            || self.credentials.as_ref().is_some_and(|credentials| credentials.appear_in(words))
            || self.own_headers.appear_in(words);
        if words.is_empty() || may_tell {
            return String::new();
        }
        format!(", {:?}", words.chars().take(300).collect::<String>())
    }

    pub(super) fn error(&self, problem: Problem, detail: impl Into<String>) -> StoreError {
        problem.at(&self.name, detail)
    }

    /// The time on the server's clock, or on ours if it tells none. It is up to a second behind.
    pub(super) fn now(&self) -> model::Time {
        let now = Timestamp::now();
        now.checked_add(self.clock_offset().unwrap_or_default()).unwrap_or(now).into()
    }

    /// How far the server's clock is ahead of ours, to the second.
    pub(super) fn clock_offset(&self) -> Option<jiff::SignedDuration> {
        self.answered.get().copied().flatten()
    }
}

enum Setback {
    Network(reqwest::Error),
    Final(StoreError),
}

impl From<reqwest::Error> for Setback {
    fn from(error: reqwest::Error) -> Self {
        Self::Network(error)
    }
}

fn header_of<'a>(response: &'a Response, name: &HeaderName) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

/// The headers of every request. The user's own replace ours of the same name.
fn header_map(
    server: &str,
    credentials: Option<&Credentials>,
    options: &StoreOptions,
) -> Result<HeaderMap> {
    let login = credentials.map(Credentials::header);
    let ours = [
        ("accept", Some("application/json, */*;q=0.5")),
        ("authorization", login.as_deref()),
        ("x-scope-orgid", options.tenant.as_deref()),
        ("x-tenant", options.tenant.as_deref()),
    ];
    let ours = ours.into_iter().filter_map(|(name, text)| Some((name, text?)));
    let own = options.headers.0.iter().map(|(name, text)| (name.as_str(), text.as_str()));
    let bad = |cause| Problem::BadCredentials.at(server, cause);
    let mut headers = HeaderMap::new();
    for (name, text) in ours.chain(own) {
        // A name that is not valid may be a misplaced secret, so it is not shown.
        let name = HeaderName::try_from(name).map_err(|_| bad("a header's name is not valid"))?;
        let mut value =
            HeaderValue::from_str(text).map_err(|_| bad("they hold a control character"))?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}

fn identity(files: &[PathBuf]) -> Result<Identity> {
    let bad = |file: &Path, cause| Problem::BadCertificate.at(&file.display().to_string(), cause);
    let mut pem = Vec::new();
    for file in files {
        pem.extend(fs::read(file).map_err(|error| bad(file, error.to_string()))?);
        pem.push(b'\n');
    }
    // The parser's own message may quote a line of the key.
    let cause = "a CERTIFICATE block or a PRIVATE KEY block is missing or not valid";
    Identity::from_pem(&pem).map_err(|_| bad(&files[0], cause.to_owned()))
}

fn certificates(file: &Path) -> Result<Vec<Certificate>> {
    let bad = |cause: String| Problem::BadAuthority.at(&file.display().to_string(), cause);
    let pem = fs::read(file).map_err(|error| bad(error.to_string()))?;
    let found = Certificate::from_pem_bundle(&pem).ok().filter(|found| !found.is_empty());
    found.ok_or_else(|| bad("it has no valid BEGIN CERTIFICATE block".to_owned()))
}

/// Where each store puts the reason for an error. A proxy's page has none.
fn reason(body: &[u8]) -> String {
    let Ok(reply) = serde_json::from_slice::<Value>(body) else {
        let text = String::from_utf8_lossy(body);
        return if text.contains('<') { String::new() } else { text.trim().to_owned() };
    };
    let places = [
        "/error/root_cause/0/reason",
        "/error/reason",
        "/error/message",
        "/errors/0/msg",
        "/error",
    ];
    places.iter().find_map(|place| reply.pointer(place)?.as_str()).unwrap_or_default().to_owned()
}

fn broken(name: &str, error: &(dyn std::error::Error + 'static)) -> StoreError {
    let cause = root_cause(error);
    let problem = if cause.contains("peer certificate") {
        Problem::Untrusted
    } else if cause.contains("alert: CertificateRequired") || cause.contains("alert: UnknownCA") {
        Problem::Denied
    } else {
        Problem::Unreachable
    };
    problem.at(name, cause)
}

/// The outer errors only say that a request failed.
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
