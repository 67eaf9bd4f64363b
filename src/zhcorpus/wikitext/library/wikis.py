"""What a wiki's name, such as `zhwiki` or `elwikivoyage`, says about it."""

import re

CHINESE_WIKIPEDIA = "zhwiki"
_NAME = re.compile(r"([a-z_]+?)wik(?:i|tionary)(?:books|news|quote|source|versity|voyage)?")
# These wikis' names do not start with their language's code.
_CODES = {"zh_yue": "yue", "zh_classical": "lzh", "zh_min_nan": "nan", "simple": "en"}
_IN_HAN_CHARACTERS = ("zh", "yue", "lzh", "wuu", "gan")


def language_of(wiki: str) -> str | None:
    """The code of the wiki's language, or None if its name does not tell."""
    found = _NAME.fullmatch(wiki)
    if found is None:
        return None
    code = _CODES.get(found[1], found[1].partition("_")[0])
    if len(code) > 3:  # An example is `commonswiki`.
        return None
    return code


def is_in_chinese(wiki: str) -> bool:
    """A wiki whose name does not tell is taken to be."""
    return language_of(wiki) in (*_IN_HAN_CHARACTERS, None)


def what_does_not_apply(wiki: str) -> str | None:
    """A notice for those who run zhcorpus on another wiki than the one that it is made for."""
    if wiki == CHINESE_WIKIPEDIA:
        return None
    notice = f"zhcorpus is made for zhwiki. On {wiki}, templates are expanded from the dump"
    if is_in_chinese(wiki):
        notice += ", but those that run Lua are given in zhwiki's wording."
    else:
        notice += ", and those that run Lua are dropped. Its sections of sources and links are kept."
    if wiki.endswith("wikisource"):
        notice += " Text that a page takes from scans with the `pages` tag is not in the corpus."
    return notice
