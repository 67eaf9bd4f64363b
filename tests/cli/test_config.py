from pathlib import Path

import pytest
from support.commands import call

from zhcorpus.cli import corpus


@pytest.fixture
def settings_of(capsys, monkeypatch, tmp_path):
    """The settings that `run` would work with, or what it says instead."""
    started = []
    monkeypatch.setattr(corpus, "make_release", started.append)
    monkeypatch.chdir(tmp_path)
    Path("conf").mkdir()

    def read(content, *words):
        Path("conf/zh.toml").write_text(content, encoding="utf-8-sig")
        status, said = call(capsys, "run", "--config", "conf/zh.toml", *words)
        return said if status else started.pop()

    return read


def test_the_command_line_wins_even_with_a_default_and_paths_start_from_the_file(settings_of):
    content = """
    variant = "zh-tw"
    format = "markdown"
    date = 2026-12-01
    no-train = true
    max_similar = 3
    dump = "a.bz2"
    exclude_category = ["甲", "乙"]
    port = 4300
    """
    settings = settings_of(content, "--variant", "zh-cn", "--exclude-category", "丙")
    assert settings.model_dump(exclude_defaults=True) == {
        **{"format": "markdown", "date": "2026-12-01", "no_train": True, "max_similar": 3},
        **{"dump": [Path("conf/a.bz2")], "variant": "zh-cn", "exclude_category": ["丙"]},
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('varient = "zh-tw"', "unknown key 'varient'. Did you mean 'variant'?"),
        ("[run]\nsample = true", "unknown key 'run'"),
        ('variant = ["zh-tw", "zh-cn"]', "'variant' takes one value"),
        ("no_train = true\nno-train = false", "gives 'no-train' twice"),
        ("variant = zh-tw", "conf/zh.toml is not TOML"),
        ("workers = 1.5", "--workers"),
        ('data_dir = "s3://bucket/x"', "s3://bucket/x is an address"),
        ('exclude_category = "*星*"', "is not a regular expression"),
    ],
)
def test_a_fault_in_the_file_is_named(settings_of, content, message):
    assert message in settings_of(content)
