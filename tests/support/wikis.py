"""A wiki of a few given pages, opened as a user opens a dump."""

import re
import tempfile
from contextlib import contextmanager
from pathlib import Path

import zhcorpus
from support.dumps import dump_xml, page
from zhcorpus.corpus.tally import LossTally
from zhcorpus.wikitext.cleaner import clean_page

_NAMESPACES = {"Template": 10, "Module": 828, "MediaWiki": 8}
_REDIRECT = re.compile(r"#(?:REDIRECT|重定向) *\[\[(.*?)\]\]")


@contextmanager
def wiki_of(pages, name="zhwiki"):
    """`pages` are texts by their full titles."""
    xml = []
    for number, (title, text) in enumerate({"首頁": "首頁。", **pages}.items(), 1):
        target = _REDIRECT.match(text)
        xml.append(page(number, title, text, _NAMESPACES.get(title.partition(":")[0], 0), target and target[1]))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "dump.xml")
        path.write_bytes(b"".join(dump_xml(xml, name)))
        with zhcorpus.open_dump(path) as wiki:
            yield wiki


def as_templates(sources):
    return {f"Template:{name}": source for name, source in sources.items()}


def document_in(wiki, wikitext, **options):
    return clean_page(wikitext, templates=wiki._templates, **options)


def losses_of(document):
    """For each reason and name, how often it was dropped and how many characters went."""
    tally = LossTally()
    tally.add_page(document.losses, document.title)
    return {(str(reason), name): (lost.uses, lost.characters) for (reason, name), lost in tally.lost.items()}
