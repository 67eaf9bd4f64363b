import pytest
from support.wikis import document_in, wiki_of

from zhcorpus import ZhcorpusError
from zhcorpus.script.tables import read_user_rules

TABLES = {
    "MediaWiki:Conversiontable/zh-hans": "-{\n*霧燈=>雾火;\n*嵐草=>岚叶;\n}-",
    "MediaWiki:Conversiontable/zh-cn": """*說明=>不是规则;
[[MediaWiki:Conversiontable/zh-cn/more|更多]]
-{
*霧燈=>夜明 //註解;
*"義大利"=>"义国"; *甲=>{{a}};
}-""",
    "MediaWiki:Conversiontable/zh-cn/more": "[[MediaWiki:Conversiontable/zh-cn/more]]-{*溪石=>河岩;}-",
    "MediaWiki:Conversiontable/zh-cn/unlinked": "-{*說明=>草稿;}-",
    "Template:Conversiontable/zh-cn": "-{*說明=>模板;}-",
}
TEXT = "說明：霧燈、嵐草、溪石、義大利、甲"


@pytest.fixture(scope="module")
def wiki():
    with wiki_of(TABLES) as opened:
        yield opened


@pytest.mark.parametrize(
    ("variant", "expected"),
    [
        ("zh-cn", "说明：夜明、岚叶、河岩、义国、甲"),
        ("zh-hans", "说明：雾火、岚叶、溪石、义大利、甲"),
        ("t2s", "说明：雾灯、岚草、溪石、义大利、甲"),
        ("zh-tw", TEXT),
    ],
)
def test_the_sites_tables_hold_for_their_variant_and_win_over_our_words(wiki, variant, expected):
    assert wiki.clean(TEXT, variant=variant) == expected


def test_a_pages_rule_wins_over_the_sites_in_its_text_and_title_but_not_in_its_categories(wiki):
    document = document_in(wiki, "{{NoteTA|1=zh-cn:萤火;zh-tw:霧燈}}霧燈[[Category:霧燈]]", title="霧燈與溪石")
    assert (document.title, document.categories) == ("萤火与河岩", ["夜明"])
    assert wiki.clean("霧燈-{-|霧燈}-，霧燈") == "夜明，雾灯"


def test_a_users_file_may_be_plain_lines_and_a_later_file_wins(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.write_text("# 我的詞\r\n甲=>乙\r\n\r\n* 丙 => C# ; // 丁=>戊\r\n", "utf-8-sig")
    second.write_text("說明\n-{\n*甲=>己;\n}-", "utf-8")
    assert read_user_rules([first, second]) == {"甲": "己", "丙": "C#"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("甲=>乙\n丙->丁".encode(), "has '丙->丁', which is no rule"),
        ("甲=>乙；丙=>丁".encode(), "which is no rule"),
        ("甲=>乙；".encode(), "has '甲=>乙；', which is no rule"),
        (b"// nothing", "has no rule"),
        ("甲=>乙".encode("gb18030"), "is not UTF-8"),
        (None, "cannot be read: No such file"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, message):
    path = tmp_path / "mine.txt"
    if content:
        path.write_bytes(content)
    with pytest.raises(ZhcorpusError, match=f"mine.txt.*{message}"):
        read_user_rules([path])
