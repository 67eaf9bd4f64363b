"""Adding up what the shards counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from zhcorpus.errors import ZhcorpusError
from zhcorpus.release.cache import StepOutput
from zhcorpus.release.manifest import Counts, FailedPage, Gaps, TemplateLoss

# Why a page is dropped, in the order in which the steps find out.
REASONS = {
    "other_namespace": "Pages in other namespaces",
    "redirect": "Redirects",
    "deleted_text": "Deleted text",
    "disambiguation": "Disambiguation pages",
    "empty": "No prose",
    "failed": "Could not be cleaned",
    "duplicate": "Exact duplicates",
}
_NOT_ARTICLES = ("other_namespace", "redirect", "deleted_text")
_LISTED = 500  # how many names of templates, or of groups, the manifest lists
_FAILURES_ALLOWED, _FAILURE_SHARE = 5, 0.001


@dataclass(frozen=True)
class Totals:
    counts: Counts
    gaps: Gaps


def _total(outputs: Sequence[StepOutput], key: str) -> Counter[str]:
    total: Counter[str] = Counter()
    for output in outputs:
        total.update(output.summary.get(key, {}))
    return total


def _commonest(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda name: (-counts[name], name))[:_LISTED]


def count_pages(raw: Sequence[StepOutput], clean: Sequence[StepOutput], selected: Sequence[StepOutput]) -> Counts:
    """The manifest's `counts`, from the outputs of extract, convert and select."""
    pages = sum(output.summary["pages"] for output in raw)
    dropped = _total([*raw, *clean, *selected], "dropped")
    sizes = _total(selected, "sizes")
    lengths = _total(selected, "lengths")
    return Counts(
        pages=pages,
        articles_read=pages - sum(dropped[reason] for reason in _NOT_ARTICLES),
        articles=sizes["train"] + sizes["validation"],
        train=sizes["train"],
        validation=sizes["validation"],
        characters=sizes["characters"],
        text_bytes=sizes["text_bytes"],
        dropped={reason: dropped[reason] for reason in REASONS},
        lengths={int(length): lengths[length] for length in sorted(lengths, key=int)},
    )


def count_gaps(clean: Sequence[StepOutput]) -> Gaps:
    """The manifest's `gaps`, from the outputs of convert."""
    uses = _total(clean, "template_uses")
    lost = _total(clean, "template_characters")
    groups = _total(clean, "missing_groups")
    return Gaps(
        dropped_templates={name: TemplateLoss(uses=uses[name], characters=lost[name]) for name in _commonest(uses)},
        dropped_template_uses=uses.total(),
        characters_lost=lost.total(),
        missing_groups={name: groups[name] for name in _commonest(groups)},
        failed_pages=[FailedPage(**failure) for output in clean for failure in output.summary["failures"]],
    )


def add_up(raw: Sequence[StepOutput], clean: Sequence[StepOutput], selected: Sequence[StepOutput]) -> Totals:
    """Raises if many pages could not be cleaned."""
    counts, gaps = count_pages(raw, clean, selected), count_gaps(clean)
    failed = gaps.failed_pages
    if len(failed) > max(_FAILURES_ALLOWED, _FAILURE_SHARE * counts.articles):
        raise ZhcorpusError(
            f"{len(failed):,} pages could not be cleaned, such as {failed[0].title!r}: {failed[0].error}"
        )
    return Totals(counts, gaps)
