import pytest

from zhcorpus.settings import Settings
from zhcorpus.steps.work import clear_older_work, keep_for_the_user, make_for_a_run


@pytest.mark.parametrize(("keep_dumps", "kept"), [(False, []), (True, ["downloads/2026-10-01"])])
def test_only_older_work_is_cleared_and_never_a_dump_that_was_given(tmp_path, keep_dumps, kept):
    staying = ["2026-11-01-aa", "2026-12-01-bb", "downloads/2026-09-01", "downloads/2026-11-01"]
    names = [*staying, "2026-10-01-cc", "undated-dd", "downloads/2026-10-01"]
    for name in names:
        make_for_a_run(tmp_path / name)
    settings = Settings(dump=[tmp_path / "downloads/2026-09-01/a.bz2"], keep_dumps=keep_dumps)
    clear_older_work(tmp_path / "2026-11-01-aa", "2026-11-01", settings)
    assert [name for name in names if (tmp_path / name).exists()] == staying + kept


def test_a_download_of_the_users_stays_whether_a_run_came_before_or_after(tmp_path):
    before, after = tmp_path / "downloads/2026-09-01", tmp_path / "downloads/2026-10-01"
    make_for_a_run(before)
    keep_for_the_user(before)
    after.mkdir()
    make_for_a_run(after)
    clear_older_work(tmp_path / "2026-11-01-aa", "2026-11-01", Settings())
    assert before.exists() and after.exists()
