name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14", "3.15"]
        include:
          - python: "3.11"
            checks: lint knime-pins wheel
          - python: "3.14" # the newest that has wheels for the `knime` extra
            checks: git
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: python -m pip install -e ".[test,lint]"
      - run: python -m pytest -n auto
      - if: matrix.checks
        run: python .ci/checks.py ${{ matrix.checks }}
        env:
          PYTHONIOENCODING: utf-8
