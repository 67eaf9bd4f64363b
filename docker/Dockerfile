# Build from the project's folder: docker build -f docker/Dockerfile .
ARG BASE=python:3.11-slim
FROM ${BASE}

COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY src /source/src
COPY flows /source/flows
COPY tasks /source/tasks
RUN python3 -m venv /opt/zhcorpus \
    && /opt/zhcorpus/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[push]' \
    && rm -rf /source \
    && useradd --create-home --uid 1000 zhcorpus \
    && install -d -o zhcorpus /app /app/data

ENV PATH=/opt/zhcorpus/bin:/usr/local/bin:/usr/bin:/bin \
    DO_NOT_TRACK=1 \
    PREFECT_SERVER_ANALYTICS_ENABLED=false \
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY=false \
    PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS=false \
    PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT=false \
    PREFECT_UI_STATIC_DIRECTORY=/home/zhcorpus/ui \
    NUMBA_CACHE_DIR=/app/data/.numba
USER zhcorpus
WORKDIR /app
COPY flows/prefect.yaml ./
CMD ["zhcorpus", "--help"]
