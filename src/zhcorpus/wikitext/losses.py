"""What a page has lost on its way into the corpus. Every drop has a reason and a name."""

from dataclasses import dataclass, field
from enum import StrEnum


class Reason(StrEnum):
    # These are dropped unread, so their characters are those of their wikitext.
    INFOBOX = "infobox"
    BOX = "box"
    NAVIGATION = "navigation"
    BANNER = "banner"
    TAG = "tag"
    NOTE = "note"
    TABLE = "table"
    CAPTION = "caption"
    UNKNOWN_BOX = "unknown_box"
    FIELD = "field"
    # These are dropped from the finished text, so their characters are those that a reader sees.
    UNKNOWN_TEMPLATE = "unknown_template"
    SECTION = "section"
    EMPTY_SECTION = "empty_section"
    POINTER = "pointer"


_MAX_NAME = 100


@dataclass(slots=True)
class Losses:
    # For each reason and name, this holds how often it was dropped and how many characters went with it.
    counts: dict[tuple[Reason, str], tuple[int, int]] = field(default_factory=dict)
    missing_groups: list[str] = field(default_factory=list)

    def add(self, reason: Reason, name: str, characters: int, uses: int = 1) -> None:
        key = reason, name[:_MAX_NAME]
        earlier = self.counts.get(key)
        if earlier:
            uses += earlier[0]
            characters += earlier[1]
        self.counts[key] = uses, characters
