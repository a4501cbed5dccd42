using Depot.Features;
using Shared;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddControllersWithViews();
builder.Services.AddRazorPages();
builder.Services.AddFeatures(typeof(Program).Assembly);
var app = builder.Build();

app.MapGet("/status", () => "up");
app.MapMethods("/probe", [HttpMethods.Head, "OPTIONS"], () => "");
app.Map("/anything/{**rest}", (string? rest) => rest);
foreach (var colour in new[] { "red", "green" })
    app.MapPut($"/labels/{colour}/{{code}}", (string code) => code);
#if NETFRAMEWORK
app.MapGet("/legacy", () => "");
#else
app.MapGet("/current", () => "");
#endif

var scales = app.MapGroup(builder.Configuration["Routes:Scales"] ?? "/scales").WithTags("scales");
scales.MapGroup("{scale:guid}/").MapPost("/tare/", Tare);
scales.MapFeature<Calibration>();

app.MapFeatures(app.MapGroup("v2"));
app.MapSections();
app.MapRazorPages();
app.MapAreaControllerRoute("office", "Office", "backoffice/{controller}/{action=Index}");
app.MapDefaultControllerRoute();
await Oracle.Print(app);

static string Tare(Guid scale) => "";
