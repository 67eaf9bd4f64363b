"""Runs that are killed, and disks that fail. Set KILLS=56 to kill each step seven times."""

import os
import random
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from support.commands import ZHCORPUS, contents, environment, processes_of, run, wait_for

from zhcorpus.release.store import Releases

pytestmark = pytest.mark.slow
# What appears in the data directory as each step begins, and stays, and for about how many seconds the step goes on.
STEPS = {
    "convert": ("zhwiki/work/*/convert/*", 1.5),
    "publish": ("zhwiki/work/*/tokenizer/*/record.json", 0.1),
    "extract": ("zhwiki/work/*/extract/*", 0.5),
    "download": ("zhwiki/work/downloads/*/*.bz2*", 0.5),
    "train": ("zhwiki/work/*/tokenizer/*", 2),
    "select": ("zhwiki/work/*/select/*", 0.1),
    "library": ("zhwiki/work/*/library/*", 0.1),
    "start": (".prefect/prefect.db", 4),
}
WAYS = ("worker", "everything", "ctrl-c")
KILLS = [(list(STEPS)[n % len(STEPS)], WAYS[n % 3], n) for n in range(int(os.environ.get("KILLS", "3")))]


def as_in_a_terminal():
    """A test run in the background ignores Ctrl-C, and its children would inherit that."""
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize(("step", "way", "seed"), KILLS)
def test_a_killed_run_loses_nothing(site, parts, undisturbed, tmp_path, step, way, seed):
    site.export("2026-12-01", *parts)
    site.faults = ["trickle"] * 2
    words, env, wiki = ["run", "--mirror", site.url, "--data-dir", str(tmp_path)], environment(), tmp_path / "zhwiki"
    chance = random.Random(seed)
    process = subprocess.Popen(
        [*ZHCORPUS, *words], env=env, preexec_fn=as_in_a_terminal, stderr=subprocess.PIPE, text=True
    )
    sign, seconds = STEPS[step]
    wait_for(lambda: process.poll() is not None or any(tmp_path.glob(sign)), pause=0.005)
    time.sleep(chance.uniform(0, seconds))
    assert process.poll() is None, "the run was over before the kill"
    members = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    workers = processes_of(env, "--multiprocessing-fork")
    with suppress(psutil.NoSuchProcess):
        if way == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        elif way == "everything":
            for member in members:
                member.kill()
        else:  # in a step that has no workers, the run's own process does the work
            (chance.choice(workers) if workers else process).kill()
    said = process.communicate(timeout=120)[1]
    assert "Traceback" not in said
    assert (process.returncode == 0) == (way == "worker" and bool(workers)), said
    wait_for(lambda: not processes_of(env), 15)

    latest = Releases(wiki).latest()
    assert latest is None or not latest.damage()
    finished = {record: record.stat().st_mtime_ns for record in wiki.glob("work/*/*/[!.]*/record.json")}
    run(*words)
    assert contents(wiki / "latest").items() >= undisturbed.items()
    assert all(record.stat().st_mtime_ns == stamp for record, stamp in finished.items())
    assert not list(wiki.rglob("*.tmp"))


def test_a_killed_server_is_named_and_the_run_can_go_on(tmp_path):
    words, env = ["run", "--sample", "--no-train", "--data-dir", str(tmp_path)], environment()
    process = subprocess.Popen([*ZHCORPUS, *words, "--workers", "1"], env=env, stderr=subprocess.PIPE, text=True)
    wait_for(lambda: processes_of(env, "--multiprocessing-fork"))
    (server,) = processes_of(env, "zhcorpus.runtime.server.api_process")
    server.kill()
    *bars, error = process.communicate(timeout=240)[1].splitlines()
    assert process.returncode == 1 and "stopped answering" in error and all(bar.startswith("extract") for bar in bars)
    run(*words)


@pytest.mark.before_release
def test_two_runs_at_once_make_one_sound_release(site, parts, undisturbed, tmp_path):
    site.export("2026-12-01", *parts)
    command = [*ZHCORPUS, "run", "--mirror", site.url, "--data-dir", tmp_path]
    both = [subprocess.Popen(command, env=environment()) for _ in range(2)]
    assert [process.wait(200) for process in both] == [0, 0]
    (release,) = Releases(tmp_path / "zhwiki").all()
    assert not release.damage() and contents(release.path).items() >= undisturbed.items()


@contextmanager
def mounted(folder, options):
    folder.mkdir(parents=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("cannot mount a tmpfs")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.before_release
def test_a_full_disk_is_named_and_the_run_can_go_on(small_dump, tmp_path):
    words = ["run", "--dump", small_dump, "--data-dir", tmp_path, "--no-train"]
    with mounted(tmp_path / "zhwiki", "size=300k"):
        assert "Error: No space left on device" in run(*words, check=False).stderr
        assert Releases(tmp_path / "zhwiki").all() == []
        subprocess.run(["mount", "-o", "remount,size=9m", tmp_path / "zhwiki"], check=True)
        run(*words)


@pytest.mark.parametrize(("options", "fault"), [("ro", "Read-only file system"), ("size=100k", "disk space")])
def test_a_data_directory_that_cannot_take_a_run_is_named(tmp_path, options, fault):
    with mounted(tmp_path / "data", options):
        said = run("run", "--sample", "--data-dir", tmp_path / "data", check=False).stderr
    assert fault in said and str(tmp_path / "data") in said
