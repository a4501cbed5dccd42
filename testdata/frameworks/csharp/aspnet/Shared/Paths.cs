namespace Shared;

public static partial class Paths
{
    public const string Version = $"/{Root}/version";

    public static class Vans
    {
        public const string One = "{plate:length(7)}";
    }
}
