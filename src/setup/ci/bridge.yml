# `git oracle init --ci` wrote this file, and replaces it when it is run again.
# A comment starts only the workflows of the default branch, and a push only those of its own.
name: Bridge questions

on:
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]
  push:
    branches: ["**"]
    paths: [".oracle/**", "queue/**", "wiki/**", "closed/**", "**/oracle-bridge.yml"]
  pull_request:
    types: [opened, synchronize, reopened, closed]
  workflow_dispatch:

%bridge-job.yml%
    # The bridge's own comments and pushes need no pass. A pull request to the store needs one when it
    # is closed, and any other gets a comment, unless it is a fork's, whose token may not write.
    if: >-
      github.event_name == 'workflow_dispatch'
      || (github.event_name == 'push' && github.event.head_commit.committer.email != '%bot%')
      || (github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository
      && (github.event.pull_request.base.ref == %expression_branch%) == (github.event.action == 'closed'))
      || (github.event_name == 'issue_comment' && contains(github.event.comment.body, '/decide'))
      || (github.event_name == 'pull_request_review_comment' && contains(github.event.comment.body, '/decide')
      && github.event.pull_request.head.repo.full_name == github.repository)
      || (github.event_name == 'issue_comment' && !startsWith(github.event.comment.body, '<!-- git-oracle')
      && (contains(github.event.issue.labels.*.name, 'oracle') || contains(github.event.issue.body, '<!-- git-oracle'))
      && (contains(github.event.comment.body, '/answer') || contains(github.event.comment.body, '/correct')
      || contains(github.event.comment.body, '/discard') || contains(github.event.comment.body, '/same')))
