"""A program written against a release keeps working. Never edit a record: a new release adds one of its own."""

import json
import sys
from pathlib import Path

import pytest
from support.commands import run

HERE = Path(__file__).parent
RELEASED = [
    pytest.param(name, parameters, id=f"{record.stem}: {name}")
    for record in sorted(HERE.glob("interface-*.json"))
    for name, parameters in json.loads(record.read_bytes()).items()
]


@pytest.fixture(scope="module")
def today():
    """Read in another process, because Prefect must not be imported here before the tests' server is up."""
    return json.loads(run(HERE / "interface.py", command=[sys.executable]).stdout)


def as_released(form, released):
    """An option that took one value may have become repeatable, with that value as its only default."""
    default = released.removeprefix("one value; ")
    return released if form == f"repeatable; {[default]}" else form


@pytest.mark.parametrize(("name", "released"), RELEASED)
def test_what_was_released_is_still_there_with_its_defaults(today, name, released):
    assert {key: as_released(today[name].get(key), form) for key, form in released.items()} == released
    added = {parameter: form for parameter, form in today[name].items() if parameter not in released}
    assert [parameter for parameter, form in added.items() if form.endswith("required")] == []
