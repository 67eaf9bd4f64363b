import pytest
from support.commands import articles
from support.dumps import dump_xml, page, write_dump
from support.releases import make_release

import zhcorpus
from zhcorpus.settings import Settings

PAGES = [page(1, "士多啤梨", "士多啤梨係一種生果。")]


@pytest.mark.parametrize(
    ("wiki", "variant"),
    [
        *((wiki, "zh-cn") for wiki in ("zhwiki", "zhwikisource", "zhwiktionary")),
        *((wiki, "none") for wiki in ("zh_yuewiki", "zh_classicalwiki", "zh_min_nanwiki", "elwikivoyage", "jawiki")),
        ("commonswiki", "none"),
    ],
)
def test_the_default_converts_only_a_wiki_whose_language_is_zh(wiki, variant):
    assert Settings().for_wiki(wiki).variant == variant
    assert Settings(variant="zh_TW").for_wiki(wiki).variant == "zh-tw"


def test_cantonese_stays_as_written_in_a_release(tmp_path):
    release = make_release(tmp_path, pages=PAGES, wiki="zh_yuewiki", no_train=True)
    assert [row["text"] for row in articles(release.path)] == ["士多啤梨係一種生果。"]
    assert release.manifest.settings.variant == "none"
    assert sorted(link.name for link in release.path.parent.glob("latest*")) == ["latest", "latest-none"]


@pytest.mark.parametrize(("wiki", "word"), [("zh_yuewiki", "士多啤梨"), ("zhwiki", "草莓")])
def test_an_open_dump_has_the_same_default(tmp_path, wiki, word):
    with zhcorpus.open_dump(write_dump(tmp_path / "dump.bz2", dump_xml(PAGES, wiki))) as opened:
        assert [row["title"] for row in opened.articles()] == [word]
        assert opened.clean("士多啤梨") == word
        assert opened.clean("士多啤梨", variant="zh-cn") == "草莓"


def test_rules_are_not_ignored_where_the_text_stays_as_written():
    assert Settings(rules="mine.txt").for_wiki("zhwiki").variant == "zh-cn"
    with pytest.raises(zhcorpus.ZhcorpusError, match=r"zh_yuewiki stays as written.*--rules needs"):
        Settings(rules="mine.txt").for_wiki("zh_yuewiki")
