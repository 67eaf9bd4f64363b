# docker compose -f docker/compose.yaml up --build --detach, and the UI is at http://127.0.0.1:4200.
name: zhcorpus

x-zhcorpus: &zhcorpus
  image: zhcorpus
  pull_policy: never
  init: true
  restart: unless-stopped
  environment:
    PREFECT_API_URL: http://server:4200/api
    ZHCORPUS_DATA_DIR: /app/data
  volumes:
    - data:/app/data

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: prefect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-prefect}  # the database has no published port
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=prefect]
      interval: 5s
      retries: 20

  server:
    <<: *zhcorpus
    build:
      context: ..
      dockerfile: docker/Dockerfile
    pull_policy: build
    command: [uvicorn, --factory, "zhcorpus.runtime.server.guard:prefect_server", --host=0.0.0.0, --port=4200, --no-access-log]
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://prefect:${POSTGRES_PASSWORD:-prefect}@postgres/prefect
      PREFECT_SERVER_UI_API_URL: /api
      ZHCORPUS_SERVER_NAME: server
      ZHCORPUS_DATA_DIR: /app/data
    ports:
      - 127.0.0.1:4200:4200
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:4200/api/health')"]
      interval: 5s
      start_period: 60s

  worker:
    <<: *zhcorpus
    # The first command makes a run that a reboot has cut off due again, and deploys the flow. Run only one worker.
    command:
      - sh
      - -c
      - >-
        python -m zhcorpus.runtime.server.container &&
        exec prefect worker start --pool=zhcorpus --type=process --install-policy=never --with-healthcheck
    depends_on:
      server: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/health')"]
      interval: 5s
      start_period: 60s

  dask-scheduler:
    <<: *zhcorpus
    profiles: [dask]
    command: [dask, scheduler, --no-dashboard]
    depends_on:
      server: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8786))"]
      interval: 5s
      start_period: 30s

  dask-worker:
    <<: *zhcorpus
    profiles: [dask]
    command: [dask, worker, "tcp://dask-scheduler:8786", --nworkers=-1, --nthreads=1, --no-dashboard]
    depends_on:
      dask-scheduler: {condition: service_healthy}

volumes:
  data:
  postgres:
