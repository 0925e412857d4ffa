permissions:
  contents: write
  issues: write
  pull-requests: write
  statuses: write

jobs:
  bridge:
    runs-on: ubuntu-latest
    concurrency: git-oracle-bridge-${{ github.event_name == 'pull_request' && github.event.pull_request.number || '' }}
    steps:
      %install%
      - name: Bridge
        env:
          GIT_ORACLE_TOKEN: ${{ %token% }}
          GIT_ORACLE_WEBHOOK: ${{ secrets.GIT_ORACLE_WEBHOOK }}
          PULL: ${{ github.event_name == 'pull_request' && github.event.action != 'closed' && github.event.pull_request.number || '' }}
        run: |
          %clone.sh%
          git oracle bridge ${PULL:+--pull "$PULL"}
