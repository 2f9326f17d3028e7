# Needs a .env file with two secrets of your own: see docs/deployment.md.
name: fvclab

x-fvclab: &fvclab
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  environment:
    DATABASE_URL: postgresql://fvclab:${POSTGRES_PASSWORD:?set it in .env}@postgres/fvclab
    CELERY_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
    FVCLAB_SITE_URL: ${FVCLAB_SITE_URL:-http://127.0.0.1:8000}
    FVCLAB_TRUSTED_PROXY: ${FVCLAB_TRUSTED_PROXY:-}
    FVCLAB_SPEAKER_MODEL: ${FVCLAB_SPEAKER_MODEL:-}
    FVCLAB_TIME_ZONE: ${FVCLAB_TIME_ZONE:-}
    FVCLAB_CORES: ${FVCLAB_CORES:-}
    FVCLAB_WEB_PROCESSES: ${FVCLAB_WEB_PROCESSES:-}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-worker: &worker
  <<: *fvclab
  healthcheck: {test: [CMD, fvclab, health, worker], interval: 60s, start_period: 60s}

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    user: postgres
    environment:
      POSTGRES_USER: fvclab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, fvclab], interval: 5s, retries: 20}

  redis:
    image: redis:7
    restart: unless-stopped
    user: redis
    # It keeps nothing: the database owns the jobs.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck: {test: [CMD-SHELL, "redis-cli ping | grep -q PONG"], interval: 5s, retries: 20}

  web:
    <<: *fvclab
    command: [web, --listen, "0.0.0.0:8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 30s
      start_period: 60s

  worker:
    <<: *worker
    command: [worker, --queue, long]

  short-worker:
    <<: *worker
    command: [worker, --queue, short]

  bulk-worker:
    <<: *worker
    command: [worker, --queue, bulk]

  sweeper:
    <<: *fvclab
    command: [sweeper]
    healthcheck: {test: [CMD, fvclab, health, sweeper], interval: 60s, start_period: 60s}

volumes:
  data:
  database:
