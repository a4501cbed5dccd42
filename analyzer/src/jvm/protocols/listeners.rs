//! Message listeners. Each reader gives [`Listener`]s, and this file makes endpoints of them.

mod annotated;
mod bindings;
mod channels;
mod containers;
mod listener;
mod stream;

use model::{Address, Broker, CallSite, Kind, OpenCall, Signature, Subscription};

pub(super) use self::{
    annotated::classes as annotated_classes, stream::classes as function_classes,
};
use self::{bindings::Bindings, listener::Listener};
use super::{
    clients::{ANONYMOUS, Action, ClientCall, PATTERN, Transport},
    service::Service,
    xml::BeanFile,
};
use crate::jvm::{build::Config, index::TypeId};

pub(super) fn read(
    service: &mut Service<'_>,
    annotated: &[TypeId],
    functions: &[TypeId],
    files: &[&BeanFile],
) {
    let (subscriptions, bound): (Vec<_>, Vec<_>) = service
        .values
        .declarations()
        .into_iter()
        .partition(|call| call.action == Action::Subscribe);
    let mut listeners = annotated::read(service, annotated);
    listeners.extend(stream::read(service, functions));
    listeners.extend(containers::in_code(service, subscriptions));
    listeners.extend(containers::in_xml(service, files));
    let bindings = Bindings::new(&bound, files, service.config);
    for listener in listeners {
        add(service, listener, &bindings);
    }
}

fn add(service: &mut Service<'_>, mut listener: Listener<'_>, bindings: &Bindings) {
    let (broker, written) = match (&listener.broker, &listener.destination) {
        (Ok(broker), Ok(written)) => (*broker, written.clone()),
        (Err(cause), _) | (_, Err(cause)) => return report(service, &listener, cause),
    };
    if broker == Broker::RabbitMq {
        listener.bindings.extend(bindings.of(&written));
        listener.bindings.sort();
        listener.bindings.dedup();
    }
    let pattern = written.strip_prefix(PATTERN);
    let destinations = match (pattern, listener.bindings.first()) {
        (Some(pattern), _) => vec![pattern.to_owned()],
        // The broker makes up the name of an anonymous queue, so its binding names the endpoint.
        (None, Some(first)) if written.starts_with(ANONYMOUS) => {
            vec![
                format!("{}:{}", first.exchange, first.routing_key)
                    .trim_end_matches(':')
                    .to_owned(),
            ]
        }
        (None, None) if written.starts_with(ANONYMOUS) => Vec::new(),
        (None, _) => plain_names(broker, &written),
    };
    if destinations.is_empty() {
        report(service, &listener, "the sources give it no name");
    }
    for destination in destinations {
        let address = Address::message(broker, destination);
        let reached_from =
            vec![Signature { service: service.name.to_owned(), address: address.clone() }];
        for url in listener.replies.iter().cloned() {
            let (file, line) = listener.location.clone();
            let site = CallSite {
                file,
                line,
                url,
                reached_from: reached_from.clone(),
                ..CallSite::default()
            };
            service.add_call(OpenCall::new(service.name, site));
        }
        service.add(address, listener.location.clone(), listener.code, |handler| {
            handler.subscription = Some(Subscription {
                group: listener.group.clone(),
                is_pattern: pattern.is_some(),
                bindings: listener.bindings.clone(),
            });
        });
    }
}

fn report(service: &mut Service<'_>, listener: &Listener<'_>, cause: &str) {
    let broker = listener.broker.as_ref().map_or("BROKER", |broker| broker.as_str());
    let reason = format!(
        "the destination of this listener is unknown: {cause}; give --inventory a file with the line `{} {broker} NAME`",
        service.name
    );
    service.report(Kind::Message, listener.location.clone(), None, reason);
}

/// The names by which spans know what the code writes: a list of topics, the URL or the ARN of a
/// queue, a topic with a tag, or a destination with options.
fn plain_names(broker: Broker, written: &str) -> Vec<String> {
    let names: Vec<_> = match broker {
        Broker::Kafka | Broker::RabbitMq => written.split(',').collect(),
        Broker::Sqs => written.rsplit(['/', ':']).take(1).collect(),
        Broker::RocketMq => written.split(':').take(1).collect(),
        Broker::Jms => {
            let name = written.trim_start_matches("queue://").trim_start_matches("topic://");
            name.split('?').take(1).collect()
        }
        _ => vec![written],
    };
    names.into_iter().map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// The URL of what a call sends, unless it stays inside the application. `artifacts` are the names
/// of the application's dependencies.
pub(crate) fn destination_url(
    call: &ClientCall,
    config: &Config,
    artifacts: &[&str],
) -> Option<String> {
    let parts: Vec<_> = call.parts.iter().map(|(Ok(text) | Err(text))| text.as_str()).collect();
    let first = *parts.first()?;
    match call.transport {
        Transport::Rpc(system) => Some(CallSite::rpc_url(system, first)),
        Transport::Broker(Broker::RabbitMq) => {
            Some(CallSite::message_url(Broker::RabbitMq, &parts.join("/")))
        }
        Transport::Broker(broker) => {
            let name = plain_names(broker, first)
                .into_iter()
                .next()
                .filter(|name| call.parts[0].is_ok() || !name.contains(['{', '}']));
            Some(CallSite::message_url(broker, name.as_deref().unwrap_or("{}")))
        }
        // A channel that nothing names may as well be one inside the application.
        Transport::Binding | Transport::Channel if call.parts[0].is_err() => None,
        Transport::Eventuate => None,
        Transport::Binding => stream::output_url(config, artifacts, first),
        Transport::Channel => channels::output_url(config, artifacts, first),
    }
}
