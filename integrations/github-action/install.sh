#!/usr/bin/env bash
# Puts spancov on the PATH of the job's later steps. It takes the binary of the release that the
# workflow names, and builds from source only where there is no such release for this machine.
set -euo pipefail

if command -v spancov; then exit 0; fi

case "${RUNNER_OS:-}-${RUNNER_ARCH:-}" in
Linux-X64) target=x86_64-unknown-linux-musl ;;
Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
macOS-X64) target=x86_64-apple-darwin ;;
macOS-ARM64) target=aarch64-apple-darwin ;;
Windows-X64) target=x86_64-pc-windows-msvc ;;
*) target=unknown ;;
esac
archive=spancov-$target.tar.gz
release=$GITHUB_SERVER_URL/${ACTION_REPOSITORY:-}/releases/download/${ACTION_REF:-}
folder=$(mktemp -d "$RUNNER_TEMP/spancov.XXXXXX")
cd "$folder"

fetch() { curl --fail --silent --location --retry 3 --remote-name "$release/$1"; }

if [[ -n ${ACTION_REPOSITORY:-} ]] && fetch "$archive"; then
    # A binary that cannot be checked is an error, and no reason to carry on quietly with a build.
    sum=$(command -v sha256sum || echo "shasum -a 256")
    if ! { fetch SHA256SUMS && grep -F " $archive" SHA256SUMS | $sum -c -; }; then
        echo "::error::$archive does not have the checksum that its release lists"
        exit 1
    fi
    tar -xzf "$archive"
    echo "$folder/spancov-$target" >>"$GITHUB_PATH"
else
    echo "There is no release of spancov for this reference and machine, so it is built from source."
    cargo install --locked --root "$folder" --path "$GITHUB_ACTION_PATH/../.."
    echo "$folder/bin" >>"$GITHUB_PATH"
fi
