# `git oracle init --ci` wrote this file, and replaces it when it is run again.
# Only the default branch may deploy to Pages, so this follows the bridge, which runs when the store changes.
name: Publish decisions

on:
  workflow_run:
    workflows: [Bridge questions, Bridge questions daily]
    types: [completed]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

jobs:
  pages:
    if: >-
      github.event_name == 'workflow_dispatch'
      || (github.event.workflow_run.conclusion == 'success' && github.event.workflow_run.event != 'pull_request')
    runs-on: ubuntu-latest
    concurrency: git-oracle-pages
    environment: github-pages
    steps:
      %install%
      - name: Write the site
        env:
          GIT_ORACLE_TOKEN: ${{ github.token }}
        run: |
          %clone.sh%
          git oracle site --out "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site
      - uses: actions/deploy-pages@v4
