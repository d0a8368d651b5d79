name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    # Everything: the browser, the embedded model, the wheel and the Space's set-up.
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory '*' && .ci/run

  elsewhere:
    # The same lint and tests. Those that need a program or a model which is not there skip.
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, python: "3.14", resolution: highest }
          - { os: windows-latest, python: "3.14", resolution: highest }
          - { os: ubuntu-latest, python: "3.14", resolution: highest }
          - { os: ubuntu-latest, python: "3.11", resolution: lowest-direct }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: pip install uv
      - run: uv pip compile requirements.txt --resolution ${{ matrix.resolution }} -o pinned.txt
      - run: uv pip install --system -e . -r pinned.txt -r requirements-dev.txt
      - run: .ci/lint
        if: matrix.resolution == 'highest'
      - run: CI= pytest -n auto -m "not live"
