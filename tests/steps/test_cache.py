import ast
import json
from importlib.util import find_spec
from pathlib import Path

import pytest

from zhcorpus.steps import cache


def write(out):
    (out / "a.txt").write_text("one")
    return {"lengths": {64: 1}}


def test_what_was_built_is_loaded_just_as_it_was_returned(tmp_path):
    assert cache.load(tmp_path / "step") is None
    built = cache.build(tmp_path / "step", write)
    assert built == cache.load(tmp_path / "step")
    assert (list(built.checksums), built.summary) == (["a.txt"], {"lengths": {"64": 1}})


def change_the_summary(folder):
    record = json.loads((folder / "record.json").read_bytes())
    (folder / "record.json").write_text(json.dumps(record | {"summary": {}}))


DAMAGE = {
    "a changed file": lambda folder: (folder / "a.txt").write_text("two"),
    "a missing file": lambda folder: (folder / "a.txt").unlink(),
    "a cut record": lambda folder: (folder / "record.json").write_text("{"),
    "a changed summary": change_the_summary,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_output_is_not_reused_and_can_be_built_again(tmp_path, damage):
    built = cache.build(tmp_path / "step", write)
    DAMAGE[damage](built.folder)
    assert cache.load(built.folder) is None
    assert cache.build(built.folder, write) == built == cache.load(built.folder)


def test_a_step_that_fails_leaves_nothing(tmp_path):
    def fail(out):
        write(out)
        raise OSError("full")

    with pytest.raises(OSError, match="full"):
        cache.build(tmp_path / "step", fail)
    assert list(tmp_path.iterdir()) == []


# Steps import these, but no change to them can change an output unless it also changes the step's key.
DECIDE_NO_OUTPUT = {
    "zhcorpus",
    "zhcorpus.errors",
    "zhcorpus.io",
    "zhcorpus.io.extras",
    "zhcorpus.io.files",
    "zhcorpus.io.outputs",
    "zhcorpus.io.progress",
    "zhcorpus.io.sizes",
    "zhcorpus.release",
    "zhcorpus.steps.cache",
    "zhcorpus.steps.plan",
    "zhcorpus.release.store",
    "zhcorpus.settings",
}


@pytest.mark.parametrize("step", cache.CODE)
def test_the_code_checksum_of_a_step_covers_all_that_it_imports(step):
    covered = {path for path in cache.source_files(step) if path.suffix == ".py"}
    nodes = [node for path in covered for node in ast.walk(ast.parse(path.read_bytes()))]
    imported = {
        node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module.startswith("zhcorpus")
    }
    assert [name for name in imported - DECIDE_NO_OUTPUT if Path(find_spec(name).origin) not in covered] == []
