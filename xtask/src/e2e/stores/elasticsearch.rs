//! The part `elasticsearch`: each major version, with its own security, behind a proxy with TLS.

use anyhow::Result;

use super::recording::Recording;
use super::{no_open_scroll, prepper};
use crate::e2e::step;
use crate::scratch::Scratch;
use crate::servers::{Nginx, Node, User};
use crate::spancov::Spancov;

const VERSIONS: [&str; 3] = ["7.17.25", "8.19.4", "9.1.4"];
const USERS: [User; 2] = [
    User { name: "reader", password: "read/only", rights: &["read"] },
    User { name: "lister", password: "read/list", rights: &["read", "view_index_metadata"] },
];

pub(in crate::e2e) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let run = Recording::made_up(spancov, scratch)?;
    for version in VERSIONS {
        let store = step(&format!("Elasticsearch {version} starts"), || {
            Node::elasticsearch(scratch, version, &USERS)
        })?;
        prepper::write(&store, &run.spans)?;
        // The node itself lets in whoever gives no credentials.
        let proxy =
            Nginx::start(scratch, store.http, "if ($http_authorization = '') { return 401; }")?;
        let trusted = ["--traces", &proxy.url, "--store-ca", &proxy.authority];
        let with_login = |login: &str, check: &dyn Fn(&[&str]) -> Result<()>| {
            let file = scratch.write("login.toml", login)?;
            check(&[&trusted[..], &["--store-credentials", &file]].concat())
        };

        for User { name, password, rights } in USERS {
            step(&format!("a user with only {rights:?} gets the file's report"), || {
                let login = format!("user = '{name}'\npassword = '{password}'");
                with_login(&login, &|options| run.is_given_by(options))?;
                no_open_scroll(&store)
            })?;
        }
        step("doctor names the version and the layout", || {
            // From 8 on, this distribution lacks the module that serves the front page.
            let product = if store.http.get("/").is_ok() { version } else { "Elasticsearch" };
            run.is_described(&["--traces", &store.http.url()], &[product, "Data Prepper's spans"])
        })?;
        step("an unknown authority, no login and a wrong one are errors", || {
            spancov.refuses(&run.with(&trusted[..2]), "store-untrusted", &["--store-ca"])?;
            spancov.refuses(&run.with(&trusted), "store-denied", &["401"])?;
            let refused =
                |options: &[&str]| spancov.refuses(&run.with(options), "store-denied", &["401"]);
            with_login("user = 'reader'\npassword = 'wrong'", &refused)
        })?;
    }
    Ok(())
}
