name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl, libc: musllinux_1_2 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: ${{ matrix.libc || 'auto' }}
          args: --profile dist --out dist
      - name: Run the wheel's binary outside the checkout
        # The runner's Python is built against glibc, and so takes no wheel for musl.
        if: ${{ !matrix.libc }}
        run: cd "$RUNNER_TEMP" && pipx run --spec "$GITHUB_WORKSPACE"/dist/*.whl spancov demo
      - name: Pack the bare binary
        env:
          TARGET: ${{ matrix.target }}
        run: |
          mkdir "spancov-$TARGET"
          find "target/$TARGET/dist" -maxdepth 1 \( -name spancov -o -name spancov.exe \) -exec cp {} LICENSE "spancov-$TARGET" \;
          "spancov-$TARGET/spancov" man "spancov-$TARGET/man1"
          tar -czf "dist/spancov-$TARGET.tar.gz" "spancov-$TARGET"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: sha256sum -- * >SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
