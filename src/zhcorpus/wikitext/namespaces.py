"""The namespaces of a wiki, and how a title is read as a namespace and a name."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.entities import decode_entities
from zhcorpus.wikitext.names import MAX_NAME, normal_title

MEDIA, SPECIAL, ARTICLE, FILE, TEMPLATE, CATEGORY = -2, -1, 0, 6, 10, 14  # These are MediaWiki's numbers.
UNSEEN = -3
PREFIXES = {
    **dict.fromkeys(table("vocabulary")["wiki_languages"].split(), UNSEEN),
    **dict.fromkeys(("file", "image", "文件", "档案", "檔案", "图像", "圖像", "图片", "圖片"), FILE),
    **dict.fromkeys(("category", "cat", "分类", "分類"), CATEGORY),
    marks.RESERVED: UNSEEN,
}
_SUBJECTS = {2: "User", 4: "Wikipedia", FILE: "File", 8: "MediaWiki", TEMPLATE: "Template", 12: "Help"}
_SUBJECTS |= {CATEGORY: "Category", 828: "Module"}
# A dump's header gives the wiki's own names. These English ones work on every wiki.
ENGLISH_NAMES = {MEDIA: "Media", SPECIAL: "Special", ARTICLE: "", 1: "Talk", **_SUBJECTS}
ENGLISH_NAMES |= {number + 1: f"{name} talk" for number, name in _SUBJECTS.items()}
_NUMBERS = {
    **PREFIXES,
    **{name.lower(): number for number, name in ENGLISH_NAMES.items() if name},
    **{alias: int(number) for number, names in table("vocabulary")["namespaces"].items() for alias in names.split()},
}
_NO_TITLE = re.compile(rf"[{{}}\[\]<>|\0-\x1f{marks.NUMBERED_CLASS}]|%[0-9A-Fa-f]{{2}}|&\w+;|~~~|(?:^|/)\.\.?(?:/|$)")


class Title(NamedTuple):
    namespace: int
    name: str  # This is without the namespace.


def namespace_number(prefix: str, namespaces: Mapping[str, int]) -> int | None:
    """The namespace that a prefix names. `namespaces` are the wiki's own names for them, in lower case."""
    prefix = normal_title(prefix).lower()
    return namespaces.get(prefix, _NUMBERS.get(prefix))


def read_title(text: str, namespaces: Mapping[str, int], default: int = ARTICLE) -> Title | None:
    """Read a title such as `template:ab_c#part`. It is None if no page could have it."""
    written = decode_entities(text[: 10 * MAX_NAME]).partition("#")[0]
    name = normal_title(written)
    if "\n" in written or "\t" in written:
        return None
    if name.startswith(":"):
        default, name = ARTICLE, normal_title(name[1:])
    prefix, colon, rest = name.partition(":")
    namespace = namespace_number(prefix, namespaces) if colon else None
    if namespace is None:
        namespace = default
    else:
        name = normal_title(rest)
    if not name or name[0] == ":" or _NO_TITLE.search(name) or len(name.encode(errors="replace")) > MAX_NAME:
        return None
    return Title(namespace, name)
