import pytest

from zhcorpus import ZhcorpusError


def test_an_exit_in_a_worker_ends_the_run_and_does_not_hang_it(api, tmp_path):
    from prefect import flow, task

    from zhcorpus.runtime.workers import Workers

    @task
    def leave():
        raise SystemExit(3)

    @flow(timeout_seconds=120)
    def parent():
        with Workers(1, None, tmp_path, print) as workers:
            workers.map(leave, [{}], print)

    with pytest.raises(ZhcorpusError, match=r"SystemExit\(3\)"):
        parent()
