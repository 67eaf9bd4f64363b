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
    # Each is a reason, a name and the words that went. Keeping them is quicker than counting them one by one.
    drops: list[tuple[Reason, str, str]] = field(default_factory=list)
    missing_groups: list[str] = field(default_factory=list)

    def add(self, reason: Reason, name: str, words: str) -> None:
        """Note one drop. `words` is wikitext, which may hold marks, or finished text, as `Reason` says."""
        self.drops.append((reason, name, words))

    @property
    def counts(self) -> dict[tuple[Reason, str], tuple[int, int]]:
        """For each reason and name, how often it was dropped and how many characters went with it."""
        counts: dict[tuple[Reason, str], tuple[int, int]] = {}
        for reason, name, words in self.drops:
            key = reason, name[:_MAX_NAME]
            uses, characters = counts.get(key, (0, 0))
            counts[key] = uses + 1, characters + len(words)
        return counts
