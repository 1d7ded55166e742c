# Set POSTGRES_PASSWORD (letters and digits) and PUBLIC_URL in a file named .env, then: docker compose up -d
# Any other setting in .env reaches Standpoint too.
x-standpoint: &standpoint
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgresql://standpoint:${POSTGRES_PASSWORD:?Set it in .env}@postgres/standpoint
    REDIS_URL: redis://redis:6379/0
    STANDPOINT_DATA: /data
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
