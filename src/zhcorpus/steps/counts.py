"""Adding up what the shards counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from zhcorpus.corpus.tally import LOSSES, Lost, Tally
from zhcorpus.errors import ZhcorpusError
from zhcorpus.release.manifest import Counts, FailedPage, Gaps, Loss, NamedLoss, TemplateLoss
from zhcorpus.release.reasons import FILTER_REASONS, REASONS
from zhcorpus.steps.cache import StepOutput
from zhcorpus.wikitext.losses import Reason

_NOT_ARTICLES = ("other_namespace", "redirect", "deleted_text", "missing_text")
_LISTED = 500  # how many names of templates, or of groups, the manifest lists
_LISTED_FOR_A_REASON = 50
_LISTED_PAGES = 10_000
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


def count_pages(
    raw: Sequence[StepOutput], clean: Sequence[StepOutput], chosen: StepOutput, selected: Sequence[StepOutput]
) -> Counts:
    """The manifest's `counts`, from the outputs of extract, convert, choose and select."""
    pages = sum(output.summary["pages"] for output in raw)
    dropped = _total([*raw, *clean, chosen], "dropped")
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
        parts=_total(selected, "parts"),
        families=chosen.summary["families"],
    )


def _loss(by_name: dict[str, Lost], listed: int) -> Loss:
    names = sorted(by_name, key=lambda name: (-by_name[name].uses, name))[:listed]
    return Loss(
        uses=sum(lost.uses for lost in by_name.values()),
        characters=sum(lost.characters for lost in by_name.values()),
        commonest={name: NamedLoss(**asdict(by_name[name])) for name in names},
    )


def count_gaps(raw: Sequence[StepOutput], library: StepOutput, clean: Sequence[StepOutput]) -> Gaps:
    """The manifest's `gaps`, from the outputs of extract, library and convert."""
    tally = Tally()
    tally.read(output.folder / LOSSES for output in clean)
    by_reason: dict[str, dict[str, Lost]] = {reason.value: {} for reason in Reason}
    for (reason, name), lost in tally.lost.items():
        by_reason[reason][name] = lost
    unknown = _loss(by_reason[Reason.UNKNOWN_TEMPLATE], _LISTED)
    groups = _total(clean, "missing_groups")
    skipped = _total([library], "skipped_rules")
    without_text = [FailedPage(**page) for output in raw for page in output.summary["without_text"]]
    return Gaps(
        losses={reason: _loss(by_name, _LISTED_FOR_A_REASON) for reason, by_name in by_reason.items()},
        dropped_templates={name: TemplateLoss(**dict(loss)) for name, loss in unknown.commonest.items()},
        dropped_template_uses=unknown.uses,
        characters_lost=unknown.characters,
        missing_groups={name: groups[name] for name in _commonest(groups)},
        skipped_rules={name: skipped[name] for name in _commonest(skipped)},
        failed_pages=[FailedPage(**failure) for output in (*raw, *clean) for failure in output.summary["failures"]],
        pages_without_text=without_text[:_LISTED_PAGES],
        pages_without_text_count=len(without_text),
    )


def add_up(
    raw: Sequence[StepOutput],
    library: StepOutput,
    clean: Sequence[StepOutput],
    chosen: StepOutput,
    selected: Sequence[StepOutput],
) -> Totals:
    """Raises if many pages had to be skipped."""
    counts, gaps = count_pages(raw, clean, chosen, selected), count_gaps(raw, library, clean)
    failed = gaps.failed_pages
    before_filters = counts.articles + sum(counts.dropped[reason] for reason in FILTER_REASONS)
    if len(failed) > max(_FAILURES_ALLOWED, _FAILURE_SHARE * before_filters):
        raise ZhcorpusError(
            f"{len(failed):,} pages could not be cleaned or read, such as {failed[0].title!r}: {failed[0].error}"
        )
    return Totals(counts, gaps)
