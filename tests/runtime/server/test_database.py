import sqlite3
import sys
from contextlib import closing

import pytest
from support.commands import environment, run

PREPARE = "import sys; from zhcorpus.runtime.server.database import prepare_database as p; p(); "
PREPARE += "print('migrated' if 'alembic' in sys.modules else 'copied')"


@pytest.mark.slow
@pytest.mark.before_release
def test_a_new_database_is_a_copy_of_the_first_unless_that_is_damaged(tmp_path):
    def prepare(name):
        (tmp_path / name).mkdir()
        env = environment(PREFECT_HOME=str(tmp_path / name), XDG_CACHE_HOME=str(tmp_path / "cache"))
        how = run("-c", PREPARE, command=[sys.executable], env=env).stdout.strip()
        with closing(sqlite3.connect(tmp_path / name / "prefect.db")) as database:
            return how, sorted(database.iterdump())

    how, content = prepare("first")
    assert how == "migrated" and any("alembic_version" in line for line in content)
    assert prepare("second?") == ("copied", content)
    (kept,) = (tmp_path / "cache/zhcorpus").iterdir()
    kept.write_bytes(kept.read_bytes()[:50_000])
    assert [prepare(name)[0] for name in ("third", "fourth")] == ["migrated", "copied"]
