# Both use the git-oracle that is on PATH. A hook that passes is shown only if it is verbose.
- id: oracle-pre-commit
  name: git oracle (pending questions)
  entry: hooks/pre-commit
  language: script
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
- id: oracle-pre-push
  name: git oracle (verify, and sync if oracle.autoSync is set)
  entry: hooks/pre-push
  language: script
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true
