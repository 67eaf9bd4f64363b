import re
from pathlib import Path

import pytest

from zhcorpus.settings import EncodeSettings, Settings

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("spelling", ["20261201", 20261201, "2026-12-01", "2026/12/1"])
def test_spellings_of_a_date_are_one_date(spelling):
    assert Settings(date=spelling).date == "2026-12-01"


def test_the_docs_give_every_setting_with_its_default():
    docs = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))
    rows = re.findall(r"(?m)^\| `--([a-z-]+)[^|]*\| `?([^|`]*)`? ?\|", docs)
    documented = {(option, default.strip()) for option, default in rows}  # Two commands may have an option of one name.
    for name, field in (Settings.model_fields | EncodeSettings.model_fields).items():
        assert (name.replace("_", "-"), str(field.default or "")) in documented
