# The SDK is the one on the PATH, or else conda-forge's. The sample needs no package from NuGet.
if ! command -v dotnet >/dev/null; then
    sdk="$SPANCOV_TOOLS/dotnet"
    [ -d "$sdk" ] || micromamba create -y -q -p "$sdk" -c conda-forge dotnet-sdk=10 dotnet-aspnetcore=10 >&2
    export DOTNET_ROOT="$sdk/lib/dotnet" PATH="$sdk/lib/dotnet:$PATH"
fi
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
mkdir no-packages
dotnet build Depot -c Release -o out --source "$PWD/no-packages" --disable-build-servers -p:NuGetAudit=false >&2
cd out
Logging__LogLevel__Default=Warning dotnet Depot.dll
