"""A page as data: what the parser makes, the rules prune, and the writers read."""

from dataclasses import dataclass, field
from enum import Enum, auto

from zhcorpus.script.markup import RuleChange
from zhcorpus.wikitext.losses import Losses


@dataclass(slots=True)
class Verbatim:
    """Words that keep their script, such as a Japanese name or the content of `<nowiki>`."""

    text: str


class Evidence(Enum):
    """What speaks for an unknown template having shown words of its sentence, and not a mere tag or icon."""

    SHOWS_WORDS = auto()  # It is known to give a value, as {{wikidata}} does.
    HAS_ARGUMENTS = auto()
    NAME_ONLY = auto()


@dataclass(frozen=True, slots=True)
class Unknown:
    """The place of a template whose text we cannot work out."""

    template: str
    evidence: Evidence


Inline = str | Verbatim | Unknown | RuleChange
# The content of a paragraph, an item or a heading. A newline in it is a line break that the reader sees.
Text = list[Inline]


def plain(text: Text) -> str:
    """The characters that a reader sees."""
    if len(text) == 1 and isinstance(text[0], str):
        return text[0]
    shown = []
    for part in text:
        if isinstance(part, str):
            shown.append(part)
        elif isinstance(part, Verbatim):
            shown.append(part.text)
    return "".join(shown)


@dataclass(slots=True)
class Paragraph:
    text: Text


@dataclass(slots=True)
class Item:
    """One line of a list. `markers` has a character for each level, as in wikitext: `*`, `#`, `;` or `:`."""

    text: Text
    markers: str

    @property
    def is_term(self) -> bool:
        return ";" in self.markers


@dataclass(slots=True)
class Gap:
    """The place of a table, box or picture that is not in the document."""


Prose = Paragraph | Item
Block = Paragraph | Item | Gap


@dataclass(slots=True)
class Section:
    """A heading and the blocks up to the next heading. The lead has level 0 and an empty heading."""

    level: int
    heading: Text
    blocks: list[Block] = field(default_factory=list)


@dataclass(slots=True)
class ConversionRules:
    """The rules that hold for the whole page. Those that hold from some place on are in the text."""

    groups: list[str] = field(default_factory=list)
    own: list[str] = field(default_factory=list)
    title: str = ""  # This is a rule, or the title itself.


@dataclass(slots=True)
class Document:
    title: str
    sections: list[Section]
    categories: list[str]
    is_disambiguation: bool
    rules: ConversionRules
    losses: Losses
    has_unknowns: bool  # Most pages have none, and then nothing needs to look for them.

    def texts(self) -> list[Text]:
        """Every heading, paragraph and item, in the order of the page."""
        found = []
        for section in self.sections:
            found.append(section.heading)
            for block in section.blocks:
                if not isinstance(block, Gap):
                    found.append(block.text)
        return found
