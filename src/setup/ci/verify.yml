# `git oracle init --ci` wrote this file, and replaces it when it is run again.
name: Verify decisions

on:
  pull_request:
    branches: [%branch%]
  push:
    branches: [%branch%]

permissions:
  contents: read

jobs:
  verify:
    if: github.event.head_commit.committer.email != '%bot%'
    runs-on: ubuntu-latest
    steps:
      %install%
      - name: Verify
        env:
          GIT_ORACLE_TOKEN: ${{ github.token }}
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          %clone.sh%
          git fetch --quiet origin "$GITHUB_REF"
          git oracle verify "$BASE..$(git rev-parse FETCH_HEAD)"
