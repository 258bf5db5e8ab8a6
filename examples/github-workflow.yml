# Copy to .github/workflows/memory.yml. Name your own files, and install from where you keep memory-hygiene.
name: Memory audit
on:
  push:
    branches: [main]
  pull_request:

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install ./tools/memory-hygiene
      - run: memory-hygiene audit AGENTS.md --no-save --format sarif > memory.sarif
      # An error fails the step above, and its findings should still reach the pull request.
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: memory.sarif
          category: memory-hygiene
