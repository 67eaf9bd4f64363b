import pytest
from support.wikis import losses_of

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page


@pytest.mark.parametrize(
    ("heading", "content", "kept"),
    [
        ("研究", "* 林遠舟：《霧溪志》，嵐州出版社。\n* {{cite book|title=嵐山記}}", ""),
        ("研究", "* 水文\n* 地質", "水文\n地质"),
        ("資源", "盛產煤礦。", "盛产煤矿。"),
        ("來源", "* 某書", ""),
        ("來源", "此名出自古語。\n* [http://a.example 某站]", "此名出自古语。"),
        ("來源", "此名取自《詩經》中的一句。", "此名取自《诗经》中的一句。"),
        ("來源", "《山海經》已有此名。", "《山海经》已有此名。"),
        ("出處", "此詞由某出版社首創。", "此词由某出版社首创。"),
        ("來源", "部分段落譯自英文維基百科。", ""),
        ("相關鍊結", "* [http://a.example 某站]", ""),
        ("參考聯接", "* [http://a.example 某站]", ""),
        ("備註", "* 本站只在夏季開放。", "本站只在夏季开放。"),
        ("相關", "* [[乙]]\n* [[丙]]", ""),
        ("參見", "* [[乙]]，一條很長的河流。", ""),
        ("參考資料", "本條目部分內容譯自英文維基百科。\n\n林遠舟：《霧溪志》，1931年。", ""),
        ("參考資料", "* 某書\n這條河在宋代就已經可以通航了。", "这条河在宋代就已经可以通航了。"),
        ("注釋與參考文獻", "=== 書籍 ===\n* 某書", ""),
        ("著作", "* 《霧溪志》，嵐州出版社。", "《雾溪志》，岚州出版社。"),
    ],
)
def test_a_section_goes_for_what_it_holds(heading, content, kept):
    text = clean(f"甲。\n== {heading} ==\n{content}\n== 後記 ==\n丙。")
    assert text == "\n\n".join(filter(None, ["甲。", kept and clean(heading), kept, "后记", "丙。"]))


def test_a_dropped_section_is_counted_by_its_heading():
    article = clean_page("甲。\n== 圖片 ==\n[[File:a.jpg|thumb|乙]]\n== 參見 ==\n* 丙丁")
    assert losses_of(article) == {
        ("caption", "File"): (1, len("thumb|乙")),
        ("section", "參見"): (1, 2),
        ("empty_section", "图片"): (1, 2),
    }
