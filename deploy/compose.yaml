# See docs/production.md. The site listens on the host's loopback; put a proxy with TLS in front of it.
name: nerboard

x-nerboard: &nerboard
  image: nerboard
  pull_policy: never
  init: true
  restart: unless-stopped
  environment:
    NERBOARD_URL: ${NERBOARD_URL:?Set NERBOARD_URL to the public address}
    NERBOARD_NAME: ${NERBOARD_NAME:-}
    STORAGE_URL: ${STORAGE_URL:-}
    EMAIL_URL: ${EMAIL_URL:-}
    NERBOARD_MAIL_FROM: ${NERBOARD_MAIL_FROM:-}
    NERBOARD_UPLOAD_MB: ${NERBOARD_UPLOAD_MB:-}
    NERBOARD_THREADS: ${NERBOARD_THREADS:-}
    NERBOARD_LOG_LEVEL: ${NERBOARD_LOG_LEVEL:-}
    SECRET_KEY: ${SECRET_KEY:-}
    NERBOARD_GITHUB_ID: ${NERBOARD_GITHUB_ID:-}
    NERBOARD_GITHUB_SECRET: ${NERBOARD_GITHUB_SECRET:-}
    NERBOARD_ORCID_ID: ${NERBOARD_ORCID_ID:-}
    NERBOARD_ORCID_SECRET: ${NERBOARD_ORCID_SECRET:-}
    NERBOARD_OIDC_ISSUER: ${NERBOARD_OIDC_ISSUER:-}
    NERBOARD_OIDC_ID: ${NERBOARD_OIDC_ID:-}
    NERBOARD_OIDC_SECRET: ${NERBOARD_OIDC_SECRET:-}
    NERBOARD_OIDC_NAME: ${NERBOARD_OIDC_NAME:-}
    DATABASE_URL: postgres://nerboard:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}@database/nerboard
    REDIS_URL: redis://broker/0
  volumes:
    - data:/data
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_started }

services:
  web:
    <<: *nerboard
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: web --bind 0.0.0.0:8000
    ports:
      - 127.0.0.1:8000:8000
  score:
    <<: *nerboard
    command: worker --queues score
    deploy: { replicas: 2 }
  bulk:
    <<: *nerboard
    command: worker --queues bulk
    deploy: { replicas: 2 }
  train:
    <<: *nerboard
    command: worker --queues train
  scheduler:
    <<: *nerboard
    command: scheduler

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: nerboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U nerboard
      interval: 5s
  broker:
    # It needs no volume: the scheduler sends lost messages again from the database.
    image: redis:7
    restart: unless-stopped

volumes:
  data:
  database:
