"""What the worker's container does each time it starts, as `zhcorpus serve` does: resume runs, and deploy the flow."""

import os
from pathlib import Path

from zhcorpus.runtime.server.environment import CLIENT_PASSWORD, DATA_DIR
from zhcorpus.runtime.server.home import Home


def main() -> None:
    home = Home(Path(os.environ[DATA_DIR]))
    if CLIENT_PASSWORD not in os.environ:
        # Prefect reads this file, so the worker has the password, and so has `docker compose exec worker prefect`.
        Path(".env").touch(mode=0o600)
        Path(".env").write_text(f"{CLIENT_PASSWORD}='{home.password()}'\n", encoding="utf-8")
    from zhcorpus.runtime.server import client, deployment

    client.check_reachable()
    client.close_dead_runs(deployment.WORK_POOL)
    print(*deployment.register(home.data_dir, {}), sep="\n")


if __name__ == "__main__":
    main()
