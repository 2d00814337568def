# The relay as a GitHub App, with Nemotron 3 Super on four GPUs. See docs/deployment.md.
name: prgenie

services:
  relay:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # Only its owner can read the App's key.
    user: ${PRGENIE_USER:?set it to the UID:GID that owns PRGENIE_DIR}
    env_file: ${PRGENIE_DIR:?set it to the folder that create-app wrote}/prgenie-app.env
    environment:
      GITHUB_PRIVATE_KEY_PATH: /run/secrets/app-key
      VLLM_BASE_URL: http://vllm:8000/v1
    secrets: [app-key]
    volumes:
      - type: bind
        source: ${PRGENIE_DIR}/store
        target: /data
        bind: {create_host_path: false}
    ports: ["127.0.0.1:8080:8080"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 45s
    restart: unless-stopped
    logging: &bounded
      driver: local
    depends_on:
      vllm: {condition: service_healthy}

  # It has no key, so its port is not published.
  vllm:
    image: vllm/vllm-openai:v0.22.0
    entrypoint: [vllm, serve]
    command:
      - nvidia/NVIDIA-Nemotron-3-Super-120B-A12B-FP8
      - --revision=${MODEL_REVISION:?set it to a commit of the model, whose code vLLM runs}
      - --code-revision=${MODEL_REVISION}
      - --trust-remote-code
      - --served-model-name=nvidia/nemotron-3-super-120b-a12b
      - --tensor-parallel-size=4
      - --data-parallel-size=${VLLM_REPLICAS:-1}
      - --kv-cache-dtype=fp8
      - --reasoning-parser=nemotron_v3
      - --enable-auto-tool-choice
      - --tool-call-parser=qwen3_coder
      - --enable-prefix-caching
      - --enable-prompt-tokens-details
      - --scheduling-policy=priority
    environment: [HF_TOKEN]
    volumes: ["models:/root/.cache/huggingface"]
    shm_size: 16g
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request; urllib.request.urlopen('http://localhost:8000/health')"]
      interval: 15s
      # The first start downloads the weights.
      start_period: 2h
    restart: unless-stopped
    logging: *bounded

secrets:
  app-key:
    file: ${PRGENIE_DIR}/prgenie-app.pem

volumes:
  models:
