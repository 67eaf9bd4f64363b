import pytest
from support.wikis import wiki_of

NAMES = {
    "91/00/00/000/000": "嵐州市",
    "91/01/00/000/000": "市辖区",
    "91/01/02/000/000": "青嶺區",
    "91/01/02/100/000": "霧溪鎮",
    "91/01/02/100/001": "東村",
    "91/01/02/100/002": "西村",
    "91/01/02/100/200": "南村",
    "91/01/02/101/000": "鷺羽鎮",
    "91/01/02/102/000": "已撤銷的鎮",
}
PAGES = {
    f"Template:PRC admin/data/{code}": f"{{{{ {{{{{{1|showdata}}}}}}|\nname={name}|\n}}}}"
    for code, name in NAMES.items()
}
PAGES["Template:PRC admin/list/91/01/02/000/000"] = "{{ {{{1|PRC admin/showlist}}}\n|100|101|\narg={{{arg|}}}}}"
PAGES["Template:PRC admin/list/91/01/02/100/000"] = "{{PRC admin/showlist/town}}"
PAGES["Template:PRC admin/fullname"] = PAGES["Template:PRC admin/children"] = "{{#invoke:PRC admin|main}}"


@pytest.fixture(scope="module")
def wiki():
    with wiki_of(PAGES) as opened:
        yield opened


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("它是{{PRC admin/fullname|91/01/02/100/000|3}}下轄的一個鎮。", "它是中华人民共和国岚州市青岭区下辖的一个镇。"),
        ("它是{{PRC admin/fullname|91/09/02/100/000|3}}下轄的一個鎮。", ""),
        ("下轄兩個鎮：\n\n{{PRC admin/children|91/01/02}}。", "下辖两个镇：\n\n雾溪镇和鹭羽镇。"),
        ("下轄以下地區：\n\n{{PRC admin/children|91/01/02/100/000}}。", "下辖以下地区：\n\n东村、西村和南村。"),
        ("它是鎮。\n\n下轄以下地區：\n\n{{PRC admin/children|91/01/02/101/000}}。", "它是镇。"),
    ],
)
def test_parents_and_children_come_from_the_dump_or_are_not_named(wiki, wikitext, expected):
    assert wiki.clean(wikitext) == expected
