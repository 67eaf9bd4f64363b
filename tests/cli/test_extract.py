import json
import os
import signal
import subprocess
import sys
import time

import pytest
from support.commands import ZHCORPUS, call, environment, processes_of, run, wait_for
from support.dumps import dump_xml, invented_pages, page, write_dump
from support.releases import make_release

PAGES = [
    *invented_pages(300),
    page(900, "同", "一樣的文字。"),
    page(901, "也同", "一样的文字。"),
    page(902, "歧", "甲{{disambig}}"),
    page(903, "鄰", "它在[[站]]旁邊。"),
    page(904, "站", "洛汶屬於{{線|甲}}。\n== 歷史 ==\n它很舊。"),
    page(905, "Template:線", "{{{1}}}線", 10),
]


@pytest.mark.parametrize(
    ("name", "settings", "options"),
    [
        ("wiki.txt", {}, []),
        ("validation.jsonl", {}, ["--split", "validation"]),
        ("wiki.jsonl", {}, []),
        ("all.parquet", {"format": "markdown"}, []),
        ("pieces.jsonl", {"variant": "zh-tw", "format": "markdown"}, ["--unit", "section"]),
    ],
)
def test_the_file_equals_the_export_of_a_release(tmp_path, capsys, name, settings, options):
    release = make_release(tmp_path, pages=PAGES, no_train=True, **settings)
    (dump,) = tmp_path.glob("*.xml")
    ours, exported = tmp_path / "out" / name, tmp_path / name
    as_for_run = [word for setting, value in settings.items() for word in (f"--{setting}", value)]
    assert call(capsys, "extract", dump, "--out", ours, *as_for_run, *options)[0] == 0
    assert call(capsys, "export", release.path, exported, *options)[0] == 0
    assert ours.read_bytes() == exported.read_bytes() != b""
    assert list(ours.parent.iterdir()) == [ours]


def test_parts_share_their_templates_and_nothing_loads_prefect(tmp_path):
    parts = [write_dump(tmp_path / f"第 {n} 部.bz2", dump_xml([one])) for n, one in enumerate(PAGES[-2:])]
    rules = tmp_path / "rules.txt"
    rules.write_text("洛汶=>罗温\n", encoding="utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "zhcorpus"]  # The workers inherit this option.
    done = run("extract", *parts, "--rules", rules, "--out", "-", "--to", "jsonl", command=command)
    assert json.loads(done.stdout)["text"] == "罗温属于甲线。\n\n历史\n\n它很旧。"
    assert "Wrote 1 articles" in done.stderr and "mwxml" in done.stderr and " prefect\n" not in done.stderr


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        (["--out", "wiki.xlsx"], "does not write .xlsx"),
        (["--out", "."], "is a folder"),
        (["--out", "dump.txt"], "is one of the inputs"),
        (["--out", "wiki.txt", "--rules", "absent.txt"], "absent.txt"),
        (["--out", "wiki.txt"], "cut short"),
    ],
)
def test_bad_input_is_named_and_leaves_what_was_there(tmp_path, capsys, monkeypatch, words, fault):
    monkeypatch.chdir(tmp_path)
    before = {"dump.txt": b"".join(dump_xml(PAGES))[:-500], "wiki.txt": b"mine"}
    for name, content in before.items():
        (tmp_path / name).write_bytes(content)
    status, said = call(capsys, "extract", "dump.txt", *words)
    assert status == 1 and fault in said
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("victim", ["ctrl-c", "worker"])
def test_an_interrupted_extract_leaves_no_file_and_no_process(tmp_path, small_dump, victim):
    env, out = environment(), tmp_path / "wiki.txt"
    command = [*ZHCORPUS, "extract", small_dump, "--out", out]
    process = subprocess.Popen(command, env=env, start_new_session=True, stderr=subprocess.PIPE, text=True)
    (worker,) = wait_for(lambda: processes_of(env, "--multiprocessing-fork"), pause=0.01)
    worker.suspend()  # It is still importing, and now the command cannot end before we act.
    time.sleep(1)
    if victim == "worker":
        worker.kill()
    else:
        os.killpg(process.pid, signal.SIGINT)
    said = process.communicate(timeout=120)[1]
    assert process.returncode and "Traceback" not in said
    assert ("A worker was killed" in said) == (victim == "worker")
    assert list(tmp_path.iterdir()) == []
    wait_for(lambda: not processes_of(env))
