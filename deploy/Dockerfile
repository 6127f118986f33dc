# Build from the root of the clone: docker build -f deploy/Dockerfile .
FROM python:3.11-slim-bookworm

# For PDFs in any script.
RUN apt-get update \
 && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
 && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN python -m venv /opt/darkdiaries \
 && /opt/darkdiaries/bin/pip install --no-cache-dir '/src[postgres,celery]' -c /src/deploy/constraints.txt \
 && useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin darkdiaries \
 && install -d -o darkdiaries -g darkdiaries -m 700 /data /backups

ENV PATH=/opt/darkdiaries/bin:$PATH DARKDIARIES_DATA_DIR=/data DARKDIARIES_HOST=0.0.0.0 DARKDIARIES_PORT=8000
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=15s --start-period=60s \
  CMD ["python", "-c", "import http.client as h, os, sys; c = h.HTTPConnection('127.0.0.1', int(os.environ['DARKDIARIES_PORT']), timeout=12); c.request('GET', '/healthz'); r = c.getresponse(); print(r.read().decode()); sys.exit(r.status != 200)"]
ENTRYPOINT ["darkdiaries"]
CMD ["serve"]
