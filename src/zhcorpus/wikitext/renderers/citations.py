"""Citations and quotations. Inside `<ref>` a citation is never read. In a list of works it is the text itself."""

import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.renderers.call import Call, Renderer
from zhcorpus.wikitext.renderers.patterns import joined

_MAX_AUTHORS = 4
_YEAR = re.compile("[0-9]{3,4}")
_A_SIZE = re.compile(r"[0-9]+(?:px|%)")


def _authors(call: Call) -> str:
    authors = []
    for number in ("", *map(str, range(1, _MAX_AUTHORS + 1))):
        name = call.get("last" + number, "author" + number, "authors" + number)
        if name:
            authors.append(joined(", ", name, call.get("first" + number)))
        elif number:
            break
    return "; ".join(authors)


def _citation(call: Call) -> str:
    parts = (
        _authors(call),
        call.get("chapter"),
        call.get("title") or marks.shield(call.get("script-title").rpartition(":")[2]),
        call.get("journal", "work", "newspaper", "magazine", "website", "encyclopedia"),
        call.get("publisher"),
        call.get("date", "year"),
    )
    shown = " ".join(part.rstrip(".") + "." for part in parts if part)
    return f'<cite class="citation">{shown}</cite>'


def _author_and_year(call: Call) -> str:
    """`{{harvtxt|Verlin|1988}}` shows Verlin (1988), and serves as the subject of a sentence."""
    *authors, year = [value for value in call.positional() if value] or [""]
    if not authors or not _YEAR.match(year):
        return call.hole()
    if len(authors) > 3:
        return f"{authors[0]} et al. ({year})"
    return joined(" & ", ", ".join(authors[:-1]), authors[-1]) + f" ({year})"


def _quoted(text: str, *sources: str) -> str:
    source = joined("，", *(source for source in sources if not _A_SIZE.fullmatch(source)))
    if source:
        text += f"{marks.BREAK}——{source.lstrip('—–― ')}"
    return f"<blockquote>{text}</blockquote>"


def _quotation(call: Call) -> str:
    text = call.get("text", "content", "quotetext", "quote", "1")
    author = call.get("author", "sign", "cite", "personquoted", "2")
    return _quoted(text, author, call.get("title", "publication", "quotesource", "3"), call.get("source", "4"))


def _pull_quotation(call: Call) -> str:
    """Its first argument is the side of the page on which it stands."""
    text = call.get("text", "content", "quotetext", "quote", "2")
    return _quoted(text, call.get("author", "3"), call.get("source", "4"))


def _verse(call: Call) -> str:
    lines = call.get("text", "1").replace("\n", marks.BREAK)
    return _quoted(lines, call.get("author", "sign", "2"), call.get("title", "3"), call.get("source", "4"))


RENDERERS: dict[str, Renderer] = {
    "citation": _citation,
    "author_and_year": _author_and_year,
    "quotation": _quotation,
    "pull_quotation": _pull_quotation,
    "verse": _verse,
}
