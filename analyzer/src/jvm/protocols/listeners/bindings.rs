//! The routes from RabbitMQ's exchanges to its queues that an application declares apart from its
//! listeners: as `Binding` beans, by `queueBind`, or in XML.

use model::QueueBinding;

use crate::jvm::{
    build::Config,
    protocols::{
        clients::ClientCall,
        xml::{self, BeanFile},
    },
};

/// Each binding after the name of its queue.
pub(super) struct Bindings(Vec<(String, QueueBinding)>);

impl Bindings {
    pub(super) fn new(calls: &[ClientCall], files: &[&BeanFile], config: &Config) -> Self {
        // `bind(queue).to(exchange).with(key)` gives a call without the key too.
        let is_narrowed = |call: &ClientCall| {
            calls.iter().any(|other| {
                other.parts.len() > call.parts.len() && other.parts.starts_with(&call.parts)
            })
        };
        let mut bindings = Vec::new();
        for call in calls.iter().filter(|call| !is_narrowed(call)) {
            if let [Ok(queue), Ok(exchange), key @ ..] = &call.parts[..] {
                // A key that is unknown may be any.
                let routing_key = key.first().cloned().and_then(Result::ok).unwrap_or_default();
                bindings.push((
                    queue.clone(),
                    QueueBinding { exchange: exchange.clone(), routing_key },
                ));
            }
        }
        for file in files {
            let elements = file.elements();
            let bound = elements.iter().filter(|element| element.name == "rabbit:binding");
            bindings.extend(bound.filter_map(|element| {
                let exchange = &elements[elements[element.parent?].parent?];
                let id = element.get("queue")?;
                let queue = xml::bean(files, id).and_then(|queue| queue.get("name")).unwrap_or(id);
                let key = element.get("pattern").or(element.get("key")).unwrap_or_default();
                let [queue, exchange, key] =
                    [queue, exchange.get("name")?, key].map(|text| config.fill(text).ok());
                Some((
                    queue?,
                    QueueBinding { exchange: exchange?, routing_key: key.unwrap_or_default() },
                ))
            }));
        }
        Self(bindings)
    }

    pub(super) fn of(&self, queue: &str) -> impl Iterator<Item = QueueBinding> {
        self.0.iter().filter(move |(own, _)| own == queue).map(|(_, binding)| binding.clone())
    }
}
