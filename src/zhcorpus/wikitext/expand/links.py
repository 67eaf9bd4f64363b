"""Links whose target has a prefix: files, categories, other languages and other projects."""

from collections.abc import Mapping

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.page import Page

_FILE, _CATEGORY, _SIDEBAR = 6, 14, -3  # the first two are MediaWiki's numbers
_PREFIXES = {
    **dict.fromkeys(table("vocabulary")["wiki_languages"].split(), _SIDEBAR),
    **dict.fromkeys(("file", "image", "文件", "档案", "檔案", "图像", "圖像", "图片", "圖片"), _FILE),
    **dict.fromkeys(("category", "cat", "分类", "分類"), _CATEGORY),
}


def hidden_link(target: str, page: Page, namespaces: Mapping[str, int]) -> str | None:
    """What a link leaves in the text if it shows no words there, else None. `namespaces` are the wiki's own."""
    prefix, colon, name = target.partition(":")
    prefix = prefix.strip().lower() if colon else ""
    namespace = _PREFIXES.get(prefix) or namespaces.get(prefix)
    if namespace == _CATEGORY:
        page.categories.append(name)
        return ""
    if namespace == _FILE:
        return marks.IMAGE
    return "" if namespace == _SIDEBAR else None


def shown_target(target: str) -> str:
    if "[" in target or "]" in target:  # no title, but a matrix such as [[1,2],[3,4]]
        return f"[[{target}]]"
    return target.strip().removeprefix(":")
