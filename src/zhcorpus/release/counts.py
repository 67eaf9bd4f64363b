"""Adding up what the shards counted."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from zhcorpus.errors import ZhcorpusError
from zhcorpus.release.cache import StepOutput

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
_LISTED = 500
_FAILURES_ALLOWED, _FAILURE_SHARE = 5, 0.001


def _total(outputs: Sequence[StepOutput], key: str) -> Counter[str]:
    total: Counter[str] = Counter()
    for output in outputs:
        total.update(output.summary.get(key, {}))
    return total


def _commonest(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda name: (-counts[name], name))[:_LISTED]


def add_up(raw: Sequence[StepOutput], clean: Sequence[StepOutput], selected: Sequence[StepOutput]) -> dict[str, Any]:
    """The manifest's `counts` and `gaps`. Raises if many pages could not be cleaned."""
    dropped, sizes = _total([*raw, *clean, *selected], "dropped"), _total(selected, "sizes")
    uses, lost = _total(clean, "template_uses"), _total(clean, "template_characters")
    groups, lengths = _total(clean, "missing_groups"), _total(selected, "lengths")
    pages, articles = sum(output.summary["pages"] for output in raw), sizes["train"] + sizes["validation"]
    failures = [failure for output in clean for failure in output.summary["failures"]]
    if len(failures) > max(_FAILURES_ALLOWED, _FAILURE_SHARE * articles):
        first = failures[0]
        raise ZhcorpusError(
            f"{len(failures):,} pages could not be cleaned, such as {first['title']!r}: {first['error']}"
        )
    return {
        "counts": {
            "pages": pages,
            "articles_read": pages - sum(dropped[reason] for reason in _NOT_ARTICLES),
            "articles": articles,
            **{key: sizes[key] for key in ("train", "validation", "characters", "text_bytes")},
            "dropped": {reason: dropped[reason] for reason in REASONS},
            "lengths": {length: lengths[length] for length in sorted(lengths, key=int)},
        },
        "gaps": {
            "dropped_templates": {name: {"uses": uses[name], "characters": lost[name]} for name in _commonest(uses)},
            "dropped_template_uses": uses.total(),
            "characters_lost": lost.total(),
            "missing_groups": {name: groups[name] for name in _commonest(groups)},
            "failed_pages": failures,
        },
    }
