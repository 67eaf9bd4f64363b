"""Links whose target has a prefix: files, categories, other languages and other projects."""

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.page import Page

_FILES = frozenset(["file", "image", "文件", "档案", "檔案", "图像", "圖像", "图片", "圖片"])
_CATEGORIES = frozenset(["category", "cat", "分类", "分類"])
_WIKI_LANGUAGES = frozenset(table("vocabulary")["wiki_languages"].split())


def hidden_link(target: str, page: Page) -> str | None:
    """What a link leaves in the text if it shows no words there, else None."""
    prefix, colon, name = target.partition(":")
    prefix = prefix.strip().lower() if colon else ""
    if prefix in _CATEGORIES:
        page.categories.append(name)
        return ""
    if prefix in _FILES:
        return marks.IMAGE
    return "" if prefix in _WIKI_LANGUAGES else None


def shown_target(target: str) -> str:
    if "[" in target or "]" in target:  # no title, but a matrix such as [[1,2],[3,4]]
        return f"[[{target}]]"
    return target.strip().removeprefix(":")
