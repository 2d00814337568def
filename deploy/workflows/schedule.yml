# Copy to .github/workflows/, and put your own fork and commit in the "uses" line.
# It triages what has changed lately, and needs no pull_request_target.
name: PRGenie on a schedule

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions: {}

jobs:
  prgenie:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    concurrency: prgenie-schedule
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
          # Longer than the interval, since GitHub starts scheduled runs late. Nothing is posted twice.
          window: 2h
