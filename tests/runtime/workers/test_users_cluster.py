import subprocess
import sys
from contextlib import ExitStack

import pytest
from support.commands import ZHCORPUS, contents, environment, free_port, processes_of, run, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster():
    """A scheduler's address, and a function that starts a worker after running some Python in it."""
    env, port = environment(), free_port()
    address, local = (
        f"tcp://127.0.0.1:{port}",
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    with ExitStack() as stack:

        def start(*words):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-m", "dask", *words, *local], env=env))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", str(port))
        yield (
            address,
            lambda first="pass": start("worker", address, "--nthreads", "1", "--no-nanny", "--preload", first),
        )
    wait_for(lambda: not processes_of(env), 10)


@pytest.mark.before_release
def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(cluster, site, parts, undisturbed, tmp_path):
    address, start_worker = cluster
    victim, _ = start_worker("import zhcorpus"), start_worker("import zhcorpus")
    site.export("2026-12-01", *parts)
    process = subprocess.Popen(
        [*ZHCORPUS, "run", "--mirror", site.url, "--data-dir", tmp_path, "--dask", address], env=environment()
    )
    wait_for(lambda: process.poll() is not None or len(list(tmp_path.glob("zhwiki/work/*/convert/*"))) >= 2)
    assert process.poll() is None
    victim.kill()
    assert process.wait(200) == 0
    assert contents(tmp_path / "zhwiki/latest").items() >= undisturbed.items()


@pytest.mark.parametrize(
    ("first", "fault"),
    [
        ("import zhcorpus.steps.code as c; c.release_code_version = lambda: 'other'", "another version"),
        ("import os; os.access = lambda *_: False", "cannot see and write"),
        (
            "import prefect.client.orchestration as o; o.SyncPrefectClient.api_healthcheck = lambda _: OSError()",
            "cannot reach",
        ),
    ],
    ids=["version", "directory", "api"],
)
@pytest.mark.before_release
def test_an_unfit_worker_is_named_before_any_work(cluster, tmp_path, first, fault):
    address, start_worker = cluster
    start_worker(first)
    assert fault in run("run", "--sample", "--data-dir", tmp_path, "--dask", address, check=False).stderr
    assert not (tmp_path / "zhwiki" / "work").exists()
