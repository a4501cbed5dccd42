namespace Depot.Features.Refunds;

internal sealed class Feature : Shared.IFeature
{
    public void Map(IEndpointRouteBuilder routes) => routes.MapGet(Shared.Paths.Root + "/refunds", () => "");
}
