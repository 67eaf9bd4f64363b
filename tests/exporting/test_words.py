import json

import pytest
from support.commands import call, environment, run
from support.dumps import page
from support.releases import make_release

from zhcorpus.exporting.words import part_words


@pytest.mark.parametrize(
    "parted",
    [
        "数学 是 研究 数量 与 结构 的 学科 。",
        "數學 是 研究 數量 與 結構 的 學科 。",
        "乾隆年間 ， 這裡 的 經濟 發展 很快 。",
        "莫斯科 （ Москва ） 有 3.5 个 café 。\n\n第二段",
        "",
    ],
)
def test_words_are_parted_in_either_script(parted):
    assert part_words(parted.replace(" ", "")) == parted


def test_spaces_that_were_there_stay_single():
    assert part_words("  New  York 很大\u3000。 \n 是") == "New York 很大 。\n是"


@pytest.mark.slow
def test_any_number_of_cores_gives_the_same_file_and_leaves_no_trace(tmp_path, capsys):
    long_pages = [page(number, f"河{number}", f"第{number}條河流很長。" * 450) for number in range(2, 32)]
    pages = [page(1, "數學", "數學是一門學科。\n== 歷史 ==\n數學歷史悠久。"), *long_pages]
    release = make_release(tmp_path, pages=pages, variant="zh-tw", no_train=True).path
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    env = environment() | {"TMPDIR": str(temporary)}
    done = run("export", release, "-", "--to", "jsonl", "--words", "--workers", 2, env=env)
    assert done.stderr == "Wrote 31 articles to -.\n" and list(temporary.iterdir()) == []
    call(capsys, "export", release, tmp_path / "one.jsonl", "--words", "--workers", 1)
    assert (tmp_path / "one.jsonl").read_text("utf-8") == done.stdout
    articles = list(map(json.loads, done.stdout.splitlines()))
    assert sum(len(article["text"].replace(" ", "")) for article in articles) > 100_000  # more than one job
    first = articles[0]
    sections = [first["text"][section["start"] : section["end"]] for section in first["sections"]]
    assert sections == ["數學 是 一門 學科 。", "歷史\n\n數學 歷史悠久 。"]
