//! gRPC and messages.

use expect_test::expect;

use super::check;

#[test]
fn a_grpc_service_has_the_methods_that_it_overrides() {
    check(
        r"
//- stock/stock.proto
package depot;
service Stock { rpc Reserve(A) returns (A); rpc Count(A) returns (A); }
//- stock/Program.cs
START app.MapGrpcService<StockService>();
class StockService : Depot.Stock.StockBase { public override Task<A> Reserve(A request, ServerCallContext context) { } }
",
        &expect!["stock GRPC depot.Stock/Reserve Program.cs:1\n"],
    );
}

#[test]
fn topics_and_queues_come_from_options_and_the_environment() {
    check(
        r#"
//- mail/appsettings.json
{ "Bus": { "Topics": ["paid", "sent"] } }
//- mail/Program.cs
START builder.Services.Configure<BusOptions>(builder.Configuration.GetSection("Bus"));
class BusOptions { public string[] Topics { get; set; } }
//- mail/Worker.cs
using Confluent.Kafka;
class Worker(IOptions<BusOptions> options, IChannel channel) : BackgroundService {
    void Kafka() { new ConsumerBuilder<string, string>(new ConsumerConfig()).Build().Subscribe(options.Value.Topics); }
    void Rabbit() { channel.BasicConsumeAsync(queue: Environment.GetEnvironmentVariable("QUEUE") ?? "letters", true, null); }
}
class Bounced : IConsumer<Bounce> { }
"#,
        &expect![[r"
            mail RABBITMQ letters Worker.cs:4
            mail KAFKA paid Worker.cs:3
            mail KAFKA sent Worker.cs:3
            unresolved unread-listener Worker.cs:6
        "]],
    );
}

#[test]
fn the_events_of_a_projects_own_bus_are_its_listeners() {
    check(
        r#"
//- pay/pay.csproj
<Project Sdk="Microsoft.NET.Sdk.Web"><ItemGroup><PackageReference Include="RabbitMQ.Client" /></ItemGroup></Project>
//- pay/Program.cs
START app.Services.GetRequiredService<IEventBus>().Subscribe<OrderPlaced, Charge>();
record OrderPlaced;
class Charge { public Task Handle(OrderPlaced placed) { } }
//- pay/Bus.cs
class Bus(IModel channel) : IEventBus { void Start() { channel.BasicConsume("pay", false, null); } }
"#,
        &expect!["pay RABBITMQ OrderPlaced Program.cs:1\n"],
    );
}

#[test]
fn a_shared_listener_counts_for_the_programs_that_name_it() {
    let program = |name: &str, set_up: &str| {
        format!(
            "//- {name}/{name}.csproj\n<Project Sdk='Microsoft.NET.Sdk.Worker'><ItemGroup>\
             <ProjectReference Include='../Bus/Bus.csproj' /></ItemGroup></Project>\n\
             //- {name}/Program.cs\nvar builder = Host.CreateApplicationBuilder(); {set_up}\n"
        )
    };
    let library = r#"
//- Bus/Bus.csproj
<Project Sdk="Microsoft.NET.Sdk" />
//- Bus/Paid.cs
class Paid { Topic Topic => Topic.Paid; void Run() => new ConsumerBuilder<int, int>(null).Build().Subscribe($"on{Topic}"); }
enum Topic { Paid }
"#;
    let programs =
        [program("mail", "builder.Services.AddHostedService<Paid>();"), program("audit", "")];
    check(&(programs.concat() + library), &expect!["mail KAFKA onPaid Paid.cs:1\n"]);
}
