//! A proxy for each upstream that the user lists.

use harness::proxy::Proxy;
use model::{Slug, UnfailedCall, Warning};

use crate::{
    args::{Injecting, Of, Upstream},
    failure::{Failure, Result},
    terminal,
};

pub(super) struct Proxies(Vec<(Of<Upstream>, Proxy)>);

impl Proxies {
    pub(super) fn start(options: &Injecting) -> Result<Self> {
        if options.upstreams.is_empty() {
            let help =
                "give --upstream SERVICE=PORT=URL, and have the service's callers call that port";
            return Err(Failure::new(Slug::NoUpstreams, "no upstream is listed", help));
        }
        let start = |upstream: &Of<Upstream>| {
            let Upstream { listen, url } = &upstream.value;
            let proxy = Proxy::start(*listen, url.clone())?;
            terminal::say(&format!(
                "Proxy for {} on {}, to {url}",
                upstream.service,
                proxy.address()
            ));
            Ok((upstream.clone(), proxy))
        };
        options.upstreams.iter().map(start).collect::<Result<_>>().map(Self)
    }

    /// Those that `call` may pass, and whether they are its caller's alone.
    pub(super) fn of(&self, call: &UnfailedCall) -> (Vec<&Proxy>, bool) {
        let between = |from| -> Vec<_> {
            let fitting =
                self.0.iter().filter(|(upstream, _)| upstream.ends() == (from, &*call.to));
            fitting.map(|(_, proxy)| proxy).collect()
        };
        let own = between(Some(&*call.from));
        if own.is_empty() { (between(None), false) } else { (own, true) }
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.0.iter().filter(|(_, proxy)| proxy.unanswered() > 0).map(|(upstream, proxy)| {
            let (url, count) = (&upstream.value.url, proxy.unanswered());
            let message = format!("{url} itself failed to answer {count} of the requests, so a trial may not show what its fault did");
            Warning::new(Slug::UpstreamDown, message, "check the URL, and that the service runs")
                .with_bias(model::Bias::Either)
        })
    }
}
