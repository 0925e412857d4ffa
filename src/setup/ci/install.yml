- name: Install git-oracle
  env:
    INSTALLED: ${{ github.workspace }}/.git-oracle
    GIT_ORACLE_SOURCE: ${{ vars.GIT_ORACLE_SOURCE }}
  run: |
    %install.sh%
    echo "$INSTALLED/bin" >>"$GITHUB_PATH"
