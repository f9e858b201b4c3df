# readtrace on one server, behind HTTPS. docs/deployment.md says how to start it, and what .env may hold.
name: readtrace

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

x-settings: &settings
  READTRACE_DATA_DIR: /data
  READTRACE_MODEL_DIR: /models
  READTRACE_SECRETS_DIR: /secrets/readtrace  # the addresses of PostgreSQL and Redis, with their passwords
  READTRACE_PUBLIC_URL: https://${PUBLIC_HOST:-localhost}
  # The API's port is not published, so only this server and its containers reach it.
  READTRACE_TRUSTED_PROXIES: ${READTRACE_TRUSTED_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
  READTRACE_HEARTBEAT_FILE: /tmp/heartbeat

x-readtrace: &readtrace
  <<: *confined
  build: {context: ., target: cpu}
  user: "10001:10001"
  init: true
  env_file: [{path: .env, required: false}]
  environment: *settings
  volumes:
    - files:/data
    - models:/models
    - readtrace-secrets:/secrets/readtrace:ro
  stop_grace_period: 30s

x-worker: &worker
  <<: *readtrace
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD-SHELL, "find /tmp/heartbeat -mmin -3 | grep -q ."]
    interval: 15s
    start_period: 20m  # the first start downloads the speech model

services:
  proxy:
    <<: *confined
    build: {context: ., target: proxy}
    user: "10002:10002"
    environment:
      PUBLIC_HOST: ${PUBLIC_HOST:-localhost}
      CERTIFICATE: ${CERTIFICATE:-automatic}
    ports: ["80:8080", "443:8443"]
    volumes:
      - proxy:/data/caddy
      - ./certificate:/certificate:ro
    depends_on:
      api: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8081/"]
      interval: 15s
    stop_grace_period: 30s

  api:
    <<: *readtrace
    command: [serve, --host, 0.0.0.0, --port, "8000", --metrics-port, "9000"]
    deploy: {replicas: "${API_PROCESSES:-2}"}
    depends_on:
      migrate: {condition: service_completed_successfully}
    ulimits: {nofile: 65536}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          from http.client import HTTPConnection
          api = HTTPConnection("127.0.0.1:8000")
          api.request("GET", "/readyz")
          raise SystemExit(api.getresponse().status != 200)
      interval: 10s
      timeout: 10s
      start_period: 60s

  # Apart from speech, so that a long transcription holds up no sealing.
  worker:
    <<: *worker
    command: [worker, --queue, default]
    deploy: {replicas: "${WORKERS:-1}"}

  speech:
    <<: *worker
    command: [worker, --queue, speech]
    deploy: {replicas: "${SPEECH_WORKERS:-1}"}

  speech-gpu:
    <<: *worker
    profiles: [gpu]
    build: {context: ., target: gpu}
    command: [worker, --queue, speech]
    environment:
      <<: *settings
      READTRACE_SPEECH_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  migrate:
    <<: *readtrace
    restart: "no"
    command: [migrate]
    depends_on:
      postgres: {condition: service_healthy}

  # Each server's password has a volume of its own, so that neither can read the other's.
  passwords:
    <<: *confined
    restart: "no"
    build: {context: ., target: cpu}
    user: "10001:10001"
    network_mode: none
    entrypoint: [sh, /opt/passwords.sh, /secrets]
    volumes:
      - readtrace-secrets:/secrets/readtrace
      - postgres-secrets:/secrets/postgres
      - redis-secrets:/secrets/redis

  postgres:
    <<: *confined
    image: postgres:15-bookworm
    user: postgres
    # By default its log quotes the statement that failed, and the values of a row that was refused.
    command:
      - postgres
      - --log_error_verbosity=terse
      - --log_min_error_statement=panic
      - --max_connections=200
      - --shared_buffers=512MB
    environment:
      POSTGRES_USER: readtrace
      POSTGRES_PASSWORD_FILE: /secrets/postgres/password
    volumes:
      - database:/var/lib/postgresql/data
      - postgres-secrets:/secrets/postgres:ro
    depends_on:
      passwords: {condition: service_completed_successfully}
    shm_size: 256m
    healthcheck:
      # Over TCP: during its first set-up the server answers on its socket, and then restarts.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, readtrace]
      interval: 5s
      start_period: 60s
    stop_grace_period: 60s

  # It holds only job ids, which the workers send again from the database, so it saves nothing.
  redis:
    <<: *confined
    image: redis:7.2-bookworm
    user: redis
    command: [redis-server, /secrets/redis/redis.conf, --save, ""]
    volumes:
      - redis-secrets:/secrets/redis:ro
    depends_on:
      passwords: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/redis/password) redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s

volumes:
  database:
  files:
  models:
  proxy:
  readtrace-secrets:
  postgres-secrets:
  redis-secrets:
