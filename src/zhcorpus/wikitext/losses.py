"""What a page has lost on its way into the corpus."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Losses:
    """By template name: how often it was dropped from prose, and the characters that went with it."""

    uses: dict[str, int] = field(default_factory=dict)
    characters: dict[str, int] = field(default_factory=dict)
    missing_groups: list[str] = field(default_factory=list)
