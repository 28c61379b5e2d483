# The tests on real Windows and macOS. `.ci/run` covers Linux, and Windows only under Wine.
name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.10", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -e ".[test]"
      - run: grader doctor
      - run: python -m pytest -q -n auto
      - run: >-
          python -m pytest -q -m slow tests/running/test_wasm.py tests/running/test_java_classes.py
          tests/test_docs.py tests/reports/test_pages_in_browser.py tests/similarity/test_command.py
          tests/audit/test_counterexamples_internals.py
        if: ${{ !cancelled() }}
