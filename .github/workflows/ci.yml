name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
        versions: [newest]
        include:
          - python: "3.11"
            versions: oldest
    env:
      # The CPU build of PyTorch is several gigabytes smaller.
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Hold each dependency at its lower bound
        if: matrix.versions == 'oldest'
        run: |
          python .ci/oldest.py > "$RUNNER_TEMP/oldest.txt"
          echo "PIP_CONSTRAINT=$RUNNER_TEMP/oldest.txt" >> "$GITHUB_ENV"
      # Where CI is set, tests of the public benchmark videos fail without them. A hosted runner has none.
      - run: env -u CI bash .ci/run "$TARGET"
        env:
          # The libraries' types differ between their versions, so one job runs the linters.
          TARGET: ${{ matrix.python == '3.11' && matrix.versions == 'newest' && 'test' || 'tests-alone' }}
