//! Applies the rules for message listeners and RPC servers.

use model::{Address, Broker, QueueBinding, Slug, Subscription};

use super::{
    format::{Model, Rule},
    reading::{Doubt, Reader},
    select::Matched,
};
use crate::{
    code::Site,
    contracts::protobuf::is_builtin,
    eval::{Invocation, Value},
};

impl Reader<'_> {
    pub(super) fn apply_protocol_rules(&mut self, call: &Invocation<'_>) -> Option<Value> {
        for position in 0..self.host.models.len() {
            let model = self.host.models[position];
            for rule in &model.rpc {
                if let Some(result) = rule
                    .matches(call.name)
                    .and_then(|name| self.apply_rpc(rule, Matched { call, name }))
                {
                    return Some(result);
                }
            }
            self.each_match(model, &model.listener, call, Self::apply_listener);
            self.each_match(model, &model.binding, call, Self::apply_binding);
            let mut result = None;
            self.each_match(model, &model.result, call, |reader, rule, matched| {
                result = Some(reader.result_of(rule, matched));
            });
            if result.is_some() {
                return result;
            }
        }
        None
    }

    /// Applies the rules that fit a call of the library, or a call on something unknown that may
    /// be the library's.
    fn each_match(
        &mut self,
        model: &Model,
        rules: &[Rule],
        call: &Invocation<'_>,
        mut apply: impl FnMut(&mut Self, &Rule, Matched<'_>),
    ) {
        if rules.is_empty() {
            return;
        }
        let path = self
            .symbol(&call.callee)
            .and_then(|symbol| model.member_path(symbol))
            .map(str::to_owned);
        let is_untraced = matches!(call.receiver, Some(Value::Unknown | Value::Library(_)))
            && !matches!(call.callee, Value::Function(_));
        let is_in_user = call.receiver == Some(Value::Unknown)
            && self.host.shared.signs.mentions(call.site.file, model);
        for rule in rules {
            let name = match &path {
                Some(path) => rule.matches_end(path),
                None if is_in_user || (is_untraced && rule.distinctive) => rule.matches(call.name),
                None => None,
            };
            if let Some(name) = name {
                apply(self, rule, Matched { call, name });
            }
        }
    }

    fn apply_listener(&mut self, rule: &Rule, matched: Matched<'_>) {
        let Some(broker) = rule.broker else { return };
        let handler = self.select(&rule.handler, matched).unwrap_or_default();
        let group =
            self.select_in_chain(&rule.group, matched).and_then(|group| self.known_text(&group));
        let mut destinations = self.select_all(&rule.destination, matched);
        let pattern = self.select(&rule.pattern, matched).filter(|_| destinations.is_empty());
        let subscription =
            Subscription { group, is_pattern: pattern.is_some(), bindings: Vec::new() };
        destinations.extend(pattern);
        for destination in destinations {
            self.listen(broker, &destination, &handler, &subscription, matched.call.site);
        }
    }

    /// Declares a listener on a topic or queue, or on each of a list.
    pub(crate) fn listen(
        &mut self,
        broker: Broker,
        destinations: &Value,
        handler: &Value,
        subscription: &Subscription,
        site: Site,
    ) {
        for destination in self.texts(destinations) {
            if let Some(name) = destination.known().filter(|name| !name.is_empty()) {
                self.declare_with(
                    Address::message(broker, name),
                    handler,
                    site,
                    Some(subscription.clone()),
                );
                continue;
            }
            self.host.new_handlers.push(handler.clone());
            let shown = if destination.parts().is_empty() {
                "that the broker names".to_owned()
            } else {
                format!("`{destination}`")
            };
            let reason = format!(
                "a {broker} listener takes the topic or queue {shown}, whose name is known only at \
                 run time; list it in an inventory file"
            );
            let item = self.item(site, Slug::UnreadListener, reason);
            if self.host.is_sweeping {
                self.host.doubts.push(Doubt { site, path: None, item });
            } else {
                self.host.inventory.unresolved.push(item);
            }
        }
    }

    fn apply_binding(&mut self, rule: &Rule, matched: Matched<'_>) {
        let [queue, exchange, key] =
            [&rule.destination, &rule.exchange, &rule.key].map(|selector| {
                self.select(selector, matched).and_then(|value| self.known_text(&value))
            });
        if let (Some(queue), Some(exchange)) = (queue, exchange) {
            let binding = QueueBinding { exchange, routing_key: key.unwrap_or_default() };
            self.host.bindings.push((rule.broker.unwrap_or(Broker::RabbitMq), queue, binding));
        }
    }

    /// The object that a call returns, as the declaration of a queue returns its name.
    fn result_of(&mut self, rule: &Rule, matched: Matched<'_>) -> Value {
        self.hand_over(&matched.call.arguments);
        let result = self.new_object([]);
        for (name, selector) in &rule.fields {
            let value = self.select(selector, matched).unwrap_or_default();
            let nested = name
                .rsplit('.')
                .fold(value, |inner, name| self.new_object([(name.to_owned(), inner)]));
            for (name, value) in self.entries(&nested).unwrap_or_default() {
                self.set_member(&result, &name, value);
            }
        }
        result
    }

    fn apply_rpc(&mut self, rule: &Rule, matched: Matched<'_>) -> Option<Value> {
        let (service, implementation) =
            (self.select(&rule.service, matched)?, self.select(&rule.handler, matched)?);
        let hint =
            self.symbol(&matched.call.callee).map(|symbol| symbol.name.clone()).unwrap_or_default();
        let (name, hint) = match self.symbol(&service) {
            // A service's descriptor is a member of the package, as in `shop.Stock.service`.
            Some(symbol) => {
                let path = symbol.name.trim_end_matches(".service");
                (path.rsplit('.').next().unwrap_or_default().to_owned(), path.to_owned())
            }
            None => (self.known_text(&service).unwrap_or_default(), hint),
        };
        // A function of the project may have such a name by chance.
        let file = &self.sources.file(matched.call.site.file).name;
        if matches!(matched.call.callee, Value::Function(_))
            && self.host.shared.protos().find(&name, file, &hint).is_err()
        {
            return None;
        }
        self.serve_rpc(&name, &hint, &implementation, matched.call.site);
        Some(Value::Unknown)
    }

    /// Declares the methods of a gRPC service that `implementation` has, or all of them if it is
    /// not known. `hint` is the package or import path from which the code takes the name.
    pub(crate) fn serve_rpc(&mut self, name: &str, hint: &str, implementation: &Value, site: Site) {
        if is_builtin(name) {
            return;
        }
        let service =
            match self.host.shared.protos().find(name, &self.sources.file(site.file).name, hint) {
                Ok(service) => service,
                Err(error) => {
                    let mut item = self.item(site, Slug::UnreadRpc, error.to_string());
                    item.path = Some(name.to_owned()).filter(|name| !name.is_empty());
                    return self.host.doubts.push(Doubt { site, path: None, item });
                }
            };
        let implementation = self.force(implementation);
        let handlers: Vec<_> = (service.methods.iter())
            .map(|method| {
                let mut objects = implementation.alternatives().iter();
                objects.find_map(|object| {
                    spellings(&method.name).iter().find_map(|name| self.find_member(object, name))
                })
            })
            .collect();
        let is_known = handlers.iter().any(Option::is_some);
        for (method, handler) in service.methods.iter().zip(handlers) {
            if handler.is_some() || !is_known {
                self.declare(service.address(method), &handler.unwrap_or_default(), site);
            }
        }
    }
}

/// The names that generators give to the method of a `.proto` file.
fn spellings(name: &str) -> [String; 3] {
    let with_first = |word: &str, change: fn(&str) -> String| {
        word.split_at_checked(1).map_or_else(String::new, |(first, rest)| change(first) + rest)
    };
    let pascal: String = name.split('_').map(|word| with_first(word, str::to_uppercase)).collect();
    [name.to_owned(), with_first(&pascal, str::to_lowercase), pascal]
}
