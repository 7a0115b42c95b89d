name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    name: Linux, with lint, types and installs
    runs-on: ubuntu-24.04
    container: python:3.11-bookworm # .ci/run takes Debian's packages; Ubuntu's Chromium is a snap.
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # .ci/run also installs from this clone.
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - name: Let git read a clone that the runner's own user owns
        run: git config --global --add safe.directory '*'
      - run: .ci/run

  tests:
    name: ${{ matrix.runner }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-15, macos-15-intel]
        python: ["3.11", "3.13"]
    env:
      EARMARK_REQUIRE_KERNELS: "1"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      - run: uv sync --locked --all-extras --all-groups
      - run: uv run main.py demo --no-window
      - run: uv run pytest
