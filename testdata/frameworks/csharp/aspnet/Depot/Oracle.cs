using System.Net;
using System.Text.RegularExpressions;
using Microsoft.AspNetCore.Mvc.RazorPages;

/// Prints the routes that the running framework has, and the rules that real requests show.
static class Oracle
{
    public static async Task Print(WebApplication app)
    {
        app.Urls.Add("http://127.0.0.1:0");
        await app.StartAsync();
        foreach (var endpoint in app.Services.GetRequiredService<EndpointDataSource>().Endpoints.OfType<RouteEndpoint>())
        {
            if (endpoint.Metadata.GetMetadata<ISuppressMatchingMetadata>()?.SuppressMatching == true) continue;
            var path = endpoint.RoutePattern.RawText!;
            var methods = endpoint.Metadata.GetMetadata<IHttpMethodMetadata>()?.HttpMethods ?? ["ANY"];
            if (endpoint.Metadata.GetMetadata<CompiledPageActionDescriptor>() is { } page)
            {
                // An index page has two routes, and is listed under that of its folder.
                if (path.EndsWith("/Index")) continue;
                methods = page.HandlerMethods.Select(handler => handler.HttpMethod.ToUpper()).Append("GET").Distinct().ToList();
            }
            else if (path.Contains("{controller"))
            {
                // A conventional route is listed with its action's names and without its optional id.
                var values = endpoint.RoutePattern.RequiredValues;
                path = Regex.Replace(path.Replace("/{id?}", ""), @"\{(\w+)[^}]*\}", name => $"{values[name.Groups[1].Value]}");
            }
            path = Regex.Replace(path.Replace("{**", "{*"), @"\{(\w+)[^}]*=[^}]*\}", "{$1?}");
            foreach (var method in methods) Console.WriteLine($"{method} /{path.TrimStart('/')}");
        }

        using var client = new HttpClient { BaseAddress = new Uri(app.Urls.First()) };
        async Task<bool> Reaches(HttpMethod method, string path) =>
            (await client.SendAsync(new HttpRequestMessage(method, path))).StatusCode == HttpStatusCode.OK;
        Console.WriteLine($"rule ignore_case {await Reaches(HttpMethod.Get, "/STATUS")}".ToLower());
        Console.WriteLine($"rule get_refuses_head {!await Reaches(HttpMethod.Head, "/status")}".ToLower());
        Console.WriteLine($"rule trailing_slash {(await Reaches(HttpMethod.Get, "/status/") ? "ignored" : "refused")}");
        await app.StopAsync();
    }
}
