import pickle
import resource
import sqlite3
from contextlib import closing

import pytest

from zhcorpus.errors import explanation


def error_of(path, script):
    """It is pickled, as on its way back from a worker."""
    with closing(sqlite3.connect(path)) as database, pytest.raises(sqlite3.OperationalError) as raised:
        database.executescript(script)
    return pickle.loads(pickle.dumps(raised.value))


def test_a_database_that_finds_no_room_is_explained_as_a_full_disk(tmp_path):
    error = error_of(tmp_path / "library", "PRAGMA max_page_count = 1; CREATE TABLE pages (text)")
    assert explanation(error) == "No space left on device: make room and run again; finished work is kept."


def test_a_database_whose_write_is_refused_is_explained_as_a_fault_of_the_disk(tmp_path):
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, hard))
    try:
        error = error_of(tmp_path / "library", "CREATE TABLE pages (text)")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
    assert explanation(error) == "Input/output error."


def test_a_mistake_in_a_query_keeps_its_traceback(tmp_path):
    assert explanation(error_of(tmp_path / "library", "SELECT * FROM missing")) is None
