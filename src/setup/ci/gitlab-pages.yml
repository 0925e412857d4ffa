
pages:
  stage: deploy
  rules:
    - if: $CI_COMMIT_BRANCH == %branch%
  script:
    - |
      git config oracle.branch %shell_branch%
      git fetch --quiet origin "+refs/heads/*:refs/remotes/origin/*"
      git remote set-head origin "$CI_DEFAULT_BRANCH"
      git oracle site --out public
  artifacts:
    paths: [public]
