//! How the ways in that have no reader show in Java and Kotlin.

use model::Slug;

use super::ROUTES;

pub(super) const LISTENER: Slug = Slug::UnreadListener;
pub(super) const RPC: Slug = Slug::UnreadRpc;
pub(super) const GRAPHQL: Slug = Slug::UnreadGraphql;
pub(super) const WEBSOCKET: Slug = Slug::UnreadWebsocket;
pub(super) const SERVLET: Slug = Slug::UnreadServlet;

/// One way in.
pub(super) struct Sign {
    pub(super) code: Slug,
    /// What it is, as the subject of a sentence.
    pub(super) what: &'static str,
    /// A file with this sign holds one of these words, which spaces part. They may have dots.
    pub(super) words: &'static str,
    /// The code that declares it. Each match is an item, and a group that matches is its path.
    pub(super) pattern: &'static str,
}

const fn sign(code: Slug, what: &'static str, words: &'static str, pattern: &'static str) -> Sign {
    Sign { code, what, words, pattern }
}

/// A route of the many routers that name their methods after HTTP's.
const VERB_ROUTE: &str = r#"\b(?:get|post|put|patch|delete|head|options|route|path|ws|sse|webSocket|GET|POST|PUT|PATCH|DELETE)\s*\(\s*"(/[^"]*)""#;

/// The signs of routers whose routes could not be told apart. Each counts only in a module where
/// [`SIGNS`] finds no route.
pub(super) const SERVERS: [Sign; 12] = [
    sign(ROUTES, "a server of Vert.x", "io.vertx", r"Router\.router\(|\.createHttpServer\("),
    sign(ROUTES, "a server of Ktor", "io.ktor", r"\brouting\s*\{|fun (?:Route|Routing)\."),
    sign(ROUTES, "a server of Javalin", "io.javalin", r"Javalin\.(?:create|start)"),
    sign(ROUTES, "a server of Spark", "spark.Spark spark.Service", r"import (?:static )?spark\.S"),
    sign(ROUTES, "a server of Helidon", "io.helidon", r"WebServer\.(?:builder|create)\("),
    sign(ROUTES, "a server of Ratpack", "RatpackServer", r"RatpackServer\.(?:start|of)\b"),
    sign(ROUTES, "a server of Armeria", "armeria.server", r"\bServer\.builder\("),
    sign(ROUTES, "a server of Undertow", "io.undertow", r"Undertow\.builder\("),
    sign(ROUTES, "a server of Netty", "io.netty", r"\bHttp(?:ServerCodec|RequestDecoder)\("),
    sign(ROUTES, "a server of Reactor Netty", "reactor.netty", r"\bHttpServer\s*\.create\("),
    sign(ROUTES, "a server of NanoHTTPD", "NanoHTTPD", r"(?:extends|:) NanoHTTPD\b"),
    sign(
        ROUTES,
        "a server of Jetty",
        "jetty.server",
        r"(?:extends|:) (?:AbstractHandler|Handler\.Abstract)\b",
    ),
];

#[rustfmt::skip]
pub(super) const SIGNS: &[Sign] = &[
    sign(LISTENER, "a Kafka listener", "KafkaListener", r"@(?:[\w.]+\.)?KafkaListener\b"),
    sign(LISTENER, "a Kafka consumer", "KafkaConsumer clients.consumer", r"(?m)(?:[cC]onsumer\w*\.|^|\{ )(?:subscribe|assign)\("),
    sign(LISTENER, "a Kafka consumer", "reactor.kafka ReactiveKafkaConsumerTemplate", r"\.subscription\("),
    sign(LISTENER, "a Kafka stream", "StreamsBuilder", r"[bB]uilder\s*\.(?:<[^(]*>)?(?:stream|table|globalTable)[(<]"),
    sign(LISTENER, "a RabbitMQ listener", "RabbitListener basicConsume", r"@(?:[\w.]+\.)?RabbitListener\b|\.basicConsume\("),
    sign(LISTENER, "a JMS listener", "JmsListener MessageDriven", r"@(?:[\w.]+\.)?(?:JmsListener|MessageDriven)\b"),
    sign(
        LISTENER,
        "a message listener",
        "SqsListener PulsarListener ReactivePulsarListener RocketMQMessageListener StreamListener \
         ServiceBusListener EventHubsListener NatsListener RedisListener",
        r"@(?:[\w.]+\.)?(?:Sqs|(?:Reactive)?Pulsar|RocketMQMessage|Stream|ServiceBus|EventHubs|Nats|Redis)Listener\b",
    ),
    sign(LISTENER, "a message listener", "reactive.messaging", r"@Incoming\b"),
    sign(
        LISTENER,
        "a message listener",
        "jakarta.jms javax.jms springframework.amqp springframework.kafka apache.rocketmq apache.pulsar \
         redis.listener",
        r"\.(?:set|setup|add|register)MessageListener\(|\.messageListener\(",
    ),
    sign(
        LISTENER,
        "a message listener",
        "springframework.integration",
        r"\b\w+(?:MessageDrivenChannelAdapter|InboundChannelAdapter|InboundGateway)\(|\.(?:messageDrivenChannelAdapter|inboundAdapter|inboundGateway|inboundChannelAdapter)\(",
    ),
    sign(LISTENER, "a message listener", "io.eventuate", r"\.on(?:Event|Message)\("),
    sign(LISTENER, "the listener for a saga's replies", "io.eventuate", r"(?:implements|:) SimpleSaga<"),
    sign(LISTENER, "a message listener", "paho.client paho.mqttv5 io.nats cloud.pubsub gcp.pubsub openservices.ons", r"(?:[cC]lient|[cC]onsumer|[tT]emplate|[dD]ispatcher)\.subscribe\w*\(|Subscriber\.newBuilder\("),
    sign(LISTENER, "a poller of SQS", "services.sqs", r"\.receiveMessage\("),
    sign(LISTENER, "a route of Camel", "apache.camel", r#"\bfrom\(\s*"(?:kafka|jms|activemq|amqp|(?:spring-)?rabbitmq|aws2?-sqs|pulsar|paho|nats)"#),

    sign(RPC, "a gRPC service", "io.grpc GrpcService GRpcService StreamObserver", r"(?:extends|:|new)\s+[\w.]*ImplBase\b"),
    sign(RPC, "a gRPC service", "quarkus.grpc", r"@GrpcService\b"),
    sign(RPC, "a Dubbo service", "DubboService", r"@(?:[\w.]+\.)?DubboService\b"),
    sign(RPC, "a Dubbo service", "dubbo.config.annotation.Service", r"@(?:[\w.]+\.)?Service\b"),
    sign(RPC, "a Thrift service", "Iface AsyncIface", r"(?:implements|:) [\w.]+\.(?:Async)?Iface\s*[{,]"),
    sign(RPC, "a SOAP operation", "ws.server ws.soap", r"@(?:PayloadRoot|SoapAction)\b"),
    // A generated client has the same annotation, on an interface.
    sign(RPC, "a SOAP service", "WebService", r"@WebService\b(?:\([^)]*\))?(?:\s*@[\w.]+(?:\([^)]*\))?)*[\sa-z]*\bclass\b"),
    sign(RPC, "an RPC service", "SofaService AutoJsonRpcServiceImpl MotanService", r"@(?:SofaService|AutoJsonRpcServiceImpl|MotanService)\b"),
    sign(RPC, "an MCP tool", "McpTool", r"@McpTool\b"),

    sign(
        GRAPHQL,
        "a GraphQL field",
        "QueryMapping MutationMapping SubscriptionMapping DgsQuery DgsMutation DgsSubscription",
        r"@(?:[\w.]+\.)?(?:(?:Query|Mutation|Subscription)Mapping|Dgs(?:Query|Mutation|Subscription))\b",
    ),
    sign(GRAPHQL, "a GraphQL field", "SchemaMapping DgsData", r"@(?:SchemaMapping|DgsData)\([^)]*(?i:query|mutation|subscription)"),
    sign(GRAPHQL, "a GraphQL field", "graphql.schema RuntimeWiringConfigurer", r"\.dataFetcher\("),
    sign(GRAPHQL, "a GraphQL API", "GraphQLApi GraphQlRepository", r"@(?:GraphQLApi|GraphQlRepository)\b"),
    sign(
        GRAPHQL,
        "a GraphQL resolver",
        "GraphQLQueryResolver GraphQLMutationResolver GraphQLSubscriptionResolver",
        r"(?:implements|[:,]) GraphQL(?:Query|Mutation|Subscription)Resolver\b",
    ),
    sign(GRAPHQL, "a GraphQL resolver", "expediagroup.graphql", r"[:,] (?:Query|Mutation|Subscription) \{"),

    sign(WEBSOCKET, "a WebSocket endpoint", "ServerEndpoint ServerWebSocket websockets.next", r#"@(?:[\w.]+\.)?(?:ServerEndpoint|ServerWebSocket|WebSocket)\(\s*(?:(?:value|path)\s*=\s*)?(?:"([^"]*)")?"#),
    sign(WEBSOCKET, "a WebSocket endpoint", "WebSocketHandlerRegistry", r#"\.addHandler\((?:[^;"]*,\s*"([^"]*)")?"#),
    sign(WEBSOCKET, "a WebSocket endpoint", "reactive.socket", r"\bSimpleUrlHandlerMapping\("),
    sign(WEBSOCKET, "a STOMP endpoint", "StompEndpointRegistry", r#"\.addEndpoint\(\s*(?:"([^"]*)")?"#),
    sign(WEBSOCKET, "a STOMP or RSocket handler", "MessageMapping SubscribeMapping ConnectMapping", r"@(?:[\w.]+\.)?(?:Message|Subscribe|Connect)Mapping\b"),
    sign(WEBSOCKET, "a Socket.IO handler", "corundumstudio.socketio", r"@OnEvent\b|\.addEventListener\("),

    sign(ROUTES, "a mapping that code changes", "RequestMappingHandlerMapping registerMapping", r"(?:extends|:) RequestMappingHandlerMapping(?:\(| ?\{| impl)|\.registerMapping\("),
    sign(ROUTES, "a handler without a mapping", "HttpRequestHandler mvc.AbstractController mvc.Controller", r"(?:implements|extends|:) (?:HttpRequestHandler|AbstractController|Controller)(?:\(\))? ?[{,]"),
    sign(ROUTES, "a resource that Panache generates", "quarkus", r"(?:extends|:) Panache\w*Resource<"),
    sign(ROUTES, "a reactive route of Quarkus", "quarkus.vertx.web", r"@Route\b"),
    sign(ROUTES, "a context of the JDK's HTTP server", "net.httpserver", r#"\.createContext\(\s*(?:"([^"]*)")?"#),
    sign(ROUTES, "a route of Javalin", "io.javalin", VERB_ROUTE),
    sign(ROUTES, "a route of Spark", "spark.Spark spark.Service", VERB_ROUTE),
    sign(ROUTES, "a route of Helidon", "helidon.webserver", VERB_ROUTE),
    sign(ROUTES, "a route of Jooby", "io.jooby org.jooby", VERB_ROUTE),
    sign(ROUTES, "a route of http4k", "http4k.routing", r#""(/[^"]*)"\s+(?:bind|meta)\b"#),
    sign(ROUTES, "a route of Akka HTTP", "javadsl.server", r"(?:extends|:) (?:AllDirectives|HttpApp)\b"),
    sign(ROUTES, "a route of Camel", "apache.camel", r#"\brest\(|\bfrom\(\s*"(?:rest|servlet|jetty|undertow|netty-http|platform-http)"#),
    sign(ROUTES, "a resource of Restlet", "org.restlet", r"(?:extends|:) ServerResource\b"),
    sign(ROUTES, "an action of Struts", "apache.struts apache.struts2 opensymphony.xwork2", r"(?:extends|:) (?:ActionSupport|Action|DispatchAction)\b"),
    sign(ROUTES, "a handler of AWS Lambda", "lambda.runtime", r"(?:implements|:) Request(?:Stream)?Handler\b"),
];

/// The beans that Spring Cloud Stream binds to topics, and Spring Cloud Function to paths. They
/// count only in an application with one of [`FUNCTION_ARTIFACTS`].
pub(super) const FUNCTION_BEAN: Sign = sign(
    LISTENER,
    "a function that Spring Cloud binds",
    "Bean",
    r"@Bean\b(?:\([^)]*\))?(?:\s*@[\w.]+(?:\([^)]*\))?)*[\sa-z]*(?:(?:java\.util\.function\.)?(?:Bi)?(?:Consumer|Function)<|\s\w+\([^)]*\)\s*(?::\s*\(|(?::|=)\s*(?:Bi)?(?:Consumer|Function)\b))",
);
pub(super) const FUNCTION_ARTIFACTS: [&str; 4] = [
    "spring-cloud-stream",
    "spring-cloud-starter-stream",
    "spring-cloud-function",
    "spring-cloud-starter-function",
];

/// A servlet that code registers, with the statement that does.
pub(super) const SERVLET_REGISTRATION: Sign = sign(
    SERVLET,
    "a servlet that code registers",
    "ServletRegistrationBean addServlet addServletWithMapping",
    r#"(?:\bServletRegistrationBean(?:<[\w.]*>)?|\.addServlet\w*)\((?:[^;"]*"(/[^"]*)")?"#,
);
/// The class of a servlet, wherever it is registered.
pub(super) const SERVLET_CLASS: Sign = sign(
    SERVLET,
    "a servlet",
    "HttpServlet GenericServlet",
    r"(?:extends|:)\s+(?:[\w.]+\.)?(?:Http|Generic)Servlet\b",
);
