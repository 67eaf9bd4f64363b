"""WikiExtractor's `<doc>` form, to read and to write.

<doc id="13" url="https://zh.wikipedia.org/wiki?curid=13" title="AT&amp;T">
AT&amp;T

The text, with &lt;, &gt; and &amp; escaped.

</doc>
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, unescape

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io import texts

DOC_COLUMNS = ("id", "url", "title", "text")
_JSON_COLUMNS = {*DOC_COLUMNS, "revid"}  # of WikiExtractor's --json
_OPENING = re.compile(r'<doc id="([^"\n]*)"(?: revid="\d*")? url="([^"\n]*)" title="(.*)">')
_CLOSING = "</doc>"


def doc_text(record: Mapping[str, Any]) -> str:
    """Write one document. Nothing in its title or text can end the tag or the document."""
    url, title = (escape(record[name], {'"': "&quot;"}) for name in ("url", "title"))
    opening = f'<doc id="{record["id"]}" url="{url}" title="{title}">'
    return f"{opening}\n{title}\n\n{escape(record['text'])}\n\n{_CLOSING}\n"


def starts_with_doc(path: Path, encoding: str) -> bool:
    try:
        return bool(_OPENING.match(texts.start_of(path, encoding).lstrip()))
    except ZhcorpusError:  # It is not text. The reader that its name calls for says why.
        return False


def read_docs(path: Path, encoding: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each document after its place. Its `text` lacks the line that repeats the title."""
    with texts.open_text(path, encoding) as file:
        lines = enumerate(file, 1)
        for number, line in lines:
            if not line.strip():
                continue
            place, opening = f"Line {number} of {path}", _OPENING.fullmatch(line.strip())
            if not opening:
                raise ZhcorpusError(f"{place} lies outside any <doc>, though the file starts with one.")
            page_id, url, title = opening.groups()
            text = _body(lines, place).removeprefix(f"{title}\n").strip("\n")
            yield place, {"id": page_id, "url": _unescaped(url), "title": _unescaped(title), "text": _unescaped(text)}


def _body(lines: Iterator[tuple[int, str]], place: str) -> str:
    """Take the lines up to the end of the document that is open."""
    body: list[str] = []
    for _, line in lines:
        if line.rstrip() == _CLOSING:
            return "".join(body)
        if line.startswith("<doc ") and _OPENING.match(line):
            break
        body.append(line)
    raise ZhcorpusError(f"{place} opens a <doc> that has no {_CLOSING}: the file is cut short.")


def with_entities_read(record: Any) -> Any:
    """Unescape a record of WikiExtractor's --json, which escapes as its `<doc>` form does. Leave any other."""
    if not (isinstance(record, dict) and record.keys() == _JSON_COLUMNS and "?curid=" in str(record["url"])):
        return record
    return {name: _unescaped(value) if isinstance(value, str) else value for name, value in record.items()}


def _unescaped(text: str) -> str:
    return unescape(text, {"&quot;": '"'})
