# Copy to .github/workflows/, and put your own fork and commit in the "uses" line.
#
# pull_request_target holds a write token and the secrets, even for a stranger's
# pull request. Never add a step that checks out or runs that pull request.
name: PRGenie

on:
  pull_request_target:
    types: [opened, reopened, ready_for_review, synchronize]
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions: {}

jobs:
  prgenie:
    # This only saves runs: PRGenie checks the command and its author's permission itself.
    if: github.event_name == 'pull_request_target' || (startsWith(github.event.comment.body, '/') && github.event.sender.type != 'Bot')
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # Pushes queue behind each other. Each command has its own group, so that none is dropped.
    concurrency: prgenie-${{ github.event.comment.id || github.event.pull_request.number }}
    permissions:
      contents: read
      issues: write
      pull-requests: write
      statuses: write
      checks: read
    steps:
      - uses: OWNER/gh-prgenie@COMMIT
        with:
          model-url: ${{ secrets.VLLM_BASE_URL }}
          model-key: ${{ secrets.VLLM_API_KEY }}
