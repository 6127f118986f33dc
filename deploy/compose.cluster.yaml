# Two servers and two workers, on PostgreSQL and Redis. Settings go in .env in this folder.
name: darkdiaries

x-shared: &shared
  extends: {file: compose.yaml, service: serve}
  environment:
    DARKDIARIES_DATABASE_URL: postgresql://darkdiaries:${POSTGRES_PASSWORD:?set it in .env}@postgres/darkdiaries
    DARKDIARIES_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
  deploy: {replicas: 2}

services:
  serve: *shared

  worker:
    <<: *shared
    command: [worker]
    # A worker has no port. The servers' /healthz speaks for it.
    healthcheck: {disable: true}

  backup:
    <<: *shared
    extends: {file: compose.yaml, service: backup}
    deploy: {replicas: 1}

  caddy:
    extends: {file: compose.yaml, service: caddy}

  postgres:
    image: postgres:17-bookworm
    command: [postgres, -c, max_connections=200, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: darkdiaries
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, darkdiaries]
      interval: 5s
    restart: unless-stopped

  # It holds nothing that needs keeping.
  redis:
    image: redis:7.2-alpine
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    restart: unless-stopped

volumes:
  data:
  backups:
  certificates:
  postgres:
