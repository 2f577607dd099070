# A tag such as v0.2.0 builds a wheel and a plain program for each system, and attaches them to a
# draft release. Nothing is uploaded to a package index.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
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
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      # On Linux this builds in a container with an old C library, so the program runs on old systems too.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          manylinux: auto
          args: --release --out wheels
      - name: Install the wheel, and run it
        run: |
          python -m pip install wheels/*.whl
          test "$(queenlab --version)" = "queenlab ${GITHUB_REF_NAME#v}"
          queenlab compare --sizes 4..8 --repeat 1 --csv "$RUNNER_TEMP/compare.csv"
      - name: Pack the same program without the wheel
        env:
          NAME: queenlab-${{ github.ref_name }}-${{ matrix.target }}
        run: |
          mkdir dist "$NAME"
          python -m zipfile --extract wheels/*.whl unpacked
          cp unpacked/*.data/scripts/queenlab* README.md LICENSE-* "$NAME"
          chmod +x "$NAME"/queenlab*
          tar -czf "dist/$NAME.tar.gz" "$NAME"
          cp wheels/*.whl dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
