# `git oracle init --ci` wrote this file, and replaces it when it is run again.
# A merge request runs the pipeline of its own branch, so this one lives beside the decisions.
default:
  image: %image%
  %gitlab_cache%
  before_script:
    - |
      INSTALLED=$CI_PROJECT_DIR/.git-oracle
      %install.sh%
      PATH=$INSTALLED/bin:$PATH

variables:
  GIT_DEPTH: 0

verify:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == %branch%
  script:
    - |
      git config oracle.branch %shell_branch%
      git oracle verify "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}..HEAD"

# A comment starts no pipeline, so this needs a schedule on this branch.
bridge:
  resource_group: git-oracle-bridge
  rules:
    - if: $CI_COMMIT_BRANCH == %branch%
  script:
    - |
      # The runner's own settings would put the job's token, which may not push, in place of ours.
      export GIT_CONFIG_GLOBAL=/dev/null
      %clone.sh%
      git config push.pushOption ci.skip
      git oracle bridge
      git oracle bridge --pull
