"""Lines, sentences and asides that only label or announce a table or a picture that is gone. In doubt, they stay."""

import re

from zhcorpus.wikitext.document import Block, Document, Gap, Item, Paragraph, Prose, Table, plain
from zhcorpus.wikitext.losses import Losses, Reason
from zhcorpus.wikitext.prune.sentences import asides, cut, flattened, sentences
from zhcorpus.wikitext.prune.words import any_of, simplified


def _pattern(name: str, before: str = "", after: str = "") -> re.Pattern[str]:
    """A list of `vocabulary.toml`, which says what FIGURE and CLAUSE stand for."""
    listed = any_of("pointers", name).replace("FIGURE", any_of("pointers", "figures"))
    listed = listed.replace("CLAUSE", f"(?:(?!{any_of('pointers', 'signs_of_a_statement')})[^：:])+")
    return re.compile(before + listed + after)


_SETTINGS = any_of("sentences", "settings") + "{0,3}"
_HATNOTE = _pattern("hatnotes", after="[：:][^，。]*。?")
_LEGEND = _pattern("legends", after="[^。]*。?")
_NOTE = _pattern("sources", f"{_LEGEND.pattern}|", "[^。]*。?")
_ASIDE = _pattern("asides", " ?[（(]", "[）)]")
_POINTS_AT_A_FIGURE = _pattern("points_at_a_figure", _SETTINGS, "[。：:]?")
_POINTS_AHEAD = _pattern("points_ahead", _SETTINGS, "[。：:]?")
_UNFINISHED = _pattern("unfinished", after="$")
_ONE_CLAUSE = re.compile(_SETTINGS + "[^，；：。！？]*")
_CAPTION = _pattern("captions", after="(?:[（(][^（()）]*[）)])?[：:]?$")
_STATES_SOMETHING = _pattern("signs_of_a_statement")
_MAY_POINT = re.compile("[图圖]|[上下左右附见見如（][面方列]?的?表")
_LONGEST = 80  # A longer sentence says more than where to look.
_LONGEST_LABEL = 30
_LONGEST_NAME = 12  # A label with more characters, or with half as many and a colon, must end like a caption.


def drop_pointers(document: Document) -> None:
    sections = document.sections
    for number, section in enumerate(sections):
        blocks = section.blocks
        kinds = set(map(type, blocks))
        has_lost_a_table = Gap in kinds and Table not in kinds and (Gap.TABLE in blocks or Gap.BOX in blocks)
        for at, block in enumerate(blocks):
            if isinstance(block, (Paragraph, Item)):
                blocks[at] = _without_pointers(block, has_lost_a_table, document.losses)
        if Gap in kinds:
            has_subsections = number + 1 < len(sections) and sections[number + 1].level > section.level
            _drop_beside_gaps(blocks, has_subsections, document.losses)


def _without_pointers(block: Prose, has_lost_a_table: bool, losses: Losses) -> Block:
    """Drop what may stand anywhere, such as 主条目：雾溪 or （见右图）. A block with no words becomes a gap."""
    words = plain(block.text)
    if words[:1] in "主参參详詳另请請" and _HATNOTE.fullmatch(simplified(words)):
        losses.add(Reason.POINTER, "hatnote", words)
        return Gap.BOX
    if ("表" in words or "图" in words or "圖" in words) and _MAY_POINT.search(words):  # `in` is far quicker.
        for find, pattern in (asides, _ASIDE), (sentences, _POINTS_AT_A_FIGURE):
            words = simplified(flattened(block.text))
            found = [(start, end) for start, end in find(words) if end - start < _LONGEST]
            found = [(start, end) for start, end in found if pattern.fullmatch(words, start, end)]
            found = [(start, end) for start, end in found if has_lost_a_table or "图" in words[start:end]]
            for lost in cut(block.text, found):
                losses.add(Reason.POINTER, "see the table or picture", lost)
        words = plain(block.text)
    return block if words and not words.isspace() else Gap.BOX


def _drop_beside_gaps(blocks: list[Block], has_subsections: bool, losses: Losses) -> None:
    """Go backwards, so that a label can follow the legend or the label below it."""
    gaps: set[Gap] = set()  # These follow the block at hand,
    following: Block | None = None  # and this comes after them.
    for at in reversed(range(len(blocks))):
        block, above = blocks[at], blocks[at - 1] if at else None
        if isinstance(block, (Paragraph, Item)) and (gaps or above is Gap.TABLE):
            is_last = following is None and not has_subsections
            name, start = _what_goes(block, above, gaps, following, is_last)
            if name:
                losses.add(Reason.POINTER, name, *cut(block.text, [(start, len(flattened(block.text)))]))
                if not block.text:
                    blocks[at] = block = Gap.TABLE if Gap.TABLE in gaps else Gap.BOX
        if isinstance(block, Gap):
            gaps.add(block)
        else:
            gaps, following = set(), block


def _what_goes(
    block: Prose, above: Block | None, gaps: set[Gap], following: Block | None, is_last: bool
) -> tuple[str, int]:
    """What kind of pointer ends the block, if any does, and where it starts."""
    words = flattened(block.text)
    note = simplified(words) if len(words) < _LONGEST else ""
    if (above is Gap.TABLE and _NOTE.fullmatch(note)) or (Gap.TABLE in gaps and _LEGEND.fullmatch(note)):
        return "note of a table", 0
    # What the words announce may still come: a kept table, a list after a picture, or the subsections.
    is_gone = is_last or Gap.TABLE in gaps or (Gap.BOX in gaps and isinstance(following, Paragraph))
    if not gaps or not words or isinstance(following, Table):
        return "", 0
    start = max(sentences(words), default=(0, 0))[0]
    is_an_entry = isinstance(block, Item) and words[-1] not in "：:。"
    if is_gone and not is_an_entry and len(words) - start < _LONGEST and _is_lead_in(simplified(words[start:]), gaps):
        return "lead-in", start
    if _is_label(block) and not _continues_a_list(block, above):
        if _CAPTION.search(simplified(words)) and not isinstance(following, Item):
            return "label", 0
        is_a_name = len(words) <= (_LONGEST_NAME // 2 if words[-1] in "：:" else _LONGEST_NAME)
        is_a_term = isinstance(block, Item) and block.is_term
        if (following is None or _is_label(following)) and (is_a_term or (is_a_name and Gap.TABLE in gaps)):
            return "label", 0
    return "", 0


def _is_lead_in(sentence: str, gaps: set[Gap]) -> bool:
    """Whether it says nothing without what follows, as with 成员如下： or 方程为"""
    if _POINTS_AHEAD.fullmatch(sentence):
        return sentence[-1] != "。" or gaps != {Gap.PICTURE}
    if sentence[-1] in "：:":
        return bool(_UNFINISHED.search(sentence[:-1]) and _ONE_CLAUSE.fullmatch(sentence[:-1]))
    return bool(_UNFINISHED.search(sentence)) and "：" not in sentence  # 召集人：葛大为 ends in a name.


def _is_label(block: Block | None) -> bool:
    words = flattened(block.text) if isinstance(block, Prose) else ""
    return 0 < len(words) <= _LONGEST_LABEL and not _STATES_SOMETHING.search(simplified(words))


def _continues_a_list(block: Prose, above: Block | None) -> bool:
    if isinstance(block, Item):
        return isinstance(above, Item) and not block.is_term
    return isinstance(above, Paragraph) and _is_label(above)
