using Shared;

namespace Depot.Features
{
    public class Calibration : IStaticFeature
    {
        public static void Map(IEndpointRouteBuilder routes) => routes.MapPatch("calibration", () => "");
    }

    public class Docks : Section
    {
        public override void Map(RouteGroupBuilder group) => group.MapGet(All).MapGet(One, "{number}");
        static string All() => "";
        static string One(int number) => "";
    }

    public class LoadingBays : Section
    {
        public override string Prefix => "bays";
        public override void Map(RouteGroupBuilder group) { group.MapDelete("{bay?}", (string? bay) => bay); }
    }
}

namespace Depot.Features.Returns
{
    internal sealed class Feature : IFeature
    {
        const string Path = "returns";
        public void Map(IEndpointRouteBuilder routes) => routes.MapPost(Path, () => "");
    }
}
