//! Controllers and pages.

use expect_test::expect;
use model::Routing;

use super::{check, inventory};

#[test]
fn routes_are_inherited_overridden_and_filled_with_tokens() {
    check(
        r#"
//- shop/Base.cs
namespace Shop;
static class Paths { public const string Api = "api"; }
[Route(Paths.Api + "/[Controller]")] public abstract class Crud<T> : ControllerBase {
    [HttpGet("{id}")] public virtual T One(string id) { return default; }
    [HttpDelete("{id}")] public virtual void Drop(string id) { var brace = $"{(id == "}" ? '{' : ' ')}"; }
}
//- shop/Books.cs
namespace Shop.Books;
public class BooksController : Crud<Book> {
    public override Book One(string id) => null;
    [NonAction] public override void Drop(string id) { }
    [HttpPost("[action]")] public Task LendAsync() { }
    [HttpPut, Route("a"), Route("~/b")] public void Two() { }
    [HttpGet(Vendor.Paths.Cover)] public void Cover() { }
    [HttpGet("hidden")] void Hidden() { }
}
"#,
        &expect![[r"
            shop POST /api/Books/Lend Books.cs:5
            shop PUT /api/Books/a Books.cs:6
            shop GET /api/Books/{id} Base.cs:4
            shop PUT /b Books.cs:6
            unresolved unsupported-routes Books.cs:7
        "]],
    );
}

#[test]
fn attributes_of_the_project_may_derive_from_the_frameworks() {
    check(
        r#"
//- shop/Attributes.cs
public class VersionedAttribute : Attribute, IRouteTemplateProvider {
    public VersionedAttribute(int version, string name = "[controller]") { Template = $"v{version}/{name}"; }
    public string Template { get; }
}
public class ThirdAttribute : VersionedAttribute { public ThirdAttribute() : base(3) { } }
public class PutByIdAttribute : HttpPutAttribute { public PutByIdAttribute() : base("{id}") { } }
//- shop/Tags.cs
[Third] public class TagsController : Controller { [PutById] public void Change(int id) { } }
"#,
        &expect!["shop PUT /v3/Tags/{id} Tags.cs:1\n"],
    );
}

#[test]
fn each_api_version_is_a_path() {
    check(
        r#"
//- shop/Carts.cs
[ApiVersion("1.0"), ApiVersion(2, 1), Route("v{v:apiVersion}/carts")]
public class CartsController : ControllerBase {
    [HttpGet] public void All() { }
    [HttpPost, MapToApiVersion("2.1")] public void Add() { }
}
"#,
        &expect![[r"
            shop GET /v1/carts Carts.cs:3
            shop GET /v2.1/carts Carts.cs:3
            shop POST /v2.1/carts Carts.cs:4
        "]],
    );
}

#[test]
fn conventions_add_a_prefix_and_respell_names() {
    check(
        r#"
//- shop/Program.cs
START
builder.Services.AddControllers(options => {
    options.Conventions.Insert(0, new Prefix(new RouteAttribute("api")));
    options.Conventions.Add(new RouteTokenTransformerConvention(new Slugs()));
});
app.MapControllers();
//- shop/Conventions.cs
class Prefix : IApplicationModelConvention {
    readonly AttributeRouteModel prefix;
    public Prefix(IRouteTemplateProvider route) { prefix = new AttributeRouteModel(route); }
    public void Apply(ApplicationModel model) { AttributeRouteModel.CombineAttributeRouteModel(prefix, null); }
}
class Slugs { public string TransformOutbound(object name) => Regex.Replace(name, "([a-z])([A-Z])", "$1-$2"); }
//- shop/Cards.cs
[Route("[controller]")] public class GiftCardsController : ControllerBase { [HttpGet] public void All() { } }
"#,
        &expect!["shop GET /api/gift-cards Cards.cs:1\n"],
    );
}

#[test]
fn options_and_a_group_change_the_paths_of_all_controllers() {
    check(
        r#"
//- shop/Program.cs
START
builder.Services.AddControllers(options => options.SuppressAsyncSuffixInActionNames = false);
builder.Services.AddApiVersioning().AddMvc(options => options.Conventions.Add(new VersionByNamespaceConvention()));
app.MapGroup("store").MapGroup("/api/").MapControllers();
//- shop/Vans.cs
namespace Shop.V2;
[Route("v{api-version:apiVersion}/[action]")] public class VansController : ControllerBase { [HttpPut] public Task WashAsync() { } }
public class BinsController : VendorController { [HttpGet("{id}")] public void One() { } }
"#,
        &expect![[r"
            shop PUT /store/api/v2/WashAsync Vans.cs:2
            unresolved unsupported-routes Vans.cs:3
        "]],
    );
}

const CONVENTIONAL: &str = r#"
//- site/Program.cs
class Program { static void Main() => Host.CreateDefaultBuilder().ConfigureWebHostDefaults(web => web.UseStartup<Startup>()); }
class Startup { public void Configure(IApplicationBuilder app, IWebHostEnvironment env) {
    app.UseEndpoints(routes => {
        routes.MapControllerRoute("in", "sign-in", new { controller = "Home", action = "Enter" });
        routes.MapControllerRoute(name: "areas", pattern: "{area:exists}/{controller}/{action}");
        routes.MapDefaultControllerRoute();
        routes.MapRazorPages();
    });
} }
//- site/Home.cs
public class HomeController : Controller {
    public IActionResult Index() => View();
    [HttpPost, ActionName("Enter")] public IActionResult Post() => View();
    public override void OnActionExecuting(ActionExecutingContext context) { Log(Describe()); }
    public Summary Describe() => new();
}
[Area("Staff")] public class RotaController : Controller { public void Week() { } }
//- site/Pages/Cart/Index.cshtml
@page "{line?}"
//- site/Pages/Cart/Index.cshtml.cs
public class CartModel : PageModel {
    public Task<IActionResult> OnPostClearAsync() { }
}
"#;

#[test]
fn conventional_routes_and_pages_have_one_path_and_further_ways_in() {
    let shown = inventory(CONVENTIONAL).endpoints.into_iter().map(|endpoint| {
        let Routing::Conventional { other_paths } = &endpoint.routing else {
            return format!("{}\n", endpoint.address);
        };
        let others: Vec<_> = other_paths.iter().map(model::PathTemplate::as_str).collect();
        format!("{} or {}\n", endpoint.address, others.join(" "))
    });
    expect![[r"
        GET /Cart/{line?} or /Cart/Index/{line?}
        POST /Cart/{line?} or /Cart/Index/{line?}
        POST /Home/Enter or /Home/Enter/{id?} /sign-in
        ANY /Home/Index or / /Home /Home/Index/{id?}
        ANY /Staff/Rota/Week
    "]]
    .assert_eq(&shown.collect::<Vec<_>>().concat());
}

#[test]
fn components_are_pages_where_the_server_renders_them() {
    check(
        r#"
//- site/Program.cs
START app.MapRazorComponents<App>();
//- site/Components/Item.razor
@page "/item/{id}"
<EditForm FormName="buy" />
//- files/Program.cs
START app.MapFallbackToFile("index.html");
//- files/Counter.razor
@page "/counter"
"#,
        &expect![[r"
            site GET /item/{id} Item.razor:1
            site POST /item/{id} Item.razor:1
        "]],
    );
}
