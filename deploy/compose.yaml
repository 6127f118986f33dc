# One box: the service on SQLite, behind Caddy, which gets the certificate. Settings go in .env in this folder.
name: darkdiaries

services:
  serve:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      DARKDIARIES_DATA_DIR: /data
      DARKDIARIES_HOST: 0.0.0.0
      DARKDIARIES_PORT: "8000"
    volumes:
      - data:/data
      # The service keeps its ledger of erasures and stops beside the backups.
      - backups:/backups
      # Uploads and restores pass through here, and may be too large for memory.
      - /tmp
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped
    stop_grace_period: 90s

  # Every night at 04:00 UTC.
  backup:
    extends: {service: serve}
    entrypoint: [sh, -c]
    command:
      - while sleep $$((86400 - ($$(date +%s) - 14400) % 86400)); do darkdiaries backup /backups --keep 14; done
    healthcheck: {disable: true}

  caddy:
    image: caddy:2.10-alpine
    environment:
      DARKDIARIES_PUBLIC_URL: ${DARKDIARIES_PUBLIC_URL:?set it in .env}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

volumes:
  data:
  backups:
  certificates:
