//! gRPC services, and the event buses that many .NET systems write for themselves.

use model::{Address, Broker, Slug};

use super::runtime::{Program, simple_name};
use crate::{
    eval::{Invocation, Value},
    models::Reader,
};

/// The broker behind an event bus, by the start of its client's package.
const CLIENTS: [(&str, Broker); 4] = [
    ("rabbitmq.client", Broker::RabbitMq),
    ("aspire.rabbitmq", Broker::RabbitMq),
    ("confluent.kafka", Broker::Kafka),
    ("azure.messaging.servicebus", Broker::ServiceBus),
];

pub(super) fn call(
    program: Program<'_>,
    reader: &mut Reader<'_>,
    call: &Invocation<'_>,
) -> Option<Value> {
    match (call.name, &call.arguments.types[..]) {
        ("MapGrpcService", [class]) => serve_grpc(program, reader, class, call),
        ("AddSubscription" | "Subscribe" | "SubscribeAsync", [event, handler]) => {
            subscribe(program, reader, event, handler, call)?;
        }
        // The bus has one queue for all of its events, and those are the endpoints.
        ("BasicConsume" | "BasicConsumeAsync" | "CreateProcessor", _)
            if reader.sources.mentions(call.site.file, "IEventBus") => {}
        _ => return None,
    }
    call.receiver.clone()
}

/// The class of a service derives from one that is generated as `Name.NameBase`.
fn serve_grpc(program: Program<'_>, reader: &mut Reader<'_>, class: &Value, call: &Invocation<'_>) {
    let solution = program.solution;
    let bases =
        program.type_id(reader, class).map(|id| solution.library_bases(id)).unwrap_or_default();
    let generated = bases
        .iter()
        .find_map(|(heir, base)| Some((heir, base, base.simple_name().strip_suffix("Base")?)));
    if let Some((heir, base, name)) = generated {
        let usings = solution.outline(heir.file).usings.iter().map(|using| using.path.as_str());
        let mut versioned = usings.filter(|path| path.split('.').any(is_version));
        let hint = base.name.rsplitn(3, '.').nth(2).or_else(|| versioned.next());
        reader.serve_rpc(name, hint.unwrap_or_default(), class, call.site);
    } else if !simple_name(reader, class)
        .is_some_and(|name| name.contains("Health") || name.contains("Reflection"))
    {
        let reason = "this gRPC service derives from no generated class, so its methods are unknown; list them in an inventory file";
        let item = reader.item(call.site, Slug::UnreadRpc, reason);
        reader.host.inventory.unresolved.push(item);
    }
}

fn is_version(word: &str) -> bool {
    word.strip_prefix('V')
        .is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()))
}

/// `Subscribe<TEvent, THandler>()`, where the name of the event's class is the routing key.
fn subscribe(
    program: Program<'_>,
    reader: &mut Reader<'_>,
    event: &Value,
    handler: &Value,
    call: &Invocation<'_>,
) -> Option<()> {
    let projects = &program.solution.projects;
    let is_used = |package: &str| {
        projects[program.project].visible.iter().any(|id| projects[*id].uses(package))
    };
    let (_, broker) = CLIENTS.into_iter().find(|(package, _)| is_used(package))?;
    // A type parameter that is not bound has no class for a handler either.
    reader.class(handler)?;
    let name = simple_name(reader, event)?;
    let method = ["Handle", "HandleAsync"].iter().find_map(|method| {
        let class = reader.force(handler);
        reader.find_member(&class, method)
    });
    reader.declare(Address::message(broker, name), &method.unwrap_or_default(), call.site);
    Some(())
}
