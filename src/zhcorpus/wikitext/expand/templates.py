"""What to do with a template of a given name: drop it, expand it from the dump, or render it from our tables.

The dump comes first. An entry of our tables overrules it only if the entry was checked against the template's source.
Any other entry stands in where the dump lacks the template, or where expanding it ends in Lua that we cannot run.
"""

import re
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import cached_property

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Held
from zhcorpus.wikitext.expand import functions
from zhcorpus.wikitext.expand.kinds import classify
from zhcorpus.wikitext.library.store import Library
from zhcorpus.wikitext.library.wikis import CHINESE_WIKIPEDIA
from zhcorpus.wikitext.losses import Reason
from zhcorpus.wikitext.names import normal_title
from zhcorpus.wikitext.namespaces import CATEGORY, PREFIXES, TEMPLATE
from zhcorpus.wikitext.page import Page
from zhcorpus.wikitext.preprocess.nodes import Node, Parts, parts_of
from zhcorpus.wikitext.preprocess.tags import strip_tags
from zhcorpus.wikitext.renderers import boxes
from zhcorpus.wikitext.renderers.call import Dropped, Renderer
from zhcorpus.wikitext.renderers.registry import Entry, disambiguation, find_entry

_SUBSTITUTION = re.compile(r"(?<=\{\{)\s*\{\{\{[a-z♥]*\|(?:safesubst:)?\}\}\}(?=\s*[#\w])")
_ROWS = re.compile(r"\|-|<tr|\{\{!(?:-|\}\}-)")
_MAX_CALLS_FOLLOWED = 20
_KEPT_CHARACTERS = 10_000_000  # A worker remembers templates up to this much source.
_OVERHEAD = 200  # A template counts as this many characters besides its source.


@dataclass(slots=True)
class Template:
    """With neither a renderer nor a source, it is unknown. With both, the renderer stands in if the source fails."""

    name: str  # A renderer may read the language or the country from this.
    renderer: Renderer | None = None
    source: str | None = None
    dropped: Dropped | None = None  # If this is set, no use of the template shows prose.
    has_side_effect: bool = False
    is_disambiguation: bool = False
    is_last_resort: bool = False  # Its renderer stands in only if the source gives no table at all.
    has_rows: bool = False
    held: list[Held] = field(default_factory=list)
    _parts: dict[str, Parts] = field(default_factory=dict)

    def is_afterthought(self, invocation: Node) -> bool:
        """Whether a call of Lua is tacked on to the end of the source. Most such calls only add a hidden category."""
        parts = self.parts(self.source or "")
        start = len(parts)
        while start and isinstance(last := parts[start - 1], Node) and last.head.startswith(functions.INVOKE):
            start -= 1
        if start == 0 or invocation not in parts[start:]:
            return False
        before = parts[start - 1]
        return isinstance(before, Node) or before.endswith(">")

    def parts(self, piece: str) -> Parts:
        """A piece of the source, cut into text and calls. Each piece is scanned only once."""
        parts = self._parts.get(piece)
        if parts is None:
            parts = self._parts[piece] = parts_of(piece, in_template=True)
        return parts


class Templates:
    """The templates of one wiki. The most recently used are remembered."""

    def __init__(self, library: Library, is_whole: bool = False) -> None:
        self.library = library
        self._is_whole = is_whole
        self._known: OrderedDict[str, Template] = OrderedDict()
        self._characters = 0
        self._being_read: list[str] = []
        names = [name for name, number in (PREFIXES | library.namespaces).items() if number == CATEGORY]
        self._category_link = re.compile(rf"\[\[\s*(?:{'|'.join(map(re.escape, names))})\s*:", re.I)

    @cached_property
    def for_whole_articles(self) -> "Templates":
        """The same templates, but those that make tables and infoboxes are not dropped."""
        return Templates(self.library, is_whole=True)

    def __getitem__(self, name: str) -> Template:
        template = self._known.get(name)
        if template:
            self._known.move_to_end(name)
            return template
        template = self._read(name)
        if self._is_whole:
            _keep_its_table(template)
        self._known[name] = template
        self._characters += _size(template)
        while self._characters > _KEPT_CHARACTERS:
            self._characters -= _size(self._known.popitem(last=False)[1])
        return template

    def _read(self, name: str) -> Template:
        prefix, colon, rest = name.partition(":")
        if colon and self.library.namespaces.get(prefix.lower()) == TEMPLATE:
            name = normal_title(rest)
        names, source = self.library.follow(name)
        entries = []
        if self.library.is_in_chinese:
            entries = [entry for entry in map(find_entry, names) if entry]
        if source is None:
            return _from_entry(entries[0]) if entries else Template(name)
        for entry in entries:
            if entry.is_checked and self.library.wiki == CHINESE_WIKIPEDIA:
                return _from_entry(entry)

        template = self._from_source(names[-1], source)
        for entry in entries:
            # A guess from the name's pattern may not silence what the dump has. It may give an infobox's Chinese keys.
            gives_a_box = self._is_whole and isinstance(entry.renderer, Dropped) and entry.renderer.in_full
            if entry.is_guess and not gives_a_box:
                continue
            template.is_disambiguation = entry.renderer is disambiguation
            template.has_side_effect |= template.is_disambiguation
            template.name, template.renderer = entry.name, entry.renderer
            break
        if template.has_side_effect:
            template.dropped = None
        return template

    def _from_source(self, name: str, source: str) -> Template:
        template = Template(name)
        page = Page()
        source = _SUBSTITUTION.sub("", strip_tags(source, page))
        # Most categories that templates add are for maintenance, so a page has only those that its own text names.
        source = self._category_link.sub(f"[[{marks.RESERVED}:", source)

        def as_call(mark: re.Match[str]) -> str:
            template.held.append(page.held(mark[0]))
            return f"{{{{{functions.HELD}:{len(template.held) - 1}}}}}"

        template.source = marks.A_NUMBERED.sub(as_call, source)
        self._being_read.append(name)
        try:
            dropped_tags = {reason for reason, _ in page.losses.counts}
            reason, template.has_side_effect = classify(template.source, dropped_tags, self.library, self._look_up)
        finally:
            self._being_read.pop()
        if reason:
            template.dropped = Dropped(reason)
        return template

    def _look_up(self, name: str) -> tuple[Renderer | None, bool]:
        if name in self._being_read or len(self._being_read) > _MAX_CALLS_FOLLOWED:
            return None, False
        template = self[name]
        if template.source is None:
            return template.renderer, template.has_side_effect
        return template.dropped, template.has_side_effect


def _from_entry(entry: Entry) -> Template:
    template = Template(entry.name, entry.renderer, has_side_effect=entry.has_side_effect)
    if isinstance(entry.renderer, Dropped):
        template.dropped = entry.renderer
    return template


def _keep_its_table(template: Template) -> None:
    template.has_rows = bool(_ROWS.search(template.source or ""))
    if isinstance(template.renderer, Dropped) and template.renderer.in_full:
        template.renderer = template.renderer.in_full
        template.is_last_resort = template.renderer is boxes.by_keys
    can_be_shown = template.source is not None or not isinstance(template.renderer, Dropped)
    if can_be_shown and template.dropped and template.dropped.reason in (Reason.TABLE, Reason.INFOBOX):
        template.dropped = None


def _size(template: Template) -> int:
    return _OVERHEAD + len(template.source or "")
