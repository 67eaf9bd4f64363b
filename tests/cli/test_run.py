import sys

import pytest
from support.commands import call, environment, free_port, processes_of, run, wait_for


def test_the_sample_needs_no_setup_and_its_last_lines_load_it(tmp_path):
    """In a C locale, and behind proxies that loopback traffic must not use."""
    nowhere = f"127.0.0.1:{free_port()}"
    proxies = {"HTTP_PROXY": f"http://{nowhere}", "ALL_PROXY": f"socks://{nowhere}", "no_proxy": "a.example,[::1]"}
    env = environment(LC_ALL="C", HF_HOME=str(tmp_path))
    printed = run("run", "--sample", "--data-dir", "我的 data", cwd=tmp_path, env=env | proxies).stdout
    assert "Articles   10" in printed and "/latest" not in printed
    wait_for(lambda: not processes_of(env), 5)
    script = ["import datasets, transformers", *map(str.strip, printed.splitlines()[-2:])]
    script.append("print(tokenizer.decode(tokenizer.encode(corpus['train'][0]['text'])))")
    text = run("-c", "\n".join(script), command=[sys.executable], env=env | {"HF_HUB_OFFLINE": "1"}).stdout
    assert text.startswith(
        "雾溪镇（英语：Mistbrook）是岚州东部的一座小镇，面积82平方公里（32平方英里），因雾溪穿镇而过得名。"
    )


@pytest.mark.slow
def test_prefects_database_stays_in_a_data_directory_whose_name_could_be_part_of_an_address(tmp_path):
    run("run", "--sample", "--no-train", "--data-dir", tmp_path / "a?b%20#c")
    assert [path.name for path in tmp_path.iterdir()] == ["a?b%20#c"]
    assert (tmp_path / "a?b%20#c/.prefect/prefect.db").is_file()


@pytest.mark.slow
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


def test_a_dump_without_its_option_is_answered_with_the_option(tmp_path, capsys):
    code, said = call(capsys, "run", "--sample", "a 1.bz2", "b.bz2", "--data-dir", tmp_path)
    assert code == 1 and "--dump 'a 1.bz2' --dump b.bz2" in said
