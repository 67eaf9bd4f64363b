"""Lines, sentences and asides that only label or announce a table or a picture that is gone. In doubt, they stay."""

import re

from zhcorpus.wikitext.document import Block, Document, Gap, Item, Paragraph, Prose, Table, plain
from zhcorpus.wikitext.losses import Losses, Reason
from zhcorpus.wikitext.prune.sentences import Extent, asides, cut, flattened, sentences
from zhcorpus.wikitext.prune.words import pattern, simplified

_HATNOTE, _TABLE_NOTE, _CAPTION = pattern("hatnote"), pattern("table_note"), pattern("caption")
_LEAD_IN, _RUNS_ON, _LABEL = pattern("lead_in"), pattern("runs_on"), pattern("label")
_POINTERS = (asides, pattern("pointing_aside")), (sentences, pattern("pointing_sentence"))
_BESIDE_A_FIGURE = "(?![示现現面达達演明])(?:(?<=[上下左右附如见見考面方边邊].)|(?<=[面方边邊]的.)|[^，。（]{0,8}[）)])"
_MAY_POINT = [re.compile(sign + _BESIDE_A_FIGURE) for sign in "图圖表片"]  # A search for one character is far quicker.
_LONGEST = 80  # A longer sentence says more than where to look.
_MENTION = re.compile(f"(?=.*[图表片]).{{1,{_LONGEST}}}")


def drop_pointers(document: Document) -> None:
    sections = document.sections
    for number, section in enumerate(sections):
        blocks = section.blocks
        kinds = set(map(type, blocks))
        if Paragraph not in kinds and Item not in kinds:
            continue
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
    names_a_figure = "表" in words or "图" in words or "圖" in words or "照片" in words
    if names_a_figure and any(mention.search(words) for mention in _MAY_POINT):
        for find, pointer in _POINTERS:
            words = simplified(flattened(block.text))
            found = [(start, end) for start, end in find(words) if _MENTION.fullmatch(words, start, end)]
            found = [extent for extent in found if pointer.fullmatch(words, *extent)]
            gone = [extent for extent in found if has_lost_a_table or "表" not in words[slice(*extent)]]
            _drop(block, gone, "see the table or picture", losses)
        words = plain(block.text)
    return block if words and not words.isspace() else Gap.BOX


def _drop_beside_gaps(blocks: list[Block], has_subsections: bool, losses: Losses) -> None:
    """Go backwards, so that a label can follow the note or the label below it."""
    gaps: list[Gap] = []  # These kinds of gap follow the block at hand,
    following: Block | None = None  # and this comes after them.
    for at in reversed(range(len(blocks))):
        block, above = blocks[at], blocks[at - 1] if at else None
        is_beside_a_gap = (gaps or type(above) is Gap) and type(following) is not Table
        if is_beside_a_gap and isinstance(block, (Paragraph, Item)) and _may_go(block, above, gaps):
            # After a picture or a box, what the block announces may still come as a list, a quotation or subsections.
            is_gone = Gap.TABLE in gaps or (bool(gaps) and following is None and not has_subsections)
            is_gone |= Gap.BOX in gaps and isinstance(following, Paragraph) and plain(following.text)[0] not in "“「"
            line = _line(block)
            if (above is Gap.TABLE or Gap.TABLE in gaps) and _TABLE_NOTE.fullmatch(line):
                _drop(block, [(0, len(line))], "note of a table", losses)
            elif is_gone and (lead_in := _lead_in(block)):
                _drop(block, [lead_in], "lead-in", losses)
            elif gaps and line and _is_label(block, above, gaps, following):
                _drop(block, [(0, len(line))], "label", losses)
            if not block.text:
                blocks[at] = block = Gap.TABLE if Gap.TABLE in gaps else Gap.BOX
        if type(block) is not Gap:
            gaps, following = [], block
        elif block not in gaps:
            gaps.append(block)


def _may_go(block: Prose, above: Block | None, gaps: list[Gap]) -> bool:
    """Whether to look closer. Most blocks end in a full sentence with no word such as 如下."""
    end = plain(block.text)[-_LONGEST:]
    return end[-1] != "。" or "下" in end or (len(end) < _LONGEST and Gap.TABLE in (above, *gaps))


def _drop(block: Prose, extents: list[Extent], name: str, losses: Losses) -> None:
    for lost in cut(block.text, extents):
        losses.add(Reason.POINTER, name, plain(lost))


def _line(block: Block | None) -> str:
    """The words of a short paragraph or item, for our patterns."""
    words = flattened(block.text) if isinstance(block, Prose) else ""
    return simplified(words) if len(words) < _LONGEST else ""


def _lead_in(block: Prose) -> Extent | None:
    """The last sentence, if it says nothing without what follows, as with 成员如下： or 方程为."""
    words = flattened(block.text)
    start, end = max(sentences(words))
    last = simplified(words[start:]) if end - start < _LONGEST else ""
    runs_on = isinstance(block, Paragraph) and _RUNS_ON.fullmatch(last)  # An item such as 葛大为 is a name.
    return (start, end) if runs_on or _LEAD_IN.fullmatch(last) else None


def _is_label(block: Prose, above: Block | None, gaps: list[Gap], following: Block | None) -> bool:
    """Whether the block is a caption, or a heading over nothing but the gaps. The last line of a list is neither."""
    is_term = isinstance(block, Item) and block.is_term
    if not is_term and type(above) is type(block) and (isinstance(above, Item) or _LABEL.fullmatch(_line(above))):
        return False
    if _CAPTION.fullmatch(_line(block)):
        return not isinstance(following, Item)
    heads_nothing_else = following is None or _LABEL.fullmatch(_line(following))
    return bool(heads_nothing_else and (is_term or Gap.TABLE in gaps) and _LABEL.fullmatch(_line(block)))
