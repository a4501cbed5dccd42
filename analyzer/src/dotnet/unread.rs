//! Lists the ways into a C# program that have no reader.

use std::sync::LazyLock;

use model::Slug;
use regex::bytes::{Regex, RegexSet};

use super::runtime::Program;
use crate::{code::Site, models::Reader, pattern::ascii_regex};

const LISTENER: Slug = Slug::UnreadListener;
const ROUTES: Slug = Slug::UnsupportedRoutes;

/// The code of each kind of item, what it is, and the pattern that finds it in a line.
const SIGNS: [(Slug, &str, &str); 13] = [
    (
        LISTENER,
        "a consumer of MassTransit",
        r"(?:^|[:,])\s*I(?:Job)?Consumer<[\w.<>]+>\s*(?:[,{]|$|where)",
    ),
    (
        LISTENER,
        "a message handler",
        r"[:,]\s*(?:IHandleMessages|IAmStartedByMessages|IConsumeAsync)<",
    ),
    (LISTENER, "a subscriber of EasyNetQ", r"\.(?:PubSub\.Subscribe|Rpc\.Respond)(?:Async)?<"),
    (LISTENER, "a subscriber of CAP", r"\[CapSubscribe\("),
    (
        LISTENER,
        "a poller of SQS",
        r"\.ReceiveMessageAsync\(\s*(?:new ReceiveMessageRequest|\w*[rR]equest)",
    ),
    (ROUTES, "an Azure function", r"\[(?:Http|ServiceBus|Queue|EventHub|Kafka|RabbitMQ)Trigger\b"),
    (
        ROUTES,
        "a set of controllers that ABP generates",
        r"ConventionalControllers\s*\.Create\(|\.CreateControllersForAppServices\(",
    ),
    (ROUTES, "a route of OData", r"\.(?:AddRouteComponents|MapODataRoute|MapODataServiceRoute)\("),
    (ROUTES, "a route that is chosen for each request", r"\.MapDynamic(?:Controller|Page)Route<"),
    (
        ROUTES,
        "a module of Nancy or a service of ServiceStack",
        r":\s*NancyModule\b|\.UseServiceStack\(",
    ),
    (
        ROUTES,
        "a route of Wolverine or of a source generator",
        r"\[(?:Wolverine|Map)(?:Get|Post|Put|Patch|Delete)\(",
    ),
    (Slug::UnreadRpc, "a SOAP service", r"\.(?:UseSoapEndpoint|AddServiceEndpoint)<"),
    (Slug::UnreadGraphql, "a GraphQL server", r"\.(?:MapGraphQL|UseGraphQL)(?:<[^>]*>)?\("),
];

static PATTERNS: LazyLock<(Regex, RegexSet)> = LazyLock::new(|| {
    let patterns = SIGNS.map(|(.., pattern)| format!("(?m-u:{pattern})"));
    let any = ascii_regex(&patterns.join("|"));
    (any, RegexSet::new(patterns).expect("the patterns are valid"))
});

pub(super) fn list(program: Program<'_>, reader: &mut Reader<'_>) {
    let (any, each) = &*PATTERNS;
    // A tool that only shares the libraries of a service has none of its listeners.
    let is_service = program.build().is_web() || program.build().sdk.contains("Worker");
    let project = reader.host.project;
    for &file in project
        .files
        .iter()
        .filter(|file| is_service || program.solution.home(**file) == program.project)
    {
        let text = reader.sources.text(file);
        if !any.is_match(text.as_bytes()) {
            continue;
        }
        for (source, line) in
            text.lines().zip(1..).filter(|(source, _)| !source.trim_start().starts_with(['/', '*']))
        {
            if let Some(sign) = each.matches(source.as_bytes()).iter().next() {
                let (code, what, _) = SIGNS[sign];
                let accept =
                    format!("file = {:?} under [[exclude]]", reader.sources.file(file).name);
                let reason = format!(
                    "{what} is not read; list its endpoints with --inventory, or write {accept}"
                );
                let item = reader.item(Site { file, line }, code, reason);
                reader.host.inventory.unresolved.push(item);
            }
        }
    }
}
