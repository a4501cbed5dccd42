#!/bin/sh
set -eu
(cd fleet && go build -o .fleet .)
(cd storefront && npm install --silent --no-audit --no-fund)
python3 -m venv .venv
.venv/bin/pip install --quiet --requirement rentals/requirements.txt pytest==9.1.1
