"""China's administrative divisions, from the dump's `PRC admin` pages.

A code such as 54/23/26/204/000 is province, city, county, town and village, with zeros for the levels below. Each
division has a page `PRC admin/data/<code>` with its name, and a page `PRC admin/list/<code>` with its children.
"""

import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.library.store import Library
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.preprocess.tags import strip_tags
from zhcorpus.wikitext.renderers.call import Call, Renderer
from zhcorpus.wikitext.renderers.patterns import joined

_ZEROS = ("00", "00", "00", "000", "000")
_CODE = re.compile(r"[0-9]{2,3}(?:/[0-9]{2,3}){0,4}")
_NAME = re.compile(r"\|\s*name\s*=([^|{}\n]*)")
_CHILD = re.compile(r"\|\s*([0-9]{2,3})\s*(?=[|}])")
_DATA, _LIST = "PRC admin/data/", "PRC admin/list/"
# These fill a level of the code, and are no places.
_PLACEHOLDER = re.compile("市[辖轄][区區]|[县縣]|(?:省|自治[区區])直[辖轄].*")

Code = list[str]  # It holds the levels down to the division's own.


def _code(call: Call) -> Code:
    written = call.get("1")
    if not _CODE.fullmatch(written):
        return []
    code = written.split("/")
    while code and not int(code[-1]):
        code.pop()
    return code


def _written(code: Code) -> str:
    return "/".join((*code, *_ZEROS[len(code) :]))


def _page(prefix: str, code: Code, library: Library) -> str:
    _, source = library.follow(prefix + _written(code))
    return marks.ANY.sub("", strip_tags(source or "", Page(), is_included=True))


def _name(code: Code, library: Library) -> str:
    found = _NAME.search(_page(_DATA, code, library))
    return found[1].strip() if found else ""


def _full_name(call: Call) -> str:
    """The second argument is the lowest level to name. Without it, the division itself is named too."""
    code = _code(call)
    if call.get("2") in ("1", "2", "3", "4"):
        code = code[: int(call.get("2"))]
    levels = [level for level in range(1, len(code) + 1) if int(code[level - 1])]
    names = [_name(code[:level], call.origin.library) for level in levels]
    if not names or not all(names):
        return call.hole()
    return "中华人民共和国" + "".join(name for name in names if not _PLACEHOLDER.fullmatch(name))


def _children_of(code: Code, library: Library) -> list[Code]:
    listed = _CHILD.findall(_page(_LIST, code, library))
    if listed:
        return [[*code, child] for child in listed]
    # A town's list may be empty while its villages still have their pages.
    below = [name.removeprefix(_DATA).split("/") for name in library.names_under(f"{_DATA}{'/'.join(code)}/")]
    children = [page[: len(code) + 1] for page in below if page[len(code) + 1 :] == list(_ZEROS[len(code) + 1 :])]
    return [child for child in children if child[-1].strip("0")]


def _children(call: Call) -> str:
    code, library = _code(call), call.origin.library
    if not code or len(code) == len(_ZEROS):
        return call.hole()
    names = [_name(child, library) for child in _children_of(code, library)]
    if not names or not all(names) or any(map(_PLACEHOLDER.fullmatch, names)):
        return call.hole()
    return joined("和", "、".join(names[:-1]), names[-1])


def _own_name(call: Call) -> str:
    return _name(_code(call), call.origin.library) or call.hole()


def _parent(call: Call) -> str:
    return _written(_code(call)[:-1])


RENDERERS: dict[str, Renderer] = {
    "division_in_full": _full_name,
    "division_children": _children,
    "division_name": _own_name,
    "division_parent": _parent,
}
