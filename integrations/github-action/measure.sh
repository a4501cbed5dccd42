#!/usr/bin/env bash
# The work of action.yml. The summary and the outputs are written also when a gate fails.
set -euo pipefail

folder=${INPUT_OUTPUT:-spancov}
mkdir -p "$folder"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A gate that fails keeps coverage.json as it was if that is its base, so this run's result has a copy of its own.
result=$scratch/result.json
options=(-o "json=$folder/coverage.json" -o "json=$result" -o "html=$folder/report.html" -o "markdown=$folder/summary.md")

# xargs splits at spaces and honours quotes, and unlike eval runs nothing.
words=$(xargs printf '%s\n' <<<"${INPUT_ARGS:-}")
while IFS= read -r word; do
    if [[ -n $word ]]; then options+=("$word"); fi
done <<<"$words"

# The base may be the very file that this run replaces.
base=
if [[ -f ${INPUT_BASE:-} ]]; then
    base=$scratch/base.json
    cp "$INPUT_BASE" "$base"
fi
rm -f "$folder/summary.md"

status=0
if [[ -n ${INPUT_COMMAND:-} ]]; then
    spancov run "${options[@]}" -- bash -c "$INPUT_COMMAND" || status=$?
else
    spancov report "${options[@]}" || status=$?
fi

if [[ -f $folder/summary.md ]]; then
    if [[ -n $base ]]; then
        # The difference is only shown, so a base that cannot be read must not undo a good run.
        if ! difference=$(spancov diff "$base" "$result" -o markdown); then
            difference="The base could not be compared with this run. The job's log says why."
        fi
        printf '\n%s\n' "$difference" >>"$folder/summary.md"
    fi
    cat "$folder/summary.md" >>"$GITHUB_STEP_SUMMARY"
    jq -r '.suite | "covered=\(.covered)", "total=\(.total)"' "$result" >>"$GITHUB_OUTPUT"
fi
exit "$status"
