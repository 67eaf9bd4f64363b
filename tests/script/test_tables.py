import pytest
from support.wikis import document_in, wiki_of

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
