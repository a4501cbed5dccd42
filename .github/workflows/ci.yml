name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The script installs its browser from Debian's packages.
    container: rust:bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: cargo clippy --locked --all-targets -- --deny warnings
      - run: cargo run --locked -- report --config testdata/shop/spancov.toml -o report.html
      - run: cargo run --locked -- report --config testdata/worked-example/spancov.toml --strict --fail-under 66
