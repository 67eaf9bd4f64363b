"""Making a release from a script that has no `__main__` guard."""

import bz2
import signal
import subprocess
import sys

import pytest
from support.commands import environment, manifest, processes_of, run, wait_for

import zhcorpus
from zhcorpus.dump.local import SAMPLE

MAKE_A_RELEASE = """
import zhcorpus
release = zhcorpus.run(dump="zhwiki-20261201.xml.bz2", max_similar=10, no_train=True)
"""


def script(folder, code):
    (folder / "zhwiki-20261201.xml.bz2").write_bytes(bz2.compress(SAMPLE.read_bytes()))
    (folder / "example.py").write_text(code, encoding="utf-8")
    return [sys.executable, "example.py"]


@pytest.mark.slow
def test_a_release_is_made_from_a_running_event_loop_too_and_nothing_is_left(tmp_path):
    as_in_a_notebook = """
import asyncio, os, sys
async def cell():
    assert zhcorpus.run(dump="zhwiki-20261201.xml.bz2", max_similar=10, no_train=True) == release
asyncio.run(cell())
assert "prefect" not in sys.modules and "PREFECT_API_URL" not in os.environ
"""
    env = environment()
    run(command=script(tmp_path, MAKE_A_RELEASE + as_in_a_notebook), cwd=tmp_path, env=env)
    assert manifest(tmp_path / "data/zhwiki/latest")["counts"]["articles"] == 10
    assert processes_of(env) == []


@pytest.mark.slow
def test_interrupting_the_caller_stops_the_run(tmp_path):
    env = environment()
    with subprocess.Popen(script(tmp_path, MAKE_A_RELEASE), cwd=tmp_path, env=env, stderr=subprocess.DEVNULL) as caller:
        wait_for(lambda: processes_of(env, "zhcorpus.runtime.server.api_process"))
        caller.send_signal(signal.SIGINT)
    wait_for(lambda: not processes_of(env), 20)
    assert not (tmp_path / "data/zhwiki/latest").exists()


@pytest.mark.slow
@pytest.mark.before_release
def test_a_script_that_calls_the_flow_needs_no_guard_and_has_one_server(tmp_path):
    code = "from zhcorpus.flows.corpus import corpus\ncorpus(sample=True, no_train=True, workers=2)"
    temporary = {"PREFECT_SERVER_EPHEMERAL_ENABLED": "true", "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120"}
    env, servers = environment(PREFECT_HOME=str(tmp_path / "home"), **temporary), set()

    def has_ended():
        servers.update(server.pid for server in processes_of(env, "uvicorn"))
        return caller.poll() is not None

    with subprocess.Popen(script(tmp_path, code), cwd=tmp_path, env=env) as caller:
        wait_for(has_ended, 240, 0.5)
    assert (caller.returncode, len(servers)) == (0, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"varient": "zh-tw"}, "'varient' is not an option"),
        pytest.param({"dump": "absent.bz2"}, "absent.bz2 is not there", marks=pytest.mark.slow),
    ],
)
def test_a_failure_is_raised_in_the_caller(tmp_path, options, message):
    with pytest.raises(zhcorpus.ZhcorpusError, match=message):
        zhcorpus.run(**{"dump": SAMPLE, "data_dir": tmp_path} | options)
