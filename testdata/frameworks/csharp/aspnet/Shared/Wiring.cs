using System.Reflection;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Routing;
using Microsoft.Extensions.DependencyInjection;

namespace Shared;

public static partial class Paths
{
    public const string Root = "api";
}

public interface IFeature
{
    void Map(IEndpointRouteBuilder routes);
}

public interface IStaticFeature
{
    static abstract void Map(IEndpointRouteBuilder routes);
}

public abstract class Section
{
    public virtual string? Prefix => null;
    public abstract void Map(RouteGroupBuilder group);
}

public static class Wiring
{
    public static IServiceCollection AddFeatures(this IServiceCollection services, Assembly assembly)
    {
        var features = assembly.DefinedTypes
            .Where(type => type is { IsAbstract: false, IsInterface: false } && type.IsAssignableTo(typeof(IFeature)));
        foreach (var feature in features)
            services.AddTransient(typeof(IFeature), feature);
        return services;
    }

    public static void MapFeatures(this WebApplication app, RouteGroupBuilder? group = null)
    {
        IEndpointRouteBuilder routes = group is null ? app : group;
        foreach (var feature in app.Services.GetRequiredService<IEnumerable<IFeature>>())
            feature.Map(routes);
    }

    public static void MapSections(this WebApplication app)
    {
        foreach (var type in Assembly.GetEntryAssembly()!.GetExportedTypes().Where(type => type.IsSubclassOf(typeof(Section))))
        {
            if (Activator.CreateInstance(type) is Section section)
                section.Map(app.MapGroup($"/{Paths.Root}/{section.Prefix ?? type.Name.ToLowerInvariant()}"));
        }
    }

    public static IEndpointRouteBuilder MapFeature<T>(this IEndpointRouteBuilder routes) where T : IStaticFeature
    {
        T.Map(routes);
        return routes;
    }

    // An overload of the framework's own method, with the handler first.
    public static RouteGroupBuilder MapGet(this RouteGroupBuilder group, Delegate handler, string pattern = "")
    {
        group.MapGet(pattern, handler);
        return group;
    }

    public static void MapUnused(this IEndpointRouteBuilder routes) => routes.MapGet("/unused", () => "");
}

[Route(Paths.Root + "/[controller]")]
public abstract class RecordsController<T> : ControllerBase
{
    [HttpGet] public string List() => "";
    [HttpGet("{id:int}")] public virtual string One(int id) => "";
    [HttpDelete("{id:int}")] public virtual void Remove(int id) { }
}

public class VersionController : ControllerBase
{
    [HttpGet(Paths.Version)] public string Show() => "";
}
