"""Words that only point at something else: at another article, or at a table or a picture that is gone."""

import re

from zhcorpus.wikitext.document import Block, Document, Gap, Item, Paragraph, Prose, Table, merged, plain, sliced
from zhcorpus.wikitext.losses import Losses, Reason
from zhcorpus.wikitext.prune import grammar

_HATNOTE = re.compile(grammar.any_of("hatnotes") + "[：:][^。]*。?$")
_HATNOTE_STARTS = "主参參详詳另请請"
_TABLE_NOTE = re.compile(grammar.any_of("table_notes"))
_LEGEND = re.compile(grammar.any_of("legends") + "[^。]*。?$")
_CAPTION = re.compile(grammar.any_of("caption_ends") + r"(?:[（(][^（()）]*[）)])?$")
_POINTS_AHEAD = re.compile(grammar.any_of("points_ahead"))
_ANNOUNCES = re.compile(grammar.any_of("announces"))
_MAY_POINT = re.compile("[下上左右附如见見][面方列]?的?[表图圖]|[下面][是为為]")
# An aside or a clause that only says where to look, and a sentence that only says what is shown there.
_SEE = grammar.any_of("see_there")
_WHAT_AND_WHERE = r"[^，；。（）\n]{0,20}[如见][上下左右附][表图](?:所[示列])?"  # An example is 各站里程见下表.
_POINTER = re.compile(
    rf"[（(](?:{_SEE}|[上下左右][图表])[）)]"
    rf"|(?<![^。！？\n])(?:{_SEE}(?:，|[。：]|$)|{grammar.any_of('shown_there')}[^。！？\n]*。?)"
    rf"|(?<![^。！？\n]){_WHAT_AND_WHERE}(?:。|$)"
    rf"|[，；](?:{_SEE}|{_WHAT_AND_WHERE})(?=[，。；]|$)"
)
_IS_A_SENTENCE = re.compile(r"[。！？，；是]|[.!?]$|[：:].")
_LONGEST_LABEL = 30
_MAX_POINTERS = 30  # Each costs a pass over its block, so a block with more is left as it is.
_SIGHT = 50  # No rule looks at more blocks or clauses than this.
_MAX_STACKED_LABELS = 2  # More short lines than this are a list.


def drop_pointers(document: Document) -> None:
    sections = document.sections
    for number, section in enumerate(sections):
        blocks = section.blocks
        has_subsections = number + 1 < len(sections) and sections[number + 1].level > section.level
        _drop_hatnotes(blocks, document.losses)
        gaps = list(map(type, blocks)).count(Gap)
        if gaps == len(blocks):
            continue
        if gaps:
            _drop_table_notes(blocks, document.losses)
            _drop_labels(blocks, document.losses, is_lead=number == 0)
            _drop_lead_ins(blocks, document.losses, has_subsections)
            _drop_pointing_words(blocks, document.losses)
        elif not has_subsections:
            _drop_lead_in(blocks, len(blocks) - 1, document.losses)


def _words(block: Block) -> str:
    return plain(block.text) if isinstance(block, (Paragraph, Item)) else ""


def _drop(blocks: list[Block], number: int, name: str, losses: Losses, gap: Gap = Gap.BOX) -> None:
    losses.add(Reason.POINTER, name, _words(blocks[number]))
    blocks[number] = gap


def _drop_hatnotes(blocks: list[Block], losses: Losses) -> None:
    """A hatnote may be typed out, as in 主条目：雾溪. A block that has lost all its words becomes a gap here too."""
    for number, block in enumerate(blocks):
        if isinstance(block, (Paragraph, Item)):
            words = plain(block.text)
            if not words or words.isspace():
                blocks[number] = Gap.BOX
            elif words[0] in _HATNOTE_STARTS and _HATNOTE.match(grammar.simplified(words)):
                _drop(blocks, number, "hatnote", losses)


def _drop_table_notes(blocks: list[Block], losses: Losses) -> None:
    """A line such as 资料来源：统计局 belongs to the table above it, and 粗体表示冠军 to the one beside it."""
    if Gap.TABLE not in blocks:
        return
    for number, block in enumerate(blocks):
        is_below = number > 0 and blocks[number - 1] is Gap.TABLE
        is_above = number + 1 < len(blocks) and blocks[number + 1] is Gap.TABLE
        if not (is_below or is_above) or not isinstance(block, Prose):
            continue
        words = grammar.simplified(plain(block.text)[:200])
        if _LEGEND.match(words) or (is_below and _TABLE_NOTE.match(words)):
            _drop(blocks, number, "note of a table", losses, Gap.TABLE)


def _gaps_after(blocks: list[Block], number: int) -> tuple[list[Gap], Block | None]:
    """The gaps that follow a block, and the block after them if the section has one within sight."""
    gaps: list[Gap] = []
    for block in blocks[number + 1 : number + 1 + _SIGHT]:
        if not isinstance(block, Gap):
            return gaps, block
        gaps.append(block)
    return gaps, None


def _is_label(block: Block | None) -> bool:
    if not isinstance(block, Prose):
        return False
    words = plain(block.text)
    return len(words) <= _LONGEST_LABEL and "\n" not in words and "$" not in words and not _IS_A_SENTENCE.search(words)


def _drop_labels(blocks: list[Block], losses: Losses, is_lead: bool) -> None:
    """A short line above a table or a chart is its heading or its caption."""
    first = next((block for block in blocks if isinstance(block, Prose)), None)
    for number in reversed(range(len(blocks) - 1)):
        block = blocks[number]
        if isinstance(blocks[number + 1], Gap) and _is_label(block) and not (is_lead and block is first):
            for label in _labels_that_go(blocks, number):
                _drop(blocks, label, "label", losses, Gap.TABLE)


def _labels_that_go(blocks: list[Block], number: int) -> list[int]:
    block = blocks[number]
    stack = _stack_of_labels(blocks, number)
    gaps, following = _gaps_after(blocks, number)
    heads_nothing_else = following is None or (_is_label(following) and not _is_bullet(following))
    heads_a_list = _is_bullet(block) or _is_bullet(following) or isinstance(following, Table)
    is_caption = not heads_a_list and _CAPTION.search(grammar.simplified(_words(block)))
    if not heads_nothing_else:
        return [number] if is_caption else []
    is_lone_term = isinstance(block, Item) and block.is_term and len(stack) == 1
    if is_caption or is_lone_term or gaps[0] is Gap.TABLE:
        return stack
    return []


def _is_bullet(block: Block | None) -> bool:
    return isinstance(block, Item) and not block.is_term


def _stack_of_labels(blocks: list[Block], last: int) -> list[int]:
    """The short lines that end with block `last`. If they are a list, and no headings, there are none."""
    if _is_bullet(blocks[last]):
        is_alone = last == 0 or not isinstance(blocks[last - 1], Item)
        return [last] if is_alone else []
    first = last
    while first and _is_label(blocks[first - 1]) and not _is_bullet(blocks[first - 1]):
        first -= 1
        if last - first >= _MAX_STACKED_LABELS:
            return []
    return list(range(first, last + 1))


def _last_clause(words: str) -> int:
    """Where it starts."""
    return max(map(words.rfind, "，。；！？\n")) + 1


def _drop_lead_ins(blocks: list[Block], losses: Losses, has_subsections: bool) -> None:
    for number in reversed(range(len(blocks))):
        words = _words(blocks[number])
        is_before_a_gap = number + 1 == len(blocks) or isinstance(blocks[number + 1], Gap)
        if not words or not is_before_a_gap or words[-1] not in "：:。下":
            continue
        gaps, following = _gaps_after(blocks, number)
        if following is None and has_subsections and Gap.TABLE not in gaps:
            continue
        if isinstance(following, Table) or (isinstance(following, Item) and Gap.TABLE not in gaps):
            # What it announces is still there, after a picture.
            continue
        if words[-1] in "：:":
            is_a_quotation = isinstance(following, Paragraph) and _words(following).startswith(("“", "「"))
            if not is_a_quotation:
                _drop_lead_in(blocks, number, losses)
        elif gaps and gaps[0] is Gap.TABLE:
            _drop_announcement(blocks, number, losses)


def _drop_lead_in(blocks: list[Block], number: int, losses: Losses) -> None:
    """The block ends in a colon that nothing follows. Its last clause stays only if it says something by itself."""
    block = blocks[number]
    if not isinstance(block, Prose) or not isinstance(block.text[-1], str) or not block.text[-1].endswith(("：", ":")):
        return
    words = plain(block.text)[:-1]
    clause = _last_clause(words)
    last = words[clause:]
    if last.isascii() or max(last) < "\u3400":  # We cannot judge another language's clause, so it stays.
        return
    is_pointer = len(last) < 6 or _POINTS_AHEAD.search(grammar.simplified(last)) or (clause == 0 and _is_label(block))
    _cut(blocks, number, clause if is_pointer else len(words), "lead-in", losses)


def _drop_announcement(blocks: list[Block], number: int, losses: Losses) -> None:
    """A last sentence such as 以下是各站的里程。 announces the table, although it has no colon."""
    words = _words(blocks[number]).removesuffix("。")
    clause = _last_clause(words)
    if _ANNOUNCES.match(grammar.simplified(words[clause:])):
        _cut(blocks, number, clause, "lead-in", losses)


def _cut(blocks: list[Block], number: int, end: int, name: str, losses: Losses) -> None:
    """Keep a block's first `end` characters, less any clauses that only led up to the rest, and close the sentence."""
    block = blocks[number]
    assert isinstance(block, Prose)
    words = plain(block.text)
    kept = words[:end].rstrip("，；\n")
    for _ in range(_SIGHT):
        clause = _last_clause(kept)
        if not grammar.is_dependent(kept[clause:]):
            break
        kept = kept[:clause].rstrip("，；\n")
    if not kept:
        _drop(blocks, number, name, losses, Gap.TABLE)
        return
    stop = "" if kept[-1] in "。！？" else "。"
    block.text = merged([*sliced(block.text, 0, len(kept)), stop])
    if len(kept + stop) < len(words):
        losses.add(Reason.POINTER, name, words[len(kept + stop) :])


def _drop_pointing_words(blocks: list[Block], losses: Losses) -> None:
    """These may stand anywhere in the section: （见右图）, or 下表列出各站的里程。"""
    has_table = Table in map(type, blocks)
    for number, block in enumerate(blocks):
        words = _words(block)
        names_a_figure = "表" in words or "图" in words or "圖" in words  # This is far quicker than the search.
        if not names_a_figure or not isinstance(block, Prose) or not _MAY_POINT.search(words):
            continue
        found = _POINTER.finditer(grammar.simplified(words))
        pointers = [pointer.span() for pointer in found if not has_table or "表" not in pointer[0]]
        if not pointers or len(pointers) > _MAX_POINTERS:
            continue
        starts = [0, *(end for _, end in pointers)]
        ends = [*(start for start, _ in pointers), len(words)]
        block.text = merged([part for span in zip(starts, ends, strict=True) for part in sliced(block.text, *span)])
        losses.add(Reason.POINTER, "see the table or picture", "".join(words[a:b] for a, b in pointers))
        if not block.text:
            blocks[number] = Gap.TABLE
