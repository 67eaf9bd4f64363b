"""Connecting to the cluster that --dask names, with a check that each of its workers can do the work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from distributed import Client
from prefect.settings import get_current_settings

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import temporary_name
from zhcorpus.steps.code import release_code_version

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 30


@contextmanager
def users_cluster(address: str, folder: Path) -> Iterator[Client]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ZhcorpusError(f"No Dask scheduler answers at {address}: check --dask.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise ZhcorpusError(f"The Dask cluster at {address} has no workers.") from error
        _check_workers(client, folder)
        yield client


def _check_workers(client: Client, folder: Path) -> None:
    version, api = release_code_version(), str(get_current_settings().api.url)
    probe = temporary_name(folder / "probe")

    def fault() -> str | None:
        """Dask sends a nested function's code along, so even a worker that lacks zhcorpus can run this."""
        import os

        try:
            from prefect.client.orchestration import SyncPrefectClient

            import zhcorpus.steps.code
        except ImportError:
            return "does not have zhcorpus: install this version there"
        if zhcorpus.steps.code.release_code_version() != version:
            return "has another version of zhcorpus or of a library that decides the corpus: install the same there"
        if not (probe.exists() and os.access(probe.parent, os.W_OK)):
            return f"cannot see and write {folder}: mount it there at the same path"
        with SyncPrefectClient(api) as prefect:
            if prefect.api_healthcheck():
                return f"cannot reach the Prefect API at {api}: set PREFECT_API_URL to a server that it can"
        return None

    probe.touch()
    try:
        faults = client.run(fault)
    finally:
        probe.unlink()
    for worker, problem in sorted(faults.items()):
        if problem:
            raise ZhcorpusError(f"The Dask worker at {worker} {problem}.")
