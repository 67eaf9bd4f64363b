import pytest

from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.expand.library import Library, write_library
from zhcorpus.wikitext.write.text import write_text

RULE = "zh-cn:罗温; zh-tw:洛汶;"
TEMPLATES = {
    "線": "[[{{{1}}}線|{{{1}}}{{#if:{{{2|}}}|{{{2}}}|本}}線]]<noinclude>說明[[Category:模板]]</noinclude>",
    "Only": "說明<onlyinclude>{{線|{{{name|甲}}}}}</onlyinclude>",
    "Note": "<ref>{{{1}}}</ref>",
    "Grid": "{| class=a\n| {{{1}}}\n|}",
    "Lua": "{{#invoke:Lua|main}}",
    "Loop": "甲{{Loop}}{{Loop}}",
    "Double": "{{{1}}}{{{1}}}" * 10,
}
REDIRECTS = {"Eng": "Template:Lang-en", "Line": "模板:線", "Ring": "Template:Ring", "Dis": "Template:Disambig"}
MODULES = {
    "item": f"local Item = require('Module:CGroup/core').Item\nreturn {{ name = 'item', content = {{ Item('Lowen', '{RULE}') }} }}",
    "table": f"return {{ content = {{ {{ type = 'text', text = 'zh-cn:错;zh-tw:港' }}, {{ rule = \"{RULE}\", type = 'item' }} }} }}",
    "joined": "return { content = { Item(nil, 'zh-cn:罗温;' ..\n -- a note\n 'zh-tw:洛汶') } }",
    "commented": f"--[[ Item('', 'zh-cn:错;zh-tw:港') ]]\n-- Item('', 'zh-cn:错;zh-tw:港')\nreturn {{ Item('it\\'s', [[{RULE}]]) }}",
    "one way": "return { Item(nil, '洛汶=>zh-cn:罗温;') }",
    "alias": "return require('Module:CGroup/item')",
    "long alias": "return require [[模組:CGroup/item]]",
    "named alias": "return { name = 'item' }",
}
TEMPLATE_GROUPS = {
    "citem": f"{{{{CGroupH|name=a}}}}\n{{{{CItem|{RULE}|original=Lowen}}}}<!-- {{{{CItem|zh-cn:错;zh-tw:港}}}} -->",
    "escaped": "{{CI|洛汶{{=}}>zh-cn:罗温}}",
    "numbered": "{{CItemHidden|1=洛汶=>zh-cn:罗温}}",
    "reversed": f"{{{{CItemLan/R|Lowen|{RULE}}}}}",
    "including": "{{CGroup/citem}}{{CGroup/including}}",
    "item": "{{CItem|zh-cn:错;zh-tw:洛汶}}",  # the module of this name wins
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("圖 書#?") / "library.sqlite"
    pages = [(name, False, None, source) for name, source in TEMPLATES.items()]
    pages += [
        (name, False, target, "") for name, target in (REDIRECTS | {"CGroup/moved": "Template:CGroup/citem"}).items()
    ]
    pages += [(f"CGroup/{name}", True, None, source) for name, source in MODULES.items()]
    pages += [(f"CGroup/{name}", False, None, source) for name, source in TEMPLATE_GROUPS.items()]
    write_library(path, pages, {"Bild": 6})
    return Library(path)


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("屬於{{線|鷺羽}}和{{line|山|支}}。", "属于鹭羽本线和山支线。"),
        ("屬於{{only|name=乙}}。", "属于乙本线。"),
        ("名為{{eng|Mist}}。", "名为英语：Mist。"),
        ("他畢業於甲{{note|乙}}，{{grid|丙}}後來任教。", "他毕业于甲，后来任教。"),
        ("甲是鎮，人口為{{lua}}人，高為{{ring}}米。", "甲是镇。"),
        ("甲是鎮，名為{{loop}}。", "甲是镇。"),
        ("甲是鎮，名為" + "{{double|" * 20 + "乙" + "}}" * 20 + "。", "甲是镇。"),
        ("甲[[bild:a.jpg|乙]]", "甲"),
    ],
)
def test_the_dumps_templates_fill_in_what_the_tables_lack(library, wikitext, expected):
    article = clean_page(wikitext, library=library)
    assert (write_text(article), article.categories) == (expected, [])


def test_a_hole_is_counted_under_the_name_in_the_article(library):
    assert clean_page("人口為{{lua}}人。", library=library).losses.uses == {"Lua": 1}


def test_a_redirect_can_mark_a_disambiguation_page(library):
    assert clean_page("甲\n{{dis}}", library=library).is_disambiguation


@pytest.mark.parametrize("name", [*MODULES, *TEMPLATE_GROUPS, "moved", "ITEM"])
def test_every_spelling_of_a_group_is_read(library, name):
    assert write_text(clean_page(f"{{{{NoteTA|G1={name}}}}}洛汶港", library=library)) == "罗温港"


def test_the_pages_own_rule_wins_and_never_reaches_the_next_page(library):
    assert write_text(clean_page("{{NoteTA|G1=item|1=zh-cn:乐文;zh-tw:洛汶}}洛汶", library=library)) == "乐文"
    assert write_text(clean_page("{{NoteTA|G1=item}}洛汶", library=library)) == "罗温"
    assert write_text(clean_page("洛汶", library=library)) == "洛汶"


def test_a_group_is_compiled_once_and_a_missing_one_is_named(library):
    assert library.group("item", "zh-cn") is library.group("item", "zh-cn")
    assert clean_page("{{NoteTA|G1=item|G2=無}}", library=library).losses.missing_groups == ["無"]
