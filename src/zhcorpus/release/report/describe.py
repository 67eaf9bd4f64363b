"""Adding `report.html` and the dataset card to a release that is being made."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from zhcorpus.dump.read.extract import ARTICLES
from zhcorpus.io.files import write_text
from zhcorpus.io.parquet import rows
from zhcorpus.io.sizes import format_size
from zhcorpus.release.cache import StepOutput
from zhcorpus.release.report import figures, markdown
from zhcorpus.release.report.templates import render
from zhcorpus.release.report.vocabulary import token_spans, vocabulary_by_kind
from zhcorpus.release.store import Release
from zhcorpus.tokenizer.folder import TokenizerBundle, load

_SAMPLES, _CANDIDATES, _SAMPLE_CHARACTERS = 3, 300, 1500
_COLOURED_CHARACTERS, _LONGEST_TOKENS, _GAPS = 350, 40, 15


@dataclass(frozen=True)
class Sample:
    title: str
    wikitext: str
    text: str


def describe(raw: Sequence[StepOutput], folder: Path, manifest: dict[str, Any]) -> None:
    write_text(folder / "corpus" / "README.md", markdown.card(manifest))
    release, counts = Release(folder), manifest["counts"]
    lengths = [(f"{int(low):,}–{2 * int(low) - 1:,}", count) for low, count in counts["lengths"].items()]
    gaps = list(manifest["gaps"]["dropped_templates"].items())[:_GAPS]
    page = render(
        "report.html",
        manifest=manifest,
        size=format_size(counts["text_bytes"]),
        funnel=figures.funnel(counts),
        lengths=lengths,
        gaps=[(name, gap["uses"], gap["characters"]) for name, gap in gaps],
        samples=_samples(raw, release),
        cut=_SAMPLE_CHARACTERS,
        comparison=figures.comparison_rows(manifest["comparison"]) if manifest["comparison"] else None,
        tokenizer=_tokenizer(load(folder), release, manifest["tokenizer"]) if manifest["tokenizer"] else None,
    )
    write_text(folder / "report.html", page)


def _samples(raw: Sequence[StepOutput], release: Release) -> list[Sample]:
    """Of the first articles, those whose source comes nearest to filling its box."""
    clean = {
        number: (title, text)
        for number, title, text in islice(rows(release.shards()[0], ["id", "title", "text"]), _CANDIDATES)
    }
    sources = (row for shard in raw for row in rows(shard.folder / ARTICLES, ["id", "text"]))
    found = islice((Sample(clean[n][0], wikitext, clean[n][1]) for n, wikitext in sources if n in clean), len(clean))
    return sorted(found, key=lambda sample: abs(len(sample.wikitext) - 0.8 * _SAMPLE_CHARACTERS))[:_SAMPLES]


def _tokenizer(bundle: TokenizerBundle, release: Release, summary: dict[str, Any]) -> dict[str, Any]:
    texts = [text for (text,) in islice(rows(release.shards(summary["measured_on"])[0], ["text"]), 20)]
    kinds = vocabulary_by_kind(bundle)
    words = [token for kind, tokens in kinds.items() if kind != "special" for token in tokens]
    return {
        "rows": figures.tokenizer_rows(summary),
        "spans": token_spans(bundle, max(texts, key=len, default="")[:_COLOURED_CHARACTERS]),
        "kinds": sorted(((kind, len(tokens)) for kind, tokens in kinds.items()), key=lambda kind: -kind[1]),
        "longest": sorted(words, key=lambda token: -len(token.encode()))[:_LONGEST_TOKENS],
    }
