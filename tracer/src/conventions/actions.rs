//! What a client or producer span does to a database, a queue or a cluster.
//!
//! The text of a statement is never read: it can hold users' data.

use model::{Action, Span, SpanKind};

use super::{attributes::Attributes, keys::Field, kubernetes};

const SQL_VERBS: [&str; 10] = [
    "select", "insert", "update", "delete", "merge", "call", "create", "alter", "drop", "truncate",
];

impl Attributes<'_> {
    pub(super) fn action<'s>(&'s self, span: &Span<'s>) -> Option<Action<'s>> {
        match span.kind {
            SpanKind::Producer => self.message(span.name, "publish"),
            SpanKind::Client => self.query_of(span.name).or_else(|| {
                // A batch's `send` is a client span too, beside a producer span for each message.
                let verb =
                    self.get(Field::MessageVerb).filter(|_| self.get(Field::Method).is_none());
                match verb {
                    Some(verb @ ("receive" | "settle")) => self.message(span.name, verb),
                    _ => kubernetes::action(span.http()?, span.peer),
                }
            }),
            _ => None,
        }
    }

    fn query_of<'s>(&'s self, name: &'s str) -> Option<Action<'s>> {
        let system = database(self.get(Field::Database)?);
        let mut summary = self.get(Field::QuerySummary).unwrap_or_default().split_whitespace();
        let (summary_verb, summary_table) = (summary.next(), summary.next());
        let verb = self.get(Field::DatabaseVerb).or(summary_verb).filter(|verb| is_verb(verb));
        // After `CREATE` comes `TABLE`, and not yet its name.
        let summary_table = summary_table.filter(|word| !word.eq_ignore_ascii_case("table"));
        Some(Action {
            system,
            verb: verb.or_else(|| verb_in_name(system, name)).unwrap_or("(unnamed)"),
            resource: self.get(Field::Table).or(summary_table).unwrap_or_default(),
            ..Action::default()
        })
    }

    /// RabbitMQ's default exchange delivers to the queue that the routing key names.
    fn message_destination(&self) -> Option<&str> {
        let is_named = |name: &&str| !matches!(*name, "<default>" | "amq.default");
        let destination = self.get(Field::DestinationTemplate).or(self.get(Field::Destination));
        destination.filter(is_named).or(self.get(Field::RoutingKey))
    }

    fn message<'s>(&'s self, name: &'s str, verb: &'s str) -> Option<Action<'s>> {
        let destination = self.message_destination();
        // SkyWalking has the system only in the name: `Kafka/orders/Producer`.
        let in_name = || Some(name.strip_suffix("/Producer")?.split_once('/')?.0);
        let system =
            self.get(Field::Broker).or_else(in_name).or(destination.map(|_| "messaging"))?;
        let is_temporary = self.get(Field::Temporary) == Some("true");
        let resource = if is_temporary { "(temporary)" } else { destination.unwrap_or_default() };
        Some(Action { system, verb, resource, ..Action::default() })
    }
}

/// One name under the old conventions and the stable ones, so that an agent's upgrade opens no gap.
fn database(system: &str) -> &str {
    match system {
        "h2database" => "h2",
        "microsoft.sql_server" => "mssql",
        "oracle.db" => "oracle",
        "ibm.db2" => "db2",
        "aws.dynamodb" => "dynamodb",
        "aws.redshift" => "redshift",
        "azure.cosmosdb" => "cosmosdb",
        "gcp.spanner" => "spanner",
        _ => system,
    }
}

/// A name may also be a whole statement, or just the database's.
fn verb_in_name<'s>(system: &str, name: &'s str) -> Option<&'s str> {
    let first = name.split_whitespace().next()?;
    let is_one_of =
        |word: &str, all: &[&str]| all.iter().any(|known| known.eq_ignore_ascii_case(word));
    if is_one_of(first, &SQL_VERBS) || is_one_of(system, &["redis", "mongo", "memcached"]) {
        Some(first.rsplit('/').next()?).filter(|verb| is_verb(verb))
    } else {
        // SkyWalking's `Mysql/JDBC/PreparedStatement/executeQuery`.
        Some(name.rsplit_once('/')?.1).filter(|verb| first == name && is_verb(verb))
    }
}

fn is_verb(text: &str) -> bool {
    (1..=40).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, ' ' | '_' | '.'))
}

#[cfg(test)]
mod tests {
    use model::Operation;

    use super::*;
    use crate::ReadOptions;

    /// Each case is `KIND|NAME|KEY=VALUE|…`, and what it does.
    fn check(cases: &[(&str, &str)]) {
        for (case, expected) in cases {
            let options = ReadOptions::default();
            let mut attributes = Attributes::new(&options);
            let parts: Vec<_> = case.split('|').collect();
            let tags = parts[2..].iter().map(|tag| tag.split_once('=').unwrap());
            for (key, value) in tags.chain([("span.kind", parts[0])]) {
                attributes.add(key, || Some(value.into()));
            }
            let action = attributes.complete(Span { name: parts[1], ..Span::default() }).action;
            let shown = action.map(|action| Operation::new("", &action).to_string());
            assert_eq!(shown.unwrap_or_default().trim(), *expected, "{case}");
        }
    }

    #[test]
    fn old_and_new_database_conventions_agree() {
        check(&[
            ("client|x|db.system=h2|db.operation=SELECT|db.sql.table=cart", "h2 select cart"),
            (
                "client|x|db.system.name=h2database|db.operation.name=SELECT|db.collection.name=cart",
                "h2 select cart",
            ),
            ("client|x|db.system.name=h2database|db.query.summary=SELECT cart", "h2 select cart"),
            ("client|GET|db.system=redis", "redis get (unnamed)"),
            (
                "client|Mysql/JDBC/Statement/executeQuery|db.type=Mysql",
                "mysql executequery (unnamed)",
            ),
        ]);
    }

    #[test]
    fn no_part_of_a_statement_but_its_keyword_is_kept() {
        check(&[
            (
                "client|select 'secret' from a|db.type=sql|db.statement=select 'secret' from a",
                "sql select (unnamed)",
            ),
            ("client|with a as (select 1/secret|db.type=sql", "sql (unnamed) (unnamed)"),
            ("client|shop|db.system=mysql", "mysql (unnamed) (unnamed)"),
        ]);
    }

    #[test]
    fn a_message_counts_once_for_its_destination() {
        check(&[
            (
                "producer|x|messaging.system=kafka|messaging.destination.name=paid",
                "kafka publish paid",
            ),
            ("producer|x|messaging.system=kafka|messaging.destination=paid", "kafka publish paid"),
            ("producer|Kafka/paid/Producer|mq.topic=paid", "kafka publish paid"),
            (
                "producer|x|messaging.system=rabbitmq|messaging.destination.name=<default>|messaging.rabbitmq.destination.routing_key=mail",
                "rabbitmq publish mail",
            ),
            ("client|x|messaging.system=kafka|messaging.operation.type=send", ""),
            (
                "client|x|messaging.system=sqs|messaging.operation.type=receive|messaging.destination.name=q",
                "sqs receive q",
            ),
            ("producer|enqueue", ""),
        ]);
    }

    #[test]
    fn kubernetes_urls_give_the_verbs_of_rbac() {
        check(&[
            ("client|GET|url.full=https://h/api/v1/namespaces/a/pods/b", "kubernetes get pods"),
            (
                "client|GET|url.full=https://h/api/v1/namespaces/a/pods?watch=false",
                "kubernetes list pods",
            ),
            (
                "client|GET|url.full=https://h/api/v1/pods?limit=1&watch=true",
                "kubernetes watch pods",
            ),
            (
                "client|GET|url.full=https://h/api/v1/watch/namespaces/a/pods/b",
                "kubernetes watch pods",
            ),
            (
                "client|GET|url.full=https://h/api/v1/namespaces/a/pods/b/log",
                "kubernetes get pods/log",
            ),
            (
                "client|PUT|url.full=https://h/apis/apps/v1/namespaces/a/deployments/b/scale",
                "kubernetes update deployments.apps/scale",
            ),
            (
                "client|DELETE|url.full=https://h/apis/a.io/v1beta2/namespaces/a/things",
                "kubernetes deletecollection things.a.io",
            ),
            ("client|GET|url.full=https://h:6443/api/v1/namespaces/a", "kubernetes get namespaces"),
            (
                "client|PUT|url.full=https://kubernetes.default.svc/api/v1/namespaces/a/finalize",
                "kubernetes update namespaces/finalize",
            ),
            ("client|GET|url.full=https://h:6443/apis/apps/v1", ""),
        ]);
    }

    #[test]
    fn an_application_s_own_api_v1_is_no_cluster() {
        check(&[
            ("client|GET|url.full=http://orders/api/v1/orderservice/order", ""),
            ("client|GET|url.full=https://calendar/api/v1/events/7", ""),
            ("client|GET|url.full=https://h/apis/billing/v1/invoices", ""),
        ]);
    }
}
