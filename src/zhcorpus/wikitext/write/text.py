"""Writing a document as plain prose."""

from zhcorpus.wikitext.document import Document, Item, Paragraph, Section, plain
from zhcorpus.wikitext.write.outline import WrittenArticle, joined_sections


def write_text(document: Document) -> WrittenArticle:
    return joined_sections([(section, _section(section)) for section in document.sections])


def _section(section: Section) -> str:
    """Write a section, with a blank line before each paragraph, and a list directly under its paragraph."""
    pieces: list[str] = []
    heading = plain(section.heading)
    if heading:
        pieces += "\n\n", heading
    is_first = True
    for block in section.blocks:
        if not isinstance(block, (Paragraph, Item)):
            continue
        if is_first or isinstance(block, Paragraph):
            pieces += "\n\n", plain(block.text)
        else:
            pieces += "\n", plain(block.text)
        is_first = False
    return "".join(pieces[1:])
