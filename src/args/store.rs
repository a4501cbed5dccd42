//! How to get into a trace store, and which part of it to read.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
};

use clap::Args;
use model::Slug;
use schemars::JsonSchema;
use serde::Deserialize;
use tracer::{Credentials, Headers, StoreOptions};

use super::{list_or, values};
use crate::{
    failure::{Failure, Result},
    files,
};

/// How to get into a trace store, and which part of it to read.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Trace stores", about = None, long_about = None)]
pub(crate) struct Store {
    /// The index prefix or SkyWalking namespace to read, where a store holds several
    #[arg(long = "index-prefix", value_name = "PREFIX")]
    #[serde(deserialize_with = "values::one_or_many")]
    index_prefixes: Vec<String>,

    /// A TOML file with `user` and `password`, `api_key` or `token`; `cert` and `key`; `[headers]`
    ///
    /// Without it, they come from the environment: `SPANCOV_STORE_USER` and
    /// `SPANCOV_STORE_PASSWORD`, `SPANCOV_STORE_API_KEY` or `SPANCOV_STORE_TOKEN`; the PEM files of
    /// a client certificate in `SPANCOV_STORE_CERT` and `SPANCOV_STORE_KEY`; and in
    /// `SPANCOV_STORE_HEADERS` a `NAME: VALUE` on each line.
    #[arg(id = "store-credentials", long, value_name = "FILE")]
    credentials: Option<PathBuf>,

    /// A PEM file with the certificate of a private authority
    #[arg(id = "store-ca", long, value_name = "FILE")]
    ca: Option<PathBuf>,

    /// The tenant of a shared Tempo or Jaeger
    #[arg(id = "store-tenant", long, value_name = "ID")]
    tenant: Option<String>,

    #[arg(skip)]
    #[serde(skip)]
    pub(crate) glance: bool,
}

impl Store {
    pub(super) fn or(self, file: Self) -> Self {
        Self {
            index_prefixes: list_or(self.index_prefixes, file.index_prefixes),
            credentials: self.credentials.or(file.credentials),
            ca: self.ca.or(file.ca),
            tenant: self.tenant.or(file.tenant),
            glance: self.glance,
        }
    }

    pub(super) fn anchor(&mut self, folder: &Path) {
        for path in self.credentials.iter_mut().chain(&mut self.ca) {
            *path = files::anchored(folder, path);
        }
    }

    pub(super) fn options(&self) -> Result<StoreOptions> {
        let (mut login, place) = match &self.credentials {
            Some(file) => (Login::from_file(file)?, file.display().to_string()),
            None => (Login::from_environment()?, "the environment".to_owned()),
        };
        Ok(StoreOptions {
            headers: Headers(std::mem::take(&mut login.headers).into_iter().collect()),
            certificate: login.cert.take().into_iter().chain(login.key.take()).collect(),
            credentials: login.choose(&place)?,
            authority: self.ca.clone(),
            tenant: self.tenant.clone(),
            index_prefixes: self.index_prefixes.clone(),
            glance: self.glance,
            ..StoreOptions::default()
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Login {
    #[serde(alias = "username")]
    user: Option<String>,
    password: Option<String>,
    api_key: Option<String>,
    token: Option<String>,
    /// A client certificate, which may hold its key too.
    cert: Option<PathBuf>,
    key: Option<PathBuf>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
}

impl Login {
    fn from_environment() -> Result<Self> {
        // A CI job sets a secret that it lacks to the empty string.
        let read =
            |name| env::var(format!("SPANCOV_STORE_{name}")).ok().filter(|value| !value.is_empty());
        Ok(Self {
            user: read("USER"),
            password: read("PASSWORD"),
            api_key: read("API_KEY"),
            token: read("TOKEN"),
            cert: read("CERT").map(PathBuf::from),
            key: read("KEY").map(PathBuf::from),
            headers: header_lines(&read("HEADERS").unwrap_or_default())?,
        })
    }

    /// The parser's own message would quote the secret.
    fn from_file(file: &Path) -> Result<Self> {
        let mut login: Self = toml::from_str(&files::read_text(file)?).map_err(|_| {
            let help = "write user = \"NAME\" and password = \"SECRET\" on a line each, or \
                        api_key = \"KEY\", or token = \"TOKEN\"; cert = \"FILE\" and key = \"FILE\"; \
                        and last, under [headers], NAME = \"VALUE\"";
            let message = format!("{} is not a file of credentials", file.display());
            Failure::new(Slug::BadCredentials, message, help)
        })?;
        for path in login.cert.iter_mut().chain(&mut login.key) {
            *path = files::anchored(file.parent().unwrap_or(file), path);
        }
        Ok(login)
    }

    fn choose(self, place: &str) -> Result<Option<Credentials>> {
        let fail = |what: &str| {
            let help = "give one of: a user and a password, an API key, a token";
            Err(Failure::new(Slug::BadCredentials, format!("{place} has {what}"), help))
        };
        Ok(match (self.user, self.password, self.api_key, self.token) {
            (None, None, None, None) => None,
            (Some(user), Some(password), None, None) => Some(Credentials::Basic(user, password)),
            (None, None, Some(key), None) => Some(Credentials::ApiKey(key.trim().to_owned())),
            (None, None, None, Some(token)) => Some(Credentials::Token(token.trim().to_owned())),
            (Some(_), None, None, None) => return fail("a store's user and no password"),
            (None, Some(_), None, None) => return fail("a store's password and no user"),
            _ => return fail("more than one kind of credentials for the store"),
        })
    }
}

/// Reads a `NAME: VALUE` from each line. The error shows no line, since it may hold a secret.
fn header_lines(text: &str) -> Result<BTreeMap<String, String>> {
    let header = |line: &str| {
        let (name, value) = line.split_once(':').ok_or_else(|| {
            let message = "a line of SPANCOV_STORE_HEADERS has no colon";
            Failure::new(
                Slug::BadCredentials,
                message,
                "write each header on a line, as NAME: VALUE",
            )
        })?;
        Ok((name.trim().to_owned(), value.trim().to_owned()))
    };
    text.lines().filter(|line| !line.trim().is_empty()).map(header).collect()
}
