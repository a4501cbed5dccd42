#!/usr/bin/env bash
# Needs HANDLER_LOG, and a free port in each of FLEET_PORT, RENTALS_PORT and STOREFRONT_PORT.
set -eu
# Node.js's instrumentation takes SIGTERM for itself, and leaves the server running.
trap 'kill -KILL $(jobs -p)' EXIT
# Node.js would otherwise ask the clouds' metadata servers where it runs.
export no_proxy='*' OTEL_NODE_RESOURCE_DETECTORS=env

OTEL_SERVICE_NAME=fleet fleet/.fleet &
OTEL_SERVICE_NAME=rentals .venv/bin/opentelemetry-instrument \
    .venv/bin/uvicorn --app-dir rentals --port "$RENTALS_PORT" rentals.main:app &
(cd storefront && OTEL_SERVICE_NAME=storefront \
    exec node --require @opentelemetry/auto-instrumentations-node/register server.js) &

for port in "$FLEET_PORT" "$RENTALS_PORT" "$STOREFRONT_PORT"; do
    until (: </dev/tcp/127.0.0.1/"$port") 2>/dev/null; do
        ((SECONDS < 120))
        sleep 0.2
    done
done
.venv/bin/pytest --quiet --junitxml=results.xml tests
# The services send their last spans before they are stopped.
sleep 3
