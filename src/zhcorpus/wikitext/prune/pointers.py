"""Lines that only point at something else: at another article, or at a table that is gone."""

import re

from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.document import Block, Document, Gap, Item, Paragraph, Text, plain

_VOCABULARY = table("vocabulary")
_POINTS_AHEAD = re.compile("|".join(_VOCABULARY["grammar"]["points_ahead"].split()))
_HATNOTES = tuple(_VOCABULARY["hatnotes"].split())


def drop_pointers(document: Document) -> None:
    for section in document.sections:
        blocks = section.blocks
        lead_ins = []
        for number, block in enumerate(blocks):
            if isinstance(block, Gap):
                continue
            words = plain(block.text)
            if not words or words.startswith(_HATNOTES):
                blocks[number] = Gap()
            elif words[-1] in "：:" and isinstance(block, Paragraph) and isinstance(block.text[-1], str):
                lead_ins.append((number, block))
        if not lead_ins:
            continue
        for number, paragraph in [(n, block) for n, block in lead_ins if _leads_nowhere(blocks, n)]:
            paragraph.text = _without_lead_in(paragraph.text)
            if not paragraph.text:
                blocks[number] = Gap()


def _leads_nowhere(blocks: list[Block], number: int) -> bool:
    """Whether what this paragraph announces was dropped. A list after an image is still there."""
    following = number + 1
    while following < len(blocks) and isinstance(blocks[following], Gap):
        following += 1
    if following == len(blocks):
        return True
    return following > number + 1 and not isinstance(blocks[following], Item)


def _without_lead_in(text: Text) -> Text:
    words = plain(text)[:-1]
    clause = max(map(words.rfind, "，。；！？\n"))
    if _POINTS_AHEAD.search(words, clause + 1) or len(words) - clause < 6:
        words = words[: clause + 1].rstrip("，；\n")
    if not words:
        return []
    if words[-1] in "。！？":
        return [words]
    return [words + "。"]
