//! The JSON form of an inventory, as `spancov scan -o json` writes it. A coverage holds these too.

use super::declare::is_default;
#[allow(clippy::wildcard_imports, reason = "nearly every type is named here")]
use crate::*;

objects! {
    Inventory {
        required "schema" = schema: u32,
        optional "revision" = revision: Option<String>,
        defaulted "services" = services: Vec<Service>,
        required "endpoints" = endpoints: Vec<Endpoint>,
        defaulted "calls" = calls: Vec<Call>,
        optional "broken_calls" = broken_calls: Vec<OpenCall>,
        optional "unknown_calls" = unknown_calls: Vec<OpenCall>,
        optional "front_ends" = front_ends: Vec<FrontEnd>,
        optional "ui_calls" = ui_calls: Vec<Call>,
        defaulted "unresolved" = unresolved: Vec<Unresolved>,
        defaulted "warnings" = warnings: Vec<Warning>,
        defaulted "notices" = notices: Vec<Warning>,
    }
    Service {
        required "name" = name: String,
        optional "language" = language: Option<Language>,
        optional "http" = http: HttpRules,
        defaulted "base_path" = base_path: String,
        optional "folder" = folder: Option<String>,
        optional "gateway" = gateway: bool,
        optional "routes" = routes: Vec<GatewayRoute>,
        optional "port" = port: Option<u16>,
        optional "actuator_path" = actuator_path: Option<String>,
        optional "login_paths" = login_paths: Vec<String>,
        optional "method_parameter" = method_parameter: Option<String>,
        optional "api_versioning" = api_versioning: Option<ApiVersioning>,
        optional "sampling" = sampling: Option<String>,
    }
    ApiVersioning {
        optional "header" = header: Option<String>,
        optional "query_parameter" = query_parameter: Option<String>,
        optional "path_segment" = path_segment: Option<usize>,
        optional "default" = default: Option<String>,
    }
    HttpRules {
        optional "syntax" = syntax: PathSyntax,
        optional "precedence" = precedence: Precedence,
        optional "ignore_case" = ignore_case: bool,
        optional "get_refuses_head" = get_refuses_head: bool,
        optional "trailing_slash" = trailing_slash: TrailingSlash,
        optional "builtin_paths" = builtin_paths: Vec<PathTemplate>,
    }
    GatewayRoute {
        defaulted "host" = host: String,
        optional "to" = to: Option<String>,
        defaulted "paths" = paths: Vec<String>,
        optional "methods" = methods: Vec<Method>,
        optional "conditional" = conditional: bool,
        optional "rewrites" = rewrites: Vec<Rewrite>,
        optional "except" = except: Vec<String>,
    }
    Endpoint {
        required "service" = service: String,
        flattened address: Address,
        optional "file" = file: Option<String>,
        optional "line" = line: Option<u32>,
        optional "handler" = handler: Option<String>,
        optional "handlers" = handlers: Vec<Handler>,
        optional "labels" = labels: Vec<String>,
        optional "annotations" = annotations: Vec<String>,
        optional "routing" = routing: Routing,
        optional "shadowed_by" = shadowed_by: Option<String>,
        optional "from_ui" = from_ui: bool,
    }
    Signature {
        required "service" = service: String,
        flattened address: Address,
    }
    Handler {
        defaulted "class" = class: String,
        defaulted "method" = method: String,
        defaulted "file" = file: String,
        defaulted "line" = line: u32,
        defaulted "end_line" = end_line: u32,
        optional "parameters" = parameters: Vec<Parameter>,
        optional "returns" = returns: Option<String>,
        optional "conditions" = conditions: Vec<String>,
        optional "trailing_slash" = trailing_slash: bool,
        optional "statuses" = statuses: Vec<u16>,
        optional "redirects" = redirects: bool,
        optional "forwards_to" = forwards_to: Option<String>,
        optional "handles_errors" = handles_errors: bool,
        optional "subscription" = subscription: Option<Subscription>,
    }
    Parameter {
        required "name" = name: String,
        required "in" = location: ParameterLocation,
        required "type" = type_name: String,
        defaulted "required" = required: bool,
        optional "values" = values: Vec<String>,
    }
    Subscription {
        optional "group" = group: Option<String>,
        optional "is_pattern" = is_pattern: bool,
        optional "bindings" = bindings: Vec<QueueBinding>,
    }
    QueueBinding {
        defaulted "exchange" = exchange: String,
        defaulted "routing_key" = routing_key: String,
    }
    Call {
        required "from" = from: String,
        required "to" = to: String,
        flattened address: Address,
        optional "via" = via: Option<String>,
        flattened site: CallSite,
    }
    OpenCall {
        required "from" = from: String,
        flattened site: CallSite,
        optional "to" = to: Option<String>,
        required "code" = code: String,
        required "reason" = reason: String,
        optional "from_ui" = from_ui: bool,
    }
    CallSite {
        defaulted "file" = file: String,
        defaulted "line" = line: u32,
        optional "sends" = sends: Option<Method>,
        optional "url" = url: String,
        unstored private_url: Option<String>,
        optional "reached_from" = reached_from: Vec<Signature>,
    }
    FrontEnd {
        defaulted "name" = name: String,
        defaulted "folder" = folder: String,
        optional "proxies" = proxies: Vec<GatewayRoute>,
        defaulted "requests" = requests: Vec<UiRequest>,
    }
    UiRequest {
        flattened site: CallSite,
        optional "is_link" = is_link: bool,
    }
    Unresolved {
        required "file" = file: String,
        required "line" = line: u32,
        defaulted "code" = code: String,
        required "reason" = reason: String,
        optional "service" = service: Option<String>,
        optional "path" = path: Option<String>,
    }
    Warning {
        required "code" = code: String,
        optional "bias" = bias: Option<Bias>,
        required "message" = message: String,
        defaulted "help" = help: String,
    }
}

words! {
    Precedence {
        "literal-first" = LiteralFirst,
        "declared" = Declared,
        #[serde(other)] "fewest-variables" = FewestVariables,
    }
    TrailingSlash {
        "ignored" = Ignored,
        "redirected" = Redirected,
        "refused" = Refused,
        #[serde(other)] "unknown" = Unknown,
    }
    PathSyntax {
        "colon" = Colon,
        "angle" = Angle,
        "regex" = Regex,
        "braces" = Braces,
        "starlette" = Starlette,
        "asp-net" = AspNet,
        #[serde(other)] "spring" = Spring,
    }
    ParameterLocation {
        "path" = Path,
        "query" = Query,
        "header" = Header,
        "body" = Body,
        #[serde(other)] "other" = Other,
    }
    Bias { "high" = High, "low" = Low, #[serde(other)] "either" = Either }
}

mirror! {
    Routing,
    #[serde(tag = "kind", rename_all = "kebab-case")]
    enum Stored {
        Functional {
            order: u32,
            #[serde(default, skip_serializing_if = "is_default")]
            after_controllers: bool,
        },
        Ordered { order: u32 },
        Conventional { other_paths: Vec<PathTemplate> },
        JaxRs { resource: PathTemplate },
        DataRest { base: PathTemplate },
        #[serde(other)]
        Annotated,
    }
}

mirror! {
    Rewrite,
    #[serde(tag = "kind", rename_all = "kebab-case")]
    enum Stored {
        Strip { segments: usize },
        Prefix { path: String },
        Set { path: String },
        Replace { regex: String, with: String },
        #[serde(other)]
        Unknown,
    }
}
