//! Listeners without an annotation: those that subscribe through a client or a container, in code
//! or in Spring's XML.

use std::collections::BTreeMap;

use model::{Broker, Kind};

use super::listener::{Listener, broker_in, only_broker};
use crate::jvm::{
    Place,
    index::{Index, TypeId},
    protocols::{
        clients::{ClientCall, Transport},
        service::{Implementation, Service},
        xml::{self, BeanFile, Element},
    },
    syntax::Function,
};

/// The methods by which code takes what it has subscribed to, or is handed it.
const TAKING: [&str; 4] =
    ["poll", "receiveMessage", "setMessageListener", "registerMessageListener"];

pub(super) fn in_code<'s>(
    service: &mut Service<'s>,
    subscriptions: Vec<ClientCall>,
) -> Vec<Listener<'s>> {
    let index = service.index;
    let mut listeners = Vec::new();
    // A call that gets some of its names at run time is part of a project's own library for
    // messaging. Its other names are then the branches of that library, which need not all run.
    let mut unknown = BTreeMap::new();
    for call in &subscriptions {
        if let Some(Err(shown)) = call.parts.first() {
            unknown.entry((call.place.file, call.place.line)).or_insert_with(|| shown.clone());
        }
    }
    for ClientCall { place, transport, parts, .. } in subscriptions {
        let Some(name) = parts.into_iter().next() else { continue };
        let broker = match transport {
            Transport::Broker(broker) => Ok(broker),
            _ => only_broker(service.artifacts().filter(|artifact| artifact.contains("eventuate")))
                .ok_or_else(|| "the dependencies do not show the broker".to_owned()),
        };
        let name = unknown
            .get(&(place.file, place.line))
            .map_or(name, |shown| Err(shown.replace("{ ", "{")));
        let Some((class, function)) = enclosing(index, place) else { continue };
        let lines = function
            .map_or(place.line..=place.line + 1, |function| function.line..=function.end_line);
        service.explain(Kind::Message, place.file, lines);
        // A class often subscribes in one function, and polls in another.
        let takes = |function: &&Function| {
            function.body.as_ref().is_some_and(|body| TAKING.iter().any(|name| body.mentions(name)))
        };
        let handler = function
            .filter(takes)
            .or_else(|| index.get(class).functions.iter().find(takes))
            .or(function);
        if let Some(handler) = handler {
            service.explain(Kind::Message, place.file, handler.line..=handler.end_line);
        }
        let code = Implementation { class, function: handler.map(|function| (class, function)) };
        let name = name.map_err(|shown| format!("`{shown}` is known only at run time"));
        listeners.push(Listener {
            broker,
            ..Listener::new(Broker::Kafka, name, service.location(place), Some(code))
        });
    }
    listeners
}

/// The type and the function that hold a line. A constructor is no function.
fn enclosing<'i>(index: &'i Index<'_>, place: Place) -> Option<(TypeId, Option<&'i Function>)> {
    let in_function = index.types_in(place.file).find_map(|id| {
        let mut functions = index.get(id).functions.iter();
        Some((
            id,
            Some(
                functions
                    .find(|function| (function.line..=function.end_line).contains(&place.line))?,
            ),
        ))
    });
    let above = || index.types_in(place.file).filter(|id| index.get(*id).line <= place.line).last();
    in_function.or_else(|| Some((above()?, None)))
}

pub(super) fn in_xml<'s>(service: &Service<'s>, files: &[&BeanFile]) -> Vec<Listener<'s>> {
    let mut listeners = Vec::new();
    for file in files {
        for element in file.elements() {
            let broker = match element.name.as_str() {
                "rabbit:listener" => Broker::RabbitMq,
                "jms:listener" => Broker::Jms,
                _ if element.is_listener_container() => {
                    element.get("class").and_then(broker_in).unwrap_or(Broker::Jms)
                }
                _ => continue,
            };
            let code = handler(service, files, file, element);
            let mut names: Vec<_> = destinations(files, element)
                .into_iter()
                .map(|written| service.config.fill(written).map_err(|error| error.to_string()))
                .collect();
            if names.is_empty() {
                names.push(Err("it is not in the XML".to_owned()));
            }
            let location = (file.name.clone(), element.line);
            listeners.extend(
                names.into_iter().map(|name| Listener::new(broker, name, location.clone(), code)),
            );
        }
    }
    listeners
}

/// The names that an element gives, itself or through the beans that it refers to.
fn destinations<'f>(files: &[&'f BeanFile], element: &'f Element) -> Vec<&'f str> {
    let is_listener = element.name.ends_with(":listener");
    let named =
        ["queue-names", "queueNames", "destinationName"].iter().filter_map(|key| element.get(key));
    let referred = ["queues", "destination", "0"]
        .iter()
        .filter_map(|key| element.get(key))
        .flat_map(|ids| ids.split(','));
    let referred = referred.filter_map(|id| match xml::bean(files, id.trim()) {
        Some(bean) if bean.name.starts_with("rabbit:") => bean.get("name"),
        Some(bean) => bean.get("physicalName").or(bean.get("0")),
        None => is_listener.then(|| id.trim()),
    });
    named.chain(referred).collect()
}

fn handler<'s>(
    service: &Service<'s>,
    files: &[&BeanFile],
    file: &BeanFile,
    element: &Element,
) -> Option<Implementation<'s>> {
    let index = service.index;
    let bean = xml::bean(files, element.get("ref").or(element.get("messageListener"))?)?;
    let class = xml::type_named(index, file.module, bean.get("class")?)?;
    let name = element.get("method").unwrap_or("onMessage");
    Some(Implementation::named(index, class, name))
}
