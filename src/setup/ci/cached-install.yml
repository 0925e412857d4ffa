- uses: actions/cache/restore@%cache%
  id: cache
  with:
    path: .git-oracle
    key: git-oracle-${{ runner.os }}-${{ runner.arch }}-%revision%
%install.yml%
# At once, since a job that fails later would save nothing.
- uses: actions/cache/save@%cache%
  if: steps.cache.outputs.cache-hit != 'true'
  with:
    path: .git-oracle
    key: git-oracle-${{ runner.os }}-${{ runner.arch }}-%revision%
