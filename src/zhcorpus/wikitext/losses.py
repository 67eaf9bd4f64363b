"""What a page has lost on its way into the corpus. Every drop has a reason and a name."""

from dataclasses import dataclass, field
from enum import StrEnum

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.names import spaced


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


OF_FINISHED_TEXT = (Reason.UNKNOWN_TEMPLATE, Reason.SECTION, Reason.EMPTY_SECTION, Reason.POINTER)


@dataclass(slots=True)
class Losses:
    # Each is a reason, a name and the words that went. Keeping them is quicker than counting them one by one.
    drops: list[tuple[Reason, str, str]] = field(default_factory=list)
    missing_groups: list[str] = field(default_factory=list)
    _quotes: dict[int, str] = field(default_factory=dict)  # by the number of their drop

    def add(self, reason: Reason, name: str, words: str, quote: str = "") -> None:
        """Note one drop. `words` is wikitext, which may hold marks, or finished text, as `Reason` says.

        The words are what is counted. A `quote` is shown in their place, such as a sentence with its unknown templates.
        """
        if quote:
            self._quotes[len(self.drops)] = quote
        self.drops.append((reason, name, words))

    def quote(self, number: int) -> str:
        """Return the words of one of the drops for a person to read: without marks, and a call in its braces."""
        reason, name, words = self.drops[number]
        is_a_call = marks.PIPE in words or spaced(words).casefold() == name.casefold()
        if words and is_a_call and reason not in OF_FINISHED_TEXT:
            words = "{{" + words + "}}"
        words = self._quotes.get(number, words).replace(marks.PIPE, "|").replace(marks.EQUALS, "=")
        return marks.ANY.sub("", marks.A_NUMBERED.sub("…", words)).strip()
