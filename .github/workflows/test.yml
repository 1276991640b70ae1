name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  everything:
    name: Every lint and test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: REQUIRE_TOOLS=1 scripts/test

  system:
    name: The Rust tests on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v6
      - run: cargo test --locked
