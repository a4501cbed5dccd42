//! Which projects are services, and what they are called.

use expect_test::expect;

use super::{check, inventory};

#[test]
fn libraries_lend_their_controllers_and_tests_have_none() {
    check(
        r#"
//- Shop.Api/Shop.Api.csproj
<Project Sdk="Microsoft.NET.Sdk.Web"><ItemGroup>
<ProjectReference Include="..\common\Common.csproj" /><Compile Remove="Old\**" /></ItemGroup></Project>
//- Shop.Api/Program.cs
START app.MapControllers();
//- Shop.Api/Old/Gone.cs
public class GoneController : Controller { [HttpGet("gone")] public void Get() { } }
//- Common/Common.csproj
<Project Sdk="Microsoft.NET.Sdk" />
//- Common/Info.cs
public class InfoController : Controller { [HttpGet("info")] public void Get() { } }
//- Tool/Tool.csproj
<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><ProjectReference Include="../Common/Common.csproj" /></ItemGroup></Project>
//- Tool/Program.cs
Console.WriteLine();
//- Checks/Checks.csproj
<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="xunit" /></ItemGroup></Project>
//- Checks/Fake.cs
public class FakeController : Controller { [HttpGet("fake")] public void Get() { } }
//- Plugin/Plugin.csproj
<Project Sdk="Microsoft.NET.Sdk" />
//- Plugin/Extra.cs
public class ExtraController : Controller { [HttpGet("extra")] public void Get() { } }
"#,
        &expect![[r"
            Plugin GET /extra Extra.cs:1
            Shop.Api GET /info Info.cs:1
        "]],
    );
}

#[test]
fn a_name_comes_from_the_code_the_deployment_or_the_app_host() {
    let project = |name: &str, set_up: &str| {
        format!(
            "//- {name}/{name}.csproj\n<Project Sdk='Microsoft.NET.Sdk.Web' />\n\
             //- {name}/Program.cs\nSTART app.MapGet(\"/\", () => 1); {set_up}\n"
        )
    };
    let in_code = r#"builder.Services.AddOpenTelemetry().ConfigureResource(resource => resource.AddService("till"));"#;
    let others = r#"
//- compose.yaml
services: {vans: {environment: [OTEL_SERVICE_NAME=fleet]}, pay: {environment: [OTEL_SERVICE_NAME=unused]}}
//- Host/Host.csproj
<Project Sdk="Aspire.AppHost.Sdk/13.0.0" />
//- Host/Program.cs
builder.AddProject<Projects.Stock_Api>(Names.Stock);
static class Names { public const string Stock = "stock-api"; }
"#;
    check(
        &[
            project("Pay", in_code),
            project("Vans", ""),
            project("Stock.Api", ""),
            others.to_owned(),
        ]
        .concat(),
        &expect![[r"
            fleet GET / Program.cs:1
            stock-api GET / Program.cs:1
            till GET / Program.cs:1
        "]],
    );
}

#[test]
fn a_no_break_space_is_a_space() {
    let fixture = "//- shop/Usings.cs\nglobal\u{a0}using\u{a0}Shop;\n\
                   //- shop/Paths.cs\nnamespace Shop; class Paths { public const string Up = \"up\"; }\n\
                   //- shop/Program.cs\nSTART app.MapGet(Paths.Up, () => 1);";
    check(fixture, &expect!["shop GET /up Program.cs:1\n"]);
}

#[test]
fn a_file_may_end_anywhere() {
    let text = "#if !A\nusing B = é.C;\n[Route(@\"a\"\"\")] public class D<T> : E<F<T>>(1) {\n\
                void G(this H h) { i.MapGet($\"{j[\"k\"]}\\n\", '\\''); /* l */ \"\"\"m\"\"\"; } }";
    let cuts = text.char_indices().map(|(end, _)| format!("//- shop/{end}.cs\n{}", &text[..end]));
    let program = "//- shop/Program.cs\nSTART app.MapGet(\"/\", () => 1);\n".to_owned();
    let found = inventory(&[program].into_iter().chain(cuts).collect::<Vec<_>>().concat());
    assert_eq!(found.endpoints.len(), 1);
}

#[test]
fn a_condition_may_have_any_length() {
    let fixture = r#"
//- shop/Program.cs
START
#if LONG !(DEBUG || !NET) && DEBUG == false
app.MapGet("/on", () => "");
#endif
#if LONG (DEBUG || NET != true)
app.MapGet("/off", () => "");
#endif
"#;
    check(
        &fixture.replace("LONG", &"NET && ".repeat(100)),
        &expect!["shop GET /on Program.cs:3\n"],
    );
}

#[test]
fn types_that_nest_or_derive_too_deeply_give_a_warning() {
    let counts = |code: String| {
        let inventory = super::inventory(&format!(
            "//- shop/Program.cs\nSTART app.MapControllers(); app.MapGet(\"/\", () => 1);\n\
             //- shop/Books.cs\nusing Microsoft.AspNetCore.Mvc;\n{code}"
        ));
        (inventory.endpoints.len(), inventory.warnings.len())
    };
    let body = r#"ControllerBase { [HttpGet("books")] public int All() => 1; }"#;
    let nested = |depth| {
        let (open, close) = ("namespace N {".repeat(depth), "}".repeat(depth));
        format!("{open} public class BooksController : {body} {close}")
    };
    let derived = |length: usize| {
        let links =
            (1..length).map(|own| format!("public abstract class B{own} : B{} {{}}", own + 1));
        let links = links.collect::<Vec<_>>().join("\n");
        format!(
            "public class BooksController : B1 {{}} {links} public abstract class B{length} : {body}"
        )
    };
    assert_eq!([counts(nested(31)), counts(nested(33))], [(2, 0), (1, 1)]);
    assert_eq!([counts(derived(62)), counts(derived(70))], [(2, 0), (1, 1)]);
}
