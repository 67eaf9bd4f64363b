"""Each of these fails if Prefect changes something that `prefect_internals` relies on.

Each takes the `api` fixture, because Prefect must not be imported before the tests' server is up.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest

from zhcorpus import ZhcorpusError
from zhcorpus.runtime import prefect_internals


def in_a_worker(function, folder):
    from prefect import flow, task

    from zhcorpus.runtime.runners.shard_runner import ShardRunner

    @flow(timeout_seconds=120)
    def parent():
        with ShardRunner(1, None, folder, "zhcorpus", print) as runner:
            return runner.map(task(function), [{}], [0], print)[0]

    return parent()


def test_prefects_own_signal_handler_still_exits(api):
    """If it no longer does, `raise_instead_of_exiting` can go."""
    from prefect.engine import handle_engine_signals

    with pytest.raises(SystemExit), handle_engine_signals():
        raise ConnectionError


def test_an_exit_in_a_worker_ends_the_run_and_does_not_hang_it(api, tmp_path):
    def leave():
        raise SystemExit(3)

    with pytest.raises(ZhcorpusError, match=r"SystemExit\(3\)"):
        in_a_worker(leave, tmp_path)


def test_settings_are_left_out_of_what_prefect_sends_with_a_task(api):
    from prefect.context import serialize_context
    from prefect.settings import get_current_settings

    with prefect_internals.settings_not_sent():
        assert serialize_context()["settings_context"] == {}
        assert get_current_settings().api.url == api
    assert serialize_context()["settings_context"] == prefect_internals.packed_settings() != {}


def test_a_worker_has_the_settings_although_they_are_not_sent(api, tmp_path):
    from prefect.settings import PREFECT_API_REQUEST_TIMEOUT, temporary_settings

    def request_timeout():
        from prefect.settings import get_current_settings

        return get_current_settings().api.request_timeout

    with temporary_settings({PREFECT_API_REQUEST_TIMEOUT: 61.5}):
        assert in_a_worker(request_timeout, tmp_path) == 61.5


def test_workers_start_before_a_large_dump_arrives_and_are_replaced_if_killed_while_they_wait(api, tmp_path):
    from prefect import flow, task

    from zhcorpus.runtime.runners.shard_runner import ShardRunner

    @flow(timeout_seconds=120)
    def waiting():
        others, notes = set(multiprocessing.active_children()), []
        with ShardRunner(2, None, tmp_path, "zhcorpus.errors", notes.append) as runner:
            runner.prepare_for(1000)
            assert set(multiprocessing.active_children()) == others
            runner.prepare_for(10**9)
            first, second = set(multiprocessing.active_children()) - others
            first.kill()
            second.join(60)  # A pool that has lost a worker ends the others.
            assert runner.map(task(lambda: 7), [{}], [1], lambda _: None) == [7]
        assert notes == ["A worker was killed. Its work goes to a new one."]

    waiting()


@contextmanager
def ctrl_c_pressed_at_new_children():
    """Send SIGINT again and again to each process that multiprocessing starts. Yields the ids of those processes."""
    others, reached, over = set(multiprocessing.active_children()), set(), threading.Event()

    def press():
        while not over.wait(0.02):
            for child in set(multiprocessing.active_children()) - others:
                with suppress(ProcessLookupError):
                    os.kill(child.pid, signal.SIGINT)
                reached.add(child.pid)

    presser = threading.Thread(target=press)
    presser.start()
    try:
        yield reached
    finally:
        over.set()
        presser.join()


@pytest.mark.parametrize("dump_size", [0, 10**9], ids=["started-by-a-task", "started-ahead"])
def test_ctrl_c_does_not_reach_a_worker_even_while_it_starts(api, tmp_path, capfd, dump_size):
    from prefect import flow, task

    from zhcorpus.runtime.runners.shard_runner import ShardRunner

    notes = []

    @flow(timeout_seconds=120)
    def id_of_the_worker():
        with ShardRunner(1, None, tmp_path, "zhcorpus.errors", notes.append) as runner:
            runner.prepare_for(dump_size)
            return runner.map(task(lambda: os.getpid()), [{}], [1], lambda _: None)[0]

    with ctrl_c_pressed_at_new_children() as reached:
        worker = id_of_the_worker()
    assert reached == {worker}
    assert notes == []
    assert "KeyboardInterrupt" not in capfd.readouterr().err
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])  # The caller still hears it.


KILLED_WHILE_SENDING = """
import os, signal, sys
from pathlib import Path
from prefect import flow, task
from zhcorpus.runtime.runners.shard_runner import ShardRunner

@task
def die_once(mark):
    from prefect.events.worker import EventsWorker

    if not mark.exists():
        mark.touch()
        _, options = EventsWorker._client_override
        dict(options)["event_queue"]._wlock.acquire()
        os.kill(os.getpid(), signal.SIGKILL)
    return "finished"

@flow
def parent(folder):
    with ShardRunner(1, None, folder, "zhcorpus.errors", print) as runner:
        return runner.map(die_once, [{"mark": folder / "died"}], [1], lambda _: None)[0]

print(parent(Path(sys.argv[1])))
"""


def test_a_worker_that_is_killed_while_it_sends_an_event_does_not_hang_the_exit(api, tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_SENDING, tmp_path], capture_output=True, text=True, timeout=120, check=True
    )
    assert done.stdout.splitlines() == ["A worker was killed. Its work goes to a new one.", "finished"]
    assert "Timed out" not in done.stderr
