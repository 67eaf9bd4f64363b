import json
from pathlib import Path

import pytest
from support.commands import manifest
from support.releases import make_release

from zhcorpus import ZhcorpusError
from zhcorpus.release.manifest import read_manifest, write_manifest

FORMAT_1 = Path(__file__).parents[1] / "released" / "format-1" / "2026-11-01-9d3bef"


def stored(folder, content):
    (folder / "manifest.json").write_text(json.dumps(content))
    return folder


def only_keys_of(old, new):
    """`new`, without the keys that were added since `old` was written."""
    if not isinstance(old, dict):
        return new
    return {key: only_keys_of(old[key], value) for key, value in new.items() if key in old}


def test_a_format_1_manifest_is_written_back_key_for_key_and_in_order(tmp_path):
    write_manifest(tmp_path, read_manifest(FORMAT_1))
    assert json.dumps(only_keys_of(manifest(FORMAT_1), manifest(tmp_path))) == json.dumps(manifest(FORMAT_1))


def test_keys_that_a_later_version_added_are_passed_over(tmp_path):
    content = manifest(FORMAT_1)
    for part in (content, content["gaps"], content["counts"], content["tokenizer"], content["source"]["files"][0]):
        part["added_later"] = {"a": 1}
    assert read_manifest(stored(tmp_path, content)) == read_manifest(FORMAT_1)


def test_a_newer_format_asks_for_a_newer_zhcorpus(tmp_path):
    with pytest.raises(ZhcorpusError, match="format 2, which needs a newer zhcorpus"):
        read_manifest(stored(tmp_path, {"format_version": 2}))


@pytest.mark.parametrize("content", [[], {}, {"format_version": 1}, manifest(FORMAT_1) | {"counts": {"pages": "many"}}])
def test_a_damaged_manifest_is_not_read(tmp_path, content):
    assert read_manifest(stored(tmp_path, content)) is None


def test_a_tokenizer_has_only_the_keys_of_its_kind(tmp_path):
    trained = make_release(tmp_path, vocab_size=600)
    carried = make_release(tmp_path, tokenizer=str(trained.path))
    assert list(manifest(trained.path)["tokenizer"]) == list(manifest(FORMAT_1)["tokenizer"])
    assert list(manifest(carried.path)["tokenizer"]) == [
        "entries",
        "carried_from",
        "checksum",
        "measured_on",
        "figures",
    ]
    assert list(manifest(carried.path)["source"]["files"][0]) == ["name", "sha256", "size"]
