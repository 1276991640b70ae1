name: Test

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    name: Every lint and test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: REQUIRE_TOOLS=1 scripts/test

  release-checks:
    name: Other platforms and toolchains, the wheel, and Firefox
    if: startsWith(github.ref, 'refs/tags/v')
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      # The next job runs the tests on Arm, Windows and macOS themselves.
      - run: scripts/check-release features package python wheel firefox

  system:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary from an older Linux runs on newer ones too.
          - { name: linux-x86_64, runner: ubuntu-22.04, program: sumito }
          - { name: linux-aarch64, runner: ubuntu-22.04-arm, program: sumito }
          - { name: macos-aarch64, runner: macos-latest, program: sumito }
          - { name: windows-x86_64, runner: windows-latest, program: sumito.exe }
    defaults:
      run:
        shell: bash
    env:
      NAME: sumito-${{ matrix.name }}
      PROGRAM: target/release/${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked
      - run: cargo build --locked --release
      - run: '"$PROGRAM" bench'
      # An artifact loses a file's permissions, and an archive keeps them.
      - run: mkdir "$NAME" && cp "$PROGRAM" README.md protocol.md LICENSE "$NAME" && tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz

  release:
    name: Attach the binaries to a release
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [everything, release-checks, system]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" sumito-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
