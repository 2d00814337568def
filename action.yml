name: PRGenie
description: Triage pull requests and answer comment commands. It reads through the API and never checks out a pull request.

inputs:
  model-url:
    description: The base URL of an OpenAI-compatible server, ending in /v1.
    required: true
  model-key:
    description: The server's API key.
  model:
    description: The model's name, where the server has several.
  unasked-hosted:
    description: Set to true to let events that no person asked for spend tokens on a hosted model.
    default: "false"
  window:
    description: How far back a scheduled run looks.
    default: 1h
  token:
    description: The GitHub token to read and post with.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # No cache: any workflow that can write one could change what is built here.
    - uses: actions/setup-go@v6.0.0
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build PRGenie
      shell: bash
      working-directory: ${{ github.action_path }}
      run: CGO_ENABLED=0 go build -trimpath -o "$RUNNER_TEMP/prgenie/" ./cmd/gh-prgenie

    # The event is read from its file, and inputs travel as variables: neither becomes shell text.
    - name: Handle the event
      shell: bash
      env:
        GITHUB_PAT: ${{ inputs.token }}
        VLLM_BASE_URL: ${{ inputs.model-url }}
        VLLM_API_KEY: ${{ inputs.model-key }}
        VLLM_MODEL: ${{ inputs.model }}
        LLM_UNASKED_HOSTED: ${{ inputs.unasked-hosted }}
        PRGENIE_DATA_DIR: ${{ runner.temp }}/prgenie/store
        WINDOW: ${{ inputs.window }}
      run: GH_HOST="${GITHUB_SERVER_URL#*://}" "$RUNNER_TEMP/prgenie/gh-prgenie" relay event --window "$WINDOW"
