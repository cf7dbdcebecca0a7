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
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-java@v5 # for OPSIN
        with:
          distribution: temurin
          java-version: 21
      - run: python -m pip install -e ".[test,lint]"
      - run: python -m pytest -n auto
      - run: python .ci/checks.py lint wheel git
