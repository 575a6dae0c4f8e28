# Save as .github/workflows/docs.yml, and set the secret RIVERBANK_DB and the variable RIVERBANK_GIT_URL.
# Dependabot's pull requests see only Dependabot's secrets, and fail unless RIVERBANK_DB is among those too.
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
          fetch-depth: 0 # so that each page has its author and date, and a renamed repository is known
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # `docs` reads PDF and Office files, `local` is for a semantic store, and `llm` for the llm judge or extractor.
      - run: pip install "riverbank[docs,llm,local] @ git+$SOURCE"
        env:
          SOURCE: ${{ vars.RIVERBANK_GIT_URL }}
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: riverbank-models-${{ vars.RIVERBANK_GIT_URL }}

      - name: Compile main
        if: github.event_name == 'push'
        run: riverbank compile docs

      - name: Annotate what the pull request would add
        id: lint
        if: github.event_name == 'pull_request'
        run: >-
          riverbank lint docs --dry-run --format github --comment "$RUNNER_TEMP/comment.md"
          --fail-on error,contradiction,rejected,secret

      - name: Say so in one comment
        if: ${{ !cancelled() && steps.lint.outcome != 'skipped' }}
        run: |
          cd "$RUNNER_TEMP"
          # If lint could not run, an earlier "no new findings" must not stand.
          [ -f comment.md ] || printf '### riverbank: not checked\n\nSee the log.\n\n<!-- riverbank lint -->\n' > comment.md
          ours='.user.login == "github-actions[bot]" and (.body | contains("<!-- riverbank lint -->"))'
          earlier=$(gh api --paginate "$ISSUES/$NUMBER/comments" --jq ".[] | select($ours) | .id")
          if [ -n "$earlier" ]; then
            gh api --silent --method PATCH "$ISSUES/comments/${earlier%%[!0-9]*}" --field body=@comment.md
          elif [ "$OUTCOME" = failure ]; then
            gh api --silent "$ISSUES/$NUMBER/comments" --field body=@comment.md
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          ISSUES: repos/${{ github.repository }}/issues
          NUMBER: ${{ github.event.pull_request.number }}
          OUTCOME: ${{ steps.lint.outcome }}
