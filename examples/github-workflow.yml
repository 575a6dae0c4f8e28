# Save as .github/workflows/docs.yml, and set the secret RIVERBANK_DB and the variable RIVERBANK_GIT_URL.
name: docs
on:
  pull_request:
    paths: ["docs/**"]
  push:
    branches: [main]
    paths: ["docs/**"]

concurrency: docs-${{ github.ref }}

jobs:
  riverbank:
    # A fork's pull request gets no secrets, and so can't reach the store.
    if: github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    env:
      RIVERBANK_DB: ${{ secrets.RIVERBANK_DB }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # so that each page has its author and date
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "git+$SOURCE"
        env:
          SOURCE: ${{ vars.RIVERBANK_GIT_URL }}

      - name: Compile main
        if: github.event_name == 'push'
        run: riverbank compile docs

      - name: Annotate what the pull request would add
        id: lint
        if: github.event_name == 'pull_request'
        run: riverbank lint docs --dry-run --format github --fail-on error,contradiction,rejected

      - name: Say so in a comment
        if: failure() && steps.lint.outcome == 'failure'
        run: |
          riverbank lint docs --dry-run --format markdown --fail-on never > comment.md
          gh pr comment "$NUMBER" --body-file comment.md
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
