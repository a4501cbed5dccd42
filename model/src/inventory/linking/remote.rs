//! Resolves the calls that are not HTTP: remote procedures and messages.
//!
//! Such a call names no host. Its URL holds the address itself, as `grpc://shop.Stock/Reserve`,
//! `kafka://paid` or `rabbitmq://EXCHANGE/KEY`, and its targets are whoever serves that address.

use std::collections::BTreeMap;

use crate::{
    Address, Broker, Call, CallSite, Endpoint, Inventory, Kind, OpenCall, QueueBinding, RpcSystem,
};

impl CallSite {
    /// The URL of a call of a remote procedure, which is `package.Service/Method`.
    pub fn rpc_url(system: RpcSystem, name: &str) -> String {
        format!("{}://{name}", system.as_str().to_lowercase())
    }

    /// The URL of a message. The destination of RabbitMQ is `EXCHANGE/KEY`, where the default
    /// exchange is empty. What is known only at run time is in braces.
    pub fn message_url(broker: Broker, destination: &str) -> String {
        format!("{}://{destination}", broker.as_str().to_lowercase())
    }

    /// The address that it names, if it is no HTTP request.
    pub(super) fn remote_address(&self) -> Option<Address> {
        let (scheme, name) = self.url.split_once("://").filter(|_| self.sends.is_none())?;
        Address::parse(scheme, name)
            .ok()
            .filter(|address| matches!(address.kind(), Kind::Rpc | Kind::Message))
    }
}

/// The endpoints that are remote procedures or listeners.
pub(super) struct RemoteEndpoints<'a> {
    inventory: &'a Inventory,
    by_address: BTreeMap<&'a Address, Vec<&'a Endpoint>>,
    /// The listeners that a message can reach under another name than theirs.
    indirect: Vec<&'a Endpoint>,
}

impl<'a> RemoteEndpoints<'a> {
    pub(super) fn new(inventory: &'a Inventory) -> Self {
        let (mut by_address, mut indirect) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for endpoint in
            inventory.endpoints.iter().filter(|endpoint| endpoint.address.http().is_none())
        {
            by_address.entry(&endpoint.address).or_default().push(endpoint);
            if is_pattern(endpoint) || bindings(endpoint).next().is_some() {
                indirect.push(endpoint);
            }
        }
        Self { inventory, by_address, indirect }
    }

    /// A call for each endpoint that the site reaches. A message may reach many.
    pub(super) fn link(
        &self,
        from: String,
        site: CallSite,
        address: &Address,
    ) -> Result<Vec<Call>, Box<OpenCall>> {
        let targets = match address {
            Address::Message { broker, destination } => self.listeners(*broker, destination),
            _ => self.server(&from, address),
        };
        match targets {
            Ok(targets) => {
                let call = |target: &Endpoint| Call {
                    from: from.clone(),
                    to: target.service.clone(),
                    address: target.address.clone(),
                    via: None,
                    site: site.clone(),
                };
                Ok(targets.into_iter().map(call).collect())
            }
            Err((to, code, reason)) => Err(Box::new(OpenCall {
                to,
                code: code.to_owned(),
                reason,
                ..OpenCall::new(from, site)
            })),
        }
    }

    fn at(&self, address: &Address) -> Vec<&'a Endpoint> {
        self.by_address.get(address).cloned().unwrap_or_default()
    }

    fn server(&self, from: &str, address: &Address) -> Result<Vec<&'a Endpoint>, Miss> {
        let mut servers = self.at(address);
        if servers.len() > 1 {
            // A service that serves the method and calls it too is a proxy for the other.
            servers.retain(|server| server.service != from);
        }
        match servers.len() {
            1 => return Ok(servers),
            0 => {}
            _ => {
                return Err((
                    None,
                    "unknown-target",
                    "several services serve this method".to_owned(),
                ));
            }
        }
        let interface = |address: &Address| {
            Some((address.method(), address.path().rsplit_once('/')?.0.to_owned()))
        };
        let wanted = interface(address);
        let sibling = self.by_address.iter().find(|(other, _)| interface(other) == wanted);
        Err(match sibling.map(|(_, endpoints)| endpoints[0].service.clone()) {
            Some(to) if !self.has_gaps(Kind::Rpc) => {
                let reason = format!("{to} does not implement this method");
                (Some(to), "broken-call", reason)
            }
            _ => self.nobody(Kind::Rpc, "no known service serves it"),
        })
    }

    fn listeners(&self, broker: Broker, destination: &str) -> Result<Vec<&'a Endpoint>, Miss> {
        let others = self
            .indirect
            .iter()
            .copied()
            .filter(|listener| listener.address.method() == broker.as_str());
        let mut listeners = Vec::new();
        match destination.split_once('/').filter(|_| broker == Broker::RabbitMq) {
            // The default exchange takes the key for the name of a queue.
            Some(("", key)) => {
                listeners = self.at(&Address::message(broker, key));
                // Code may have given the sender an exchange of its own, out of sight.
                if listeners.is_empty() && !key.is_empty() {
                    listeners.extend(others.filter(|listener| {
                        bindings(listener).any(|binding| binding.routing_key == key)
                    }));
                }
            }
            Some((exchange, key)) => {
                let takes = |binding: &QueueBinding| {
                    binding.exchange == exchange && takes_key(&binding.routing_key, key)
                };
                listeners.extend(others.filter(|listener| bindings(listener).any(takes)));
            }
            None => {
                let fits = |listener: &&Endpoint| {
                    let whole = format!("^(?:{})$", listener.address.path());
                    is_pattern(listener)
                        && !destination.contains('{')
                        && crate::regex::compile(&whole)
                            .is_ok_and(|pattern| pattern.is_match(destination).unwrap_or(false))
                };
                listeners = self.at(&Address::message(broker, destination));
                listeners.extend(others.filter(fits));
            }
        }
        if !listeners.is_empty() {
            Ok(listeners)
        } else if destination.contains('{') {
            Err((None, "unknown-target", "its destination is known only at run time".to_owned()))
        } else {
            Err(self.nobody(Kind::Message, "no known listener receives it"))
        }
    }

    /// The miss of a call whose target is in no service, unless an unresolved item hides it.
    fn nobody(&self, kind: Kind, reason: &str) -> Miss {
        (
            None,
            if self.has_gaps(kind) { "unknown-target" } else { "outside-system" },
            reason.to_owned(),
        )
    }

    fn has_gaps(&self, kind: Kind) -> bool {
        self.inventory.unresolved.iter().any(|item| item.hidden_kind() == kind)
    }
}

/// The called service if that much is known, the code of the open call, and its reason.
type Miss = (Option<String>, &'static str, String);

fn is_pattern(listener: &Endpoint) -> bool {
    listener
        .handlers
        .iter()
        .flat_map(|handler| &handler.subscription)
        .any(|subscription| subscription.is_pattern)
}

fn bindings(listener: &Endpoint) -> impl Iterator<Item = &QueueBinding> {
    let subscriptions = listener.handlers.iter().flat_map(|handler| &handler.subscription);
    subscriptions.flat_map(|subscription| &subscription.bindings)
}

/// Whether a binding's key takes a message's. As in a topic exchange, `*` is one word and `#` is
/// any number. A word that is known only at run time is taken by those alone.
fn takes_key(bound: &str, key: &str) -> bool {
    bound.is_empty() || crate::wildcards_match(bound, key, '.', ["*", "#"])
}

#[cfg(test)]
mod tests {
    use super::takes_key;

    #[test]
    fn keys_match_as_in_a_topic_exchange() {
        for (bound, key, is_taken) in [
            ("order.paid", "order.paid", true),
            ("order.*", "order.paid", true),
            ("order.*", "order.paid.late", false),
            ("order.#", "order", true),
            ("#.late", "order.paid.late", true),
            ("*.paid", "paid", false),
            ("order.*", "order.{state}", true),
            ("order.paid", "order.{state}", false),
            ("", "anything", true),
        ] {
            assert_eq!(takes_key(bound, key), is_taken, "{bound} {key}");
        }
    }
}
