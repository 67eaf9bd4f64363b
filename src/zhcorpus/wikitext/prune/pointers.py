"""Lines, sentences and asides that only label or announce a table or a picture that is gone. In doubt, they stay."""

import re

from zhcorpus.wikitext.document import Block, Document, Gap, Item, Paragraph, Prose, Table, plain
from zhcorpus.wikitext.losses import Losses, Reason
from zhcorpus.wikitext.prune.sentences import asides, cut, flattened, sentences
from zhcorpus.wikitext.prune.words import pattern, simplified

_HATNOTE, _TABLE_NOTE, _CAPTION = pattern("hatnote"), pattern("table_note"), pattern("caption")
_LEAD_IN, _RUNS_ON, _LABEL = pattern("lead_in"), pattern("runs_on"), pattern("label")
_POINTERS = (asides, pattern("pointing_aside")), (sentences, pattern("pointing_sentence"))
_MAY_POINT = re.compile(
    "[图圖表片](?:[^，。（]{0,12}[）)]|所[示列]|格?[。：:]|$|[中格片是为為列给給收整总總比显顯展统統])"
)
_LONGEST = 80  # A longer sentence says more than where to look.


def drop_pointers(document: Document) -> None:
    sections = document.sections
    for number, section in enumerate(sections):
        blocks = section.blocks
        kinds = set(map(type, blocks))
        has_lost_a_table = Gap in kinds and Table not in kinds and (Gap.TABLE in blocks or Gap.BOX in blocks)
        for at, block in enumerate(blocks):
            if isinstance(block, (Paragraph, Item)):
                blocks[at] = _without_pointers(block, has_lost_a_table, document.losses)
        if Gap in map(type, blocks):
            has_subsections = number + 1 < len(sections) and sections[number + 1].level > section.level
            _drop_beside_gaps(blocks, has_subsections, document.losses)


def _without_pointers(block: Prose, has_lost_a_table: bool, losses: Losses) -> Block:
    """Drop what may stand anywhere, such as 主条目：雾溪 or （见右图）. A block with no words becomes a gap."""
    words = plain(block.text)
    if words[:1] in "主参參详詳另请請" and _HATNOTE.fullmatch(simplified(words)):
        losses.add(Reason.POINTER, "hatnote", words)
        return Gap.BOX
    if ("表" in words or "图" in words or "圖" in words or "照片" in words) and _MAY_POINT.search(words):
        for find, pointer in _POINTERS:
            words = simplified(flattened(block.text))
            found = [(start, end) for start, end in find(words) if end - start < _LONGEST]
            found = [extent for extent in found if pointer.fullmatch(words, *extent)]
            gone = [extent for extent in found if has_lost_a_table or "表" not in words[slice(*extent)]]
            for lost in cut(block.text, gone):
                losses.add(Reason.POINTER, "see the table or picture", lost)
        words = plain(block.text)
    return block if words and not words.isspace() else Gap.BOX


def _drop_beside_gaps(blocks: list[Block], has_subsections: bool, losses: Losses) -> None:
    """Go backwards, so that a label can follow the note or the label below it."""
    gaps: set[Gap] = set()  # These follow the block at hand,
    following: Block | None = None  # and this comes after them.
    for at in reversed(range(len(blocks))):
        block, above = blocks[at], blocks[at - 1] if at else None
        if isinstance(block, (Paragraph, Item)) and (gaps or above is Gap.TABLE) and not isinstance(following, Table):
            # After a picture or a box, what the block announces may still come as a list or as the subsections.
            is_gone = Gap.TABLE in gaps or (following is None and not has_subsections)
            is_gone |= Gap.BOX in gaps and isinstance(following, Paragraph) and _line(following)[:1] not in "“「"
            words = flattened(block.text)
            start, end = max(sentences(words))
            if (above is Gap.TABLE or Gap.TABLE in gaps) and _TABLE_NOTE.fullmatch(_line(block)):
                losses.add(Reason.POINTER, "note of a table", *cut(block.text, [(0, end)]))
            elif gaps and is_gone and end - start < _LONGEST and _is_lead_in(simplified(words[start:]), block):
                losses.add(Reason.POINTER, "lead-in", *cut(block.text, [(start, end)]))
            elif gaps and _is_label(block, above, gaps, following):
                losses.add(Reason.POINTER, "label", *cut(block.text, [(0, end)]))
            if not block.text:
                blocks[at] = block = Gap.TABLE if Gap.TABLE in gaps else Gap.BOX
        if isinstance(block, Gap):
            gaps.add(block)
        else:
            gaps, following = set(), block


def _line(block: Block | None) -> str:
    """The words of a paragraph or an item, for our patterns. A long one ends in a stop, and so matches none."""
    words = flattened(block.text) if isinstance(block, Prose) else ""
    return simplified(words) if len(words) < _LONGEST else words[0] + "。。"


def _is_lead_in(sentence: str, block: Prose) -> bool:
    """Whether it says nothing without what follows, as with 成员如下： or 方程为. An item such as 葛大为 is a name."""
    return bool(_LEAD_IN.fullmatch(sentence) or (isinstance(block, Paragraph) and _RUNS_ON.fullmatch(sentence)))


def _is_label(block: Prose, above: Block | None, gaps: set[Gap], following: Block | None) -> bool:
    """Whether the block is a caption, or a heading over nothing but the gaps. The last line of a list is neither."""
    is_term = isinstance(block, Item) and block.is_term
    if not is_term and type(above) is type(block) and (isinstance(above, Item) or _LABEL.fullmatch(_line(above))):
        return False
    if _CAPTION.fullmatch(_line(block)):
        return not isinstance(following, Item)
    heads_nothing_else = following is None or _LABEL.fullmatch(_line(following))
    return bool(heads_nothing_else and (is_term or Gap.TABLE in gaps) and _LABEL.fullmatch(_line(block)))
