#!/usr/bin/env bash
# The work of action.yml. The summary and the outputs are written also when a gate fails.
set -euo pipefail

folder=${INPUT_OUTPUT:-spancov}
mkdir -p "$folder"
options=(-o "json=$folder/coverage.json" -o "html=$folder/report.html" -o "markdown=$folder/summary.md")

# xargs splits at spaces and honours quotes, and unlike eval runs nothing.
words=$(xargs printf '%s\n' <<<"${INPUT_ARGS:-}")
while IFS= read -r word; do
    if [[ -n $word ]]; then options+=("$word"); fi
done <<<"$words"

# The base may be the very file that this run replaces.
base=
if [[ -f ${INPUT_BASE:-} ]]; then
    base=$(mktemp)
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
        { echo; spancov diff "$base" "$folder/coverage.json" -o markdown; } >>"$folder/summary.md"
    fi
    cat "$folder/summary.md" >>"$GITHUB_STEP_SUMMARY"
    jq -r '.suite | "covered=\(.covered)", "total=\(.total)"' "$folder/coverage.json" >>"$GITHUB_OUTPUT"
fi
exit "$status"
