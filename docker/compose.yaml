# docker compose -f docker/compose.yaml up --build --detach, and the UI is at http://127.0.0.1:4200.
# Any user of a Linux host can reach a container's ports, published or not. So PostgreSQL and Dask listen on no network.
name: zhcorpus

x-zhcorpus: &zhcorpus
  image: zhcorpus
  pull_policy: never
  init: true
  restart: unless-stopped
  environment:
    PREFECT_API_URL: http://server:4200/api
    PREFECT_API_AUTH_STRING:  # your own user:password, if it is set; otherwise the server makes one
    ZHCORPUS_DATA_DIR: /app/data
  volumes:
    - data:/app/data

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    network_mode: none
    environment:
      POSTGRES_USER: prefect
      POSTGRES_PASSWORD: prefect  # it opens nothing: the only way in is the socket in the volume
    volumes:
      - postgres:/var/lib/postgresql/data
      - postgres-socket:/var/run/postgresql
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
    command:
      [uvicorn, --factory, "zhcorpus.runtime.server.guard:prefect_server", --host=0.0.0.0, --port=4200, --no-access-log]
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://prefect@/prefect?host=/var/run/postgresql
      PREFECT_API_AUTH_STRING:
      PREFECT_SERVER_UI_API_URL: /api
      ZHCORPUS_SERVER_NAME: server
      ZHCORPUS_DATA_DIR: /app/data
    volumes:
      - data:/app/data
      - postgres-socket:/var/run/postgresql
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
    extra_hosts:
      - dask-scheduler:127.0.0.1  # Dask runs whatever it is sent, so it shares this container's loopback
    depends_on:
      server: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/health')"]
      interval: 5s
      start_period: 60s

  dask-scheduler:
    <<: *zhcorpus
    profiles: [dask]
    network_mode: service:worker
    command: [dask, scheduler, --host=127.0.0.1, --no-dashboard, "--dashboard-address=127.0.0.1:8787"]
    depends_on:
      worker: {condition: service_started, restart: true}
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8786))"]
      interval: 5s
      start_period: 30s

  dask-worker:
    <<: *zhcorpus
    profiles: [dask]
    network_mode: service:worker
    command:
      - dask
      - worker
      - tcp://127.0.0.1:8786
      - --host=127.0.0.1
      - --nworkers=-1
      - --nthreads=1
      - --no-dashboard
      - --dashboard-address=127.0.0.1:0
    depends_on:
      worker: {condition: service_started, restart: true}
      dask-scheduler: {condition: service_healthy}

volumes:
  data:
  postgres:
  postgres-socket:
