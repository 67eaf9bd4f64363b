import re
import sys
from pathlib import Path

import pytest
from support.commands import call, environment, free_port, processes_of, run, wait_for

from zhcorpus.settings import EncodeSettings, Settings

ROOT = Path(__file__).parents[2]


def test_the_sample_needs_no_setup_and_its_last_lines_load_it(tmp_path):
    """In a C locale, and behind proxies that loopback traffic must not use."""
    nowhere = f"127.0.0.1:{free_port()}"
    proxies = {"HTTP_PROXY": f"http://{nowhere}", "ALL_PROXY": f"socks5://{nowhere}", "no_proxy": "", "NO_PROXY": ""}
    env = environment(LC_ALL="C", HF_HOME=str(tmp_path), **proxies)
    printed = run("run", "--sample", "--data-dir", "我的 data", cwd=tmp_path, env=env).stdout
    assert "Articles   10" in printed and "/latest" not in printed
    wait_for(lambda: not processes_of(env), 5)
    script = ["import datasets, transformers", *map(str.strip, printed.splitlines()[-2:])]
    script.append("print(tokenizer.decode(tokenizer.encode(corpus['train'][0]['text'])))")
    text = run("-c", "\n".join(script), command=[sys.executable], env=env | {"HF_HUB_OFFLINE": "1"}).stdout
    assert text.startswith(
        "雾溪镇（英语：Mistbrook）是岚州东部的一座小镇，面积82平方公里（32平方英里），因雾溪穿镇而过得名。"
    )


def test_an_api_in_the_users_profile_is_used(tmp_path):
    api = f"http://127.0.0.1:{free_port()}/api"
    (tmp_path / "profiles.toml").write_text(f'active = "mine"\n[profiles.mine]\nPREFECT_API_URL = "{api}"\n')
    failed = run("run", "--sample", cwd=tmp_path, env=environment(PREFECT_HOME=str(tmp_path)), check=False)
    assert f"The Prefect API at {api}" in failed.stderr


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        (["--variant", "zh-xx"], "Unknown variant"),
        (["--date", "2026-13-01"], "not a date"),
        (["--vocab-size", "100"], "too small"),
        (["--wiki", "../x"], "--wiki"),
        (["--dump", "a.bz2"], "either --dump or --sample"),
        (["--extra-text", "\udcd6\udcd0.txt"], "not named in this locale's encoding"),
    ],
)
def test_bad_options_fail_before_any_work(tmp_path, capsys, words, fault):
    code, said = call(capsys, "run", "--sample", "--data-dir", tmp_path, *words)
    assert code == 1 and fault in said and said.count("\n") == 1
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("spelling", ["20261201", 20261201, "2026-12-01", "2026/12/1"])
def test_spellings_of_a_date_are_one_date(spelling):
    assert Settings(date=spelling).date == "2026-12-01"


def test_help_loads_nothing_heavy():
    heavy = {"numpy", "prefect", "pyarrow", "tokenizers", "requests"}
    script = f"import sys, zhcorpus.cli; print({heavy} & sys.modules.keys())"
    assert run("-c", script, command=[sys.executable]).stdout == "set()\n"


def test_the_docs_give_every_setting_with_its_default():
    docs = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))
    documented = dict(re.findall(r"(?m)^\| `--([a-z-]+)[^|]*\| `?([^|`]*)`? ?\|", docs))
    for name, field in (Settings.model_fields | EncodeSettings.model_fields).items():
        assert documented[name.replace("_", "-")].strip() == str(field.default or ""), name
