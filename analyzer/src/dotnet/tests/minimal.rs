//! Minimal APIs, and the libraries that are built on them.

use expect_test::expect;

use super::check;

#[test]
fn prefixes_pass_through_extension_methods_and_settings() {
    check(
        r#"
//- shop/appsettings.json
{ "Api": { "Root": "/store", /* a comment */ }, }
//- shop/Program.cs
START
app.MapGroup(builder.Configuration["Api:Root"]).RequireAuthorization().MapBooks().MapGet(Books.All, "all");
app.MapMethods(Shop.Web.Paths.Ping, new[] { HttpMethods.Head }, () => "");
app.MapGet(Vendor.Path(), () => "");
app.Map("me", context => Write(context.User));
#if DEBUG
app.MapGet("/debug", () => "");
#endif
//- shop/Books.cs
static class Books {
    public static RouteGroupBuilder MapBooks(this IEndpointRouteBuilder routes) {
        var books = routes.MapGroup(nameof(Books).ToLower());
        books.MapPut("{id}", All);
        return books;
    }
    public static void MapGet(this RouteGroupBuilder group, Delegate handler, string path) => group.MapGet(path, handler);
    public static void MapSpare(this WebApplication app) => app.MapGet("/spare", All);
    public static string All() => "";
}
//- shop/Paths.cs
namespace Shop.Web { partial class Paths { public const string Ping = $"{Root}/ping"; } }
//- shop/Paths.Root.cs
namespace Shop.Web { partial class Paths { const string Root = "up"; } }
"#,
        &expect![[r"
            shop ANY /me Program.cs:5
            shop GET /store/books/all Books.cs:7
            shop PUT /store/books/{id} Books.cs:4
            shop HEAD /up/ping Program.cs:3
            unresolved unsupported-routes Program.cs:4
        "]],
    );
}

#[test]
fn classes_are_found_by_reflection_by_injection_and_as_type_arguments() {
    check(
        r#"
//- shop/Program.cs
START
foreach (var type in typeof(Program).Assembly.GetTypes().Where(type => type.IsSubclassOf(typeof(Section)))) {
    if (Activator.CreateInstance(type) is Section section) section.Map(app.MapGroup($"/api/{section.GetType().Name}"));
}
var second = app.MapGroup("v2");
foreach (var feature in app.Services.GetServices<IFeature>()) feature.Add(second);
Wiring.Add<Status>(app);
//- shop/Parts.cs
abstract class Section { public abstract void Map(RouteGroupBuilder group); }
interface IFeature { void Add(IEndpointRouteBuilder routes); }
class Vans : Section { public override void Map(RouteGroupBuilder group) { group.MapGet("", () => 1); } }
class Refunds : IFeature { public void Add(IEndpointRouteBuilder routes) { routes.MapPost("refunds", () => 1); } }
class Status { public static void Map(IEndpointRouteBuilder routes) => routes.MapGet("status", () => 1); }
static class Wiring { public static void Add<T>(IEndpointRouteBuilder routes) => T.Map(routes); }
class Lost { void Map(RouteGroupBuilder group) { group.MapGet("lost", () => 1); } }
"#,
        &expect![[r"
            shop GET /api/Vans Parts.cs:3
            shop GET /status Parts.cs:5
            shop POST /v2/refunds Parts.cs:4
            unresolved unsupported-routes Parts.cs:7
        "]],
    );
}

#[test]
fn modules_from_unknown_types_and_grouped_services_map_their_routes() {
    check(
        r#"
//- shop/Program.cs
START
foreach (var type in Vendor.Types()) if (Activator.CreateInstance(type) is IModule module) module.Map(app);
foreach (var area in app.Services.GetRequiredService<IEnumerable<IPart>>().GroupBy(part => part.Area)) {
    var group = app.MapGroup(area.Key + area.First().Suffix);
    foreach (var part in area) part.Map(group);
}
//- shop/Parts.cs
interface IModule { void Map(IEndpointRouteBuilder routes); }
interface IPart { string Area { get; } string Suffix => "s"; void Map(IEndpointRouteBuilder routes); }
class Till : IModule { public void Map(IEndpointRouteBuilder routes) => routes.MapGet("till", () => 1); }
class Wash : IPart { public string Area => "van"; public void Map(IEndpointRouteBuilder routes) => routes.MapPut("wash", () => 1); }
//- plugin/Routes.cs
static class Routes { public static void MapExtra(this IEndpointRouteBuilder routes) => routes.MapGet("/extra", () => 1); }
"#,
        &expect![[r"
            shop GET /till Parts.cs:3
            shop PUT /vans/wash Parts.cs:4
            unresolved unsupported-routes Routes.cs:1
        "]],
    );
}

#[test]
fn versions_come_from_the_route_or_its_nearest_group() {
    check(
        r#"
//- shop/Program.cs
START
var set = app.NewApiVersionSet().HasApiVersion(new ApiVersion(1)).HasApiVersion(2.0).Build();
var api = app.MapGroup("v{version:apiVersion}").WithApiVersionSet(set);
api.MapGet("both", () => 1);
api.MapGet("new", () => 1).MapToApiVersion(2);
"#,
        &expect![[r"
            shop GET /v1/both Program.cs:4
            shop GET /v2/both Program.cs:4
            shop GET /v2/new Program.cs:5
        "]],
    );
}

#[test]
fn a_pipeline_may_branch_and_dispatch() {
    check(
        r#"
//- shop/Program.cs
WebHost.CreateDefaultBuilder(args).Configure(app => app
    .Map("/echo", branch => branch.Run(context => Task.CompletedTask))
    .UseDispatcherEndpoints(routes => routes.Get("", context => 1).Post<PlaceOrder>("orders")));
"#,
        &expect![[r"
            shop GET / Program.cs:3
            shop ANY /echo/{*path} Program.cs:2
            shop POST /orders Program.cs:3
        "]],
    );
}

#[test]
fn carter_maps_its_modules() {
    check(
        r#"
//- shop/Program.cs
START app.MapGroup("api").MapCarter();
//- shop/Modules.cs
public class Plain : ICarterModule { public void AddRoutes(IEndpointRouteBuilder app) { app.MapGet("/plain", () => 1); } }
public class Based : CarterModule {
    public Based() : base("/based") { }
    public override void AddRoutes(IEndpointRouteBuilder app) { app.MapPost("/", () => 1); }
}
"#,
        &expect![[r"
            shop POST /api/based Modules.cs:4
            shop GET /api/plain Modules.cs:1
        "]],
    );
}

#[test]
fn fast_endpoints_have_a_prefix_groups_and_versions() {
    check(
        r#"
//- shop/Program.cs
START app.UseFastEndpoints(config => config.Endpoints.RoutePrefix = "api");
//- shop/Endpoints.cs
public class Delete : Endpoint<Request> { public override void Configure() { Delete(Request.Route); Version(2); } }
public class Request { public const string Route = "/vans/{Id}"; }
class Admin : Group { public Admin() { Configure("admin", endpoint => { }); } }
class Users : SubGroup<Admin> { public Users() { Configure("users", endpoint => { }); } }
class Save : EndpointWithoutRequest {
    public override void Configure() { Verbs(Http.PUT, Http.POST); Routes("save"); Group<Users>(); }
}
[HttpGet("/ping")] class Ping : EndpointWithoutRequest { }
"#,
        &expect![[r"
            shop POST /api/admin/users/save Endpoints.cs:6
            shop PUT /api/admin/users/save Endpoints.cs:6
            shop GET /api/ping Endpoints.cs:8
            shop DELETE /api/vans/{Id}/v2 Endpoints.cs:1
        "]],
    );
}

#[test]
fn broken_and_deeply_nested_code_is_listed() {
    let nested =
        format!("//- shop/Program.cs\nSTART var x = {}1{};", "(".repeat(5_000), ")".repeat(5_000));
    check(&nested, &expect!["unresolved unsupported-routes Program.cs:1\nwarning no-endpoints\n"]);
    let unclosed = "//- shop/A.cs\nclass A { void B() { var text = $\"{$\"{\n[Route(\"a\")] '\\";
    check(unclosed, &expect!["warning no-endpoints\n"]);
}
