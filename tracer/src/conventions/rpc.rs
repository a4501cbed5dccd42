//! Remote procedure calls. The attributes say most, and old tracers have only the span's name.

use model::{GrpcStatus, RpcCall, RpcSystem, Span, SpanKind};

use super::{attributes::Attributes, keys::Field};

/// The end of the name of the local span in which SkyWalking records how a server ended a call.
const SKYWALKING_CLOSE: &str = "/server/Response/onClose";

impl Attributes<'_> {
    pub(super) fn rpc_call<'s>(&'s self, span: &Span<'s>) -> Option<RpcCall<'s>> {
        let (system, (interface, method)) = match span.kind {
            SpanKind::Internal => {
                self.get(Field::RpcStatus)?;
                skywalking_call(span.name.strip_suffix(SKYWALKING_CLOSE)?)?
            }
            SpanKind::Consumer | SpanKind::Producer => return None,
            _ if self.is_skywalking_rpc() => skywalking_call(span.name)?,
            _ => (self.rpc_system()?, self.rpc_name(span.name)?),
        };
        let status = self.get(Field::RpcStatus).filter(|_| system == RpcSystem::Grpc.as_str());
        // Old versions of Node's tracer write OpenTelemetry's own OK there, which is gRPC's CANCELLED.
        let status =
            status.filter(|&code| code != "1" || self.fields.rank(Field::RpcStatus) == Some(0));
        Some(RpcCall { system, interface, method, status: status.and_then(GrpcStatus::parse) })
    }

    /// A segment gives the layer. A row of the relations has only the number of the plugin.
    fn is_skywalking_rpc(&self) -> bool {
        self.get(Field::SkyWalkingLayer).is_some()
            || matches!(self.get(Field::SkyWalkingComponent), Some("3" | "23"))
    }

    /// Gives nothing for the SDK of a cloud, whose calls are HTTP requests to a third party.
    fn rpc_system(&self) -> Option<&str> {
        match self.get(Field::RpcSystem) {
            Some("aws-api") => None,
            Some("grpc" | "connect_rpc" | "connectrpc") | None => Some(RpcSystem::Grpc.as_str()),
            Some("dubbo" | "apache_dubbo") => Some(RpcSystem::Dubbo.as_str()),
            other => other,
        }
    }

    /// The interface and the method, if the span is of an RPC.
    fn rpc_name<'s>(&'s self, span_name: &'s str) -> Option<(&'s str, &'s str)> {
        let method = self.get(Field::RpcMethod);
        let whole = method.and_then(split_name);
        if let Some(name) = whole.or(self.get(Field::RpcService).zip(method)) {
            return Some(name);
        }
        let names_grpc = |component: &str| component.eq_ignore_ascii_case("grpc");
        let is_declared = self.get(Field::RpcSystem).or(self.get(Field::RpcStatus)).is_some()
            || self.get(Field::Component).is_some_and(names_grpc);
        let url = self.get(Field::Path).or(self.get(Field::Url));
        if !is_declared && url.or(self.get(Field::Method)).or(self.get(Field::Route)).is_some() {
            return None;
        }
        // A proxy records gRPC as the HTTP/2 request that carries it.
        let in_url = url.and_then(|url| {
            let (before, method) = url.rsplit_once('/')?;
            Some((before.rsplit('/').next()?, method))
        });
        let name = in_url.or_else(|| name_of_span(span_name));
        name.filter(|&(interface, method)| {
            is_declared || is_qualified_type(interface) && method.chars().all(is_word_character)
        })
    }
}

/// Splits `pkg.Service/Method`, with a leading slash or without.
fn split_name(name: &str) -> Option<(&str, &str)> {
    let (interface, method) = name.trim_start_matches('/').split_once('/')?;
    (!method.is_empty() && !method.contains('/')).then_some((interface, method))
}

/// Node writes `grpc.pkg.Service/Method`, and OpenCensus `Recv.pkg.Service.Method`.
fn name_of_span(name: &str) -> Option<(&str, &str)> {
    if let Some(dotted) = name.strip_prefix("Recv.").or(name.strip_prefix("Sent.")) {
        return split_name(dotted).or_else(|| dotted.rsplit_once('.'));
    }
    // gRPC's own services are in packages that begin with `grpc.` too.
    let is_builtin = ["grpc.health.", "grpc.reflection.", "grpc.channelz."]
        .iter()
        .any(|package| name.starts_with(package));
    split_name(name.strip_prefix("grpc.").filter(|_| !is_builtin).unwrap_or(name))
}

/// SkyWalking writes gRPC as `pkg.Service.method`, and Dubbo as `group/pkg.Interface.method(int)`.
fn skywalking_call(name: &str) -> Option<(&'static str, (&str, &str))> {
    let (system, dotted) = match name.split_once('(') {
        Some((before, _)) => (RpcSystem::Dubbo, before.rsplit('/').next()?),
        None => (RpcSystem::Grpc, name),
    };
    let is_dotted = dotted.split('.').all(|label| label.chars().all(is_word_character));
    Some((system.as_str(), dotted.rsplit_once('.').filter(|_| is_dotted)?))
}

/// Whether a name has a package and then a capital, as `shop.v1.Stock` has and a host has not.
fn is_qualified_type(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| own.starts_with(char::is_uppercase))
        && name.chars().all(|character| character == '.' || is_word_character(character))
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}
