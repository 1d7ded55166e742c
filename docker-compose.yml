# Set POSTGRES_PASSWORD (letters and digits) and PUBLIC_URL in a file named .env, then: docker compose up -d
x-standpoint: &standpoint
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://standpoint:${POSTGRES_PASSWORD:?Set it in .env}@postgres/standpoint
    REDIS_URL: redis://redis:6379/0
    PUBLIC_URL: ${PUBLIC_URL:-}
    STANDPOINT_LLM_URL: ${STANDPOINT_LLM_URL:-}
    STANDPOINT_LLM_KEY: ${STANDPOINT_LLM_KEY:-}
    STANDPOINT_LLM_MODELS: ${STANDPOINT_LLM_MODELS:-}
    STANDPOINT_LLM_TIMEOUT: ${STANDPOINT_LLM_TIMEOUT:-}
    STANDPOINT_LLM_CONCURRENCY: ${STANDPOINT_LLM_CONCURRENCY:-}
  volumes:
    - data:/data
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *standpoint
    command: [web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
  worker:
    <<: *standpoint
    command: [worker]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: standpoint
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, standpoint]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    # Jobs live in the database, so the broker has nothing worth keeping.
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
