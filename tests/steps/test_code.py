import ast
from pathlib import Path

import pytest

import zhcorpus
from zhcorpus.steps.code import STEP_MODULES, source_files

PACKAGE = Path(zhcorpus.__file__).parent


def files_of(*steps):
    return {file.relative_to(PACKAGE).as_posix() for step in steps for file in source_files(STEP_MODULES[step])}


def test_a_step_counts_what_it_imports_at_any_depth_and_its_tables():
    expected = {"corpus/convert.py", "wikitext/cleaner.py", "wikitext/data/templates.toml", "script/data/regions.tsv"}
    assert files_of("convert") >= expected
    assert not any(name.startswith(("wikitext/prune/", "tokenizer/")) for name in files_of("extract"))


@pytest.mark.parametrize("unrelated", ["dump/fetch/", "io/proxies", "tokenizer/llama_cpp/", "release/push/", "cli/"])
def test_code_that_decides_no_output_rebuilds_nothing(unrelated):
    assert [name for name in files_of(*STEP_MODULES.keys() - {"trial"}) if name.startswith(unrelated)] == []


def test_every_import_of_a_step_has_the_form_that_is_followed():
    for name in files_of(*STEP_MODULES):
        for node in ast.walk(ast.parse((PACKAGE / name).read_bytes() if name.endswith(".py") else "")):
            assert not (isinstance(node, ast.ImportFrom) and node.level), name
            assert not (isinstance(node, ast.Import) and node.names[0].name.startswith("zhcorpus")), name
