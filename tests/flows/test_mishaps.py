"""Faults that pass, in a run with a real server."""

import errno
import shutil

import pytest
from support.commands import articles, manifest
from support.dumps import dump_xml, invented_pages, write_dump

from zhcorpus import ZhcorpusError
from zhcorpus.corpus import choose, index


def test_every_task_is_retried(api):
    from prefect import Task

    from zhcorpus.tasks import corpus, fetch, release

    tasks = [value for module in (corpus, fetch, release) for value in vars(module).values() if isinstance(value, Task)]
    assert len(tasks) > 10 and all(task.retries and task.retry_condition_fn for task in tasks)


@pytest.mark.parametrize(("number", "tries"), [(errno.EIO, 2), (errno.ENOSPC, 1)])
def test_only_a_fault_that_can_pass_is_retried_and_the_server_records_it(
    corpus, last_task_run, task_states, monkeypatch, number, tries
):
    write_part, calls = index.write_part, []

    def fail_once(*arguments):
        calls.append(1)
        if len(calls) == 1:
            raise OSError(number, "The disk failed")
        return write_part(*arguments)

    monkeypatch.setattr(index, "write_part", fail_once)  # The sample's worker is a thread of this process.
    if tries == 1:
        with pytest.raises(OSError, match="The disk failed"):
            corpus(sample=True, no_train=True)
    else:
        assert len(articles(corpus(sample=True, no_train=True))) == 10
    task_states(7 if tries == 2 else 2)
    assert last_task_run("extract")["run_count"] == tries == len(calls)


@pytest.mark.parametrize(("module", "step"), [(index, "write_part"), (index, "join_parts"), (choose, "row_groups")])
def test_losing_the_work_folder_is_told_in_a_sentence(corpus, tmp_path, monkeypatch, module, step):
    original = getattr(module, step)

    def after_a_loss(*arguments, **options):
        shutil.rmtree(tmp_path / "data/zhwiki/work")
        return original(*arguments, **options)

    monkeypatch.setattr(module, step, after_a_loss)
    with pytest.raises(ZhcorpusError, match="was removed during the run: run again"):
        corpus(sample=True, no_train=True)


def test_a_date_names_a_local_dump_that_has_none_and_must_not_contradict_one(corpus, small_dump, tmp_path):
    dump = write_dump(tmp_path / "mine.bz2", dump_xml(invented_pages(3)))
    assert manifest(corpus(dump=dump, date="20261101", no_train=True))["date"] == "2026-11-01"
    with pytest.raises(ZhcorpusError, match=r"--date is 2026-11-01, but .* says 2026-12-01"):
        corpus(dump=small_dump, date="20261101")
