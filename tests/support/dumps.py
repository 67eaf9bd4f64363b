"""Dumps of invented pages."""

import bz2
import random
from xml.sax.saxutils import escape

_CHARACTERS = [chr(code) for code in range(0x4E00, 0x4E00 + 900)]
_WORDS = ["".join(random.Random(seed).choices(_CHARACTERS, k=1 + seed % 3)) for seed in range(3000)]
_WEIGHTS = [1 / rank for rank in range(1, len(_WORDS) + 1)]


def invented_text(seed, sentences=8):
    chance = random.Random(seed)
    words = iter(chance.choices(_WORDS, _WEIGHTS, k=10 * sentences))
    clauses = ["".join(next(words) for _ in range(5)) for _ in range(2 * sentences)]
    return "".join(f"{a}，{chance.randrange(3000)}年{b}。" for a, b in zip(clauses[::2], clauses[1::2], strict=True))


def page(number, title, text, namespace=0, redirect=None, revisions=1):
    body = (
        '<text bytes="-1" deleted="deleted" />' if text is None else f'<text xml:space="preserve">{escape(text)}</text>'
    )
    revision = f"""<revision>
      <id>{number * 10}</id>
      <timestamp>2026-05-{1 + number % 28:02}T08:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>-1</origin>
      <model>wikitext</model>
      {body}
      <sha1 />
    </revision>"""
    target = f'<redirect title="{escape(redirect)}" />' if redirect else ""
    head = f"<title>{escape(title)}</title>\n    <ns>{namespace}</ns>\n    <id>{number}</id>"
    return f"  <page>\n    {head}{target}\n    {revision * revisions}\n  </page>\n".encode()


def invented_pages(count, first=1, sentences=8):
    return [
        page(n, f"條目{n}", f"'''條目{n}'''是[[書]]。{invented_text(n, sentences)}[[分類:書]]")
        for n in range(first, first + count)
    ]


def dump_xml(pages, wiki="zhwiki"):
    """The pieces of a dump: its header, each page, and its end."""
    header = f"""<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">
  <siteinfo>
    <dbname>{wiki}</dbname>
    <base>https://wiki.example/wiki/Main</base>
    <namespaces><namespace key="6" case="first-letter">Bild</namespace></namespaces>
  </siteinfo>
"""
    return [header.encode(), *pages, b"</mediawiki>\n"]


def packed(pieces, multistream=False):
    """With 100 kB blocks, so that a small dump has many."""
    groups = [pieces[:1], *(pieces[i : i + 50] for i in range(1, len(pieces), 50))] if multistream else [pieces]
    return b"".join(bz2.compress(b"".join(group), 1) for group in groups)


def write_dump(path, pieces, multistream=False):
    path.write_bytes(packed(pieces, multistream))
    return path
