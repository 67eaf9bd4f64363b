"""The things that one page has lost, as they are listed for a reader."""

from collections.abc import Iterable
from dataclasses import dataclass

from zhcorpus.release.report.figures import LOSS_LABELS
from zhcorpus.wikitext.losses import Losses, Reason

_OF_THE_PROSE = (Reason.UNKNOWN_TEMPLATE, Reason.UNKNOWN_BOX, Reason.POINTER)


@dataclass(eq=False)
class Drop:
    reason: Reason
    name: str  # of its template, tag, class or heading
    words: str

    @property
    def label(self) -> str:
        return LOSS_LABELS[self.reason]

    @property
    def is_of_the_prose(self) -> bool:
        """Whether a reader might miss it in the running text, unlike a note or a box."""
        return self.reason in _OF_THE_PROSE


def drops_of(losses: Losses) -> list[Drop]:
    """A sentence with several unknown templates is one drop, which names them all."""
    drops: list[Drop] = []
    for number, (reason, name, counted_words) in enumerate(losses.drops):
        words = losses.quote(number)
        is_repeated = drops and (drops[-1].reason, drops[-1].words) == (reason, words)
        if reason is Reason.UNKNOWN_TEMPLATE and is_repeated and not counted_words:
            drops[-1].name = ", ".join(dict.fromkeys([*drops[-1].name.split(", "), name]))
        else:
            drops.append(Drop(reason, name, words))
    return drops


def by_reason(drops: Iterable[Drop]) -> list[list[Drop]]:
    """Group the drops, in the report's order of the reasons."""
    groups: dict[str, list[Drop]] = {reason: [] for reason in LOSS_LABELS}
    for drop in drops:
        groups[drop.reason].append(drop)
    return [group for group in groups.values() if group]
