import pytest
from support.wikis import document_in, wiki_of

RULE = "zh-cn:罗温; zh-tw:洛汶;"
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
def wiki():
    pages = {f"Module:CGroup/{name}": source for name, source in MODULES.items()}
    pages |= {f"Template:CGroup/{name}": source for name, source in TEMPLATE_GROUPS.items()}
    with wiki_of(pages | {"Template:CGroup/moved": "#REDIRECT [[Template:CGroup/citem]]"}) as opened:
        yield opened


@pytest.mark.parametrize("name", [*MODULES, *TEMPLATE_GROUPS, "moved", "ITEM"])
def test_every_spelling_of_a_group_is_read(wiki, name):
    assert wiki.clean(f"{{{{NoteTA|G1={name}}}}}洛汶港") == "罗温港"


def test_the_pages_own_rule_wins_and_never_reaches_the_next_page(wiki):
    assert wiki.clean("{{NoteTA|G1=item|1=zh-cn:乐文;zh-tw:洛汶}}洛汶") == "乐文"
    assert wiki.clean("{{NoteTA|G1=item}}洛汶") == "罗温"
    assert wiki.clean("洛汶") == "洛汶"


def test_a_group_is_compiled_once_and_a_missing_one_is_named(wiki):
    library = wiki._templates.library
    assert library.group("item", "zh-cn") is library.group("item", "zh-cn")
    assert document_in(wiki, "{{NoteTA|G1=item|G2=無}}").losses.missing_groups == ["無"]
