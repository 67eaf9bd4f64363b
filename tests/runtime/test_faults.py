"""Runs that are killed, and disks that fail. Set KILLS=54 to try each way in each step three times."""

import os
import random
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from support.commands import ZHCORPUS, contents, environment, processes_of, run, wait_for

from zhcorpus.corpus.releases import Releases

pytestmark = pytest.mark.slow
# What appears in the wiki's folder as each step begins.
STEPS = {
    "convert": "work/*/convert/*",
    "publish": ".publishing",
    "extract": "work/*/extract/*",
    "download": "work/downloads/*/*.part",
    "train": "work/*/tokenizer/*",
    "select": "work/*/select/*",
}
WAYS = ("worker", "everything", "ctrl-c")
KILLS = [(list(STEPS)[n % 6], WAYS[(n + n // 6) % 3], n) for n in range(int(os.environ.get("KILLS", "3")))]


@pytest.mark.parametrize(("step", "way", "seed"), KILLS)
def test_a_killed_run_loses_nothing(site, parts, undisturbed, tmp_path, step, way, seed):
    site.export("2026-12-01", *parts)
    site.faults = ["trickle"] * 2
    words, env, wiki = ["run", "--mirror", site.url, "--data-dir", str(tmp_path)], environment(), tmp_path / "zhwiki"
    chance = random.Random(seed)
    process = subprocess.Popen([*ZHCORPUS, *words], env=env, start_new_session=True, stderr=subprocess.PIPE, text=True)
    wait_for(lambda: process.poll() is not None or any(wiki.glob(STEPS[step])))
    time.sleep(chance.uniform(0, 0.1 if step in ("publish", "select") else 0.5))
    with suppress(psutil.Error, ProcessLookupError):
        workers = [member for member in processes_of(env) if "--multiprocessing-fork" in member.cmdline()]
        if way == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        elif way == "everything":
            for member in processes_of(env):
                member.kill()
        else:  # in a step that has no workers, the run's own process does the work
            (chance.choice(workers) if workers else process).kill()
    said = process.communicate(timeout=120)[1]
    assert "Traceback" not in said
    if way == "worker" and workers:
        assert process.returncode == 0, said
    wait_for(lambda: not processes_of(env), 15)

    latest = Releases(wiki).latest()
    assert latest is None or not latest.damage()
    finished = {record: record.stat().st_mtime_ns for record in wiki.glob("work/*/*/[!.]*/record.json")}
    run(*words)
    assert contents(wiki / "latest").items() >= undisturbed.items()
    assert all(record.stat().st_mtime_ns == stamp for record, stamp in finished.items())
    assert not list(wiki.rglob("*.tmp"))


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
