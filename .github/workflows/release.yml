name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  checks:
    name: Other toolchains, the packages, and Firefox
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      # The job `test` runs on Arm, Windows and macOS themselves.
      - run: scripts/check-release features package python install firefox

  native:
    name: The program and the wheel for ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    strategy:
      matrix:
        include:
          # What is built against an old C library runs on newer ones too.
          - { name: linux-x86_64, runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { name: macos-aarch64, runner: macos-latest }
          - { name: windows-x86_64, runner: windows-latest, suffix: .exe }
    env:
      NAME: sumito-${{ matrix.name }}
      PROGRAM: target/release/sumito${{ matrix.suffix }}
      PYTHON: ${{ matrix.container && 'python3.12' || 'python' }}
    steps:
      - uses: actions/checkout@v6
      - if: matrix.container
        uses: dtolnay/rust-toolchain@stable
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: cargo build --locked --release && "$PROGRAM" bench
      - run: scripts/build-wheel
      # An artifact loses a file's permissions, and an archive keeps them.
      - run: |
          mkdir "$NAME" dist
          cp -R "$PROGRAM" README.md protocol.md CHANGELOG.md LICENSE docs examples "$NAME"
          "$PROGRAM" man --out "$NAME/man"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
          cp target/dist/*.whl dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: dist

  web:
    name: The npm package and the site
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: scripts/build-web
      - run: mkdir dist && cp target/web/*.tgz dist && tar -czf dist/sumito-site.tar.gz -C target/web site
      - uses: actions/upload-artifact@v7
        with:
          name: web
          path: dist

  draft:
    name: Attach them all to a draft release
    needs: [test, checks, native, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
