"""Which releases form a series: those that were made with the same settings, month after month.

A new release is compared with the last one of its series, and `latest` moves only within a series. A series must
outlast an upgrade of zhcorpus, even one that adds a setting or changes a default.
"""

from typing import Any

from zhcorpus.io.files import digest
from zhcorpus.release.manifest import Manifest
from zhcorpus.settings import Settings, TrainSettings

_OF_THE_CORPUS = (
    *("variant", "format", "rules", "sample", "max_articles"),
    *("min_chars", "exclude_category", "max_similar"),
)


def recorded_settings(settings: Settings) -> dict[str, Any]:
    """The value of each setting that decides a release's content, whether it was chosen or is the default."""
    names = {*_OF_THE_CORPUS, "no_train", "tokenizer"}
    if settings.trains:
        names |= {"extra_text", *TrainSettings.model_fields}
    return settings.model_dump(mode="json", include=names)


def series_of(settings: Settings, carried_checksum: str | None) -> str:
    """A checksum of the settings that differ from their defaults. The manifest calls it `settings_digest`.

    It says nothing of the defaults, so it must never serve as a cache key. A tokenizer that is carried into the release
    counts by its checksum, and not by its name.
    """
    defaults = recorded_settings(Settings().for_wiki("zhwiki"))
    chosen = {name: value for name, value in recorded_settings(settings).items() if value != defaults[name]}
    if carried_checksum:
        chosen["tokenizer"] = carried_checksum
    return digest(chosen)


def in_same_series(one: Manifest, other: Manifest) -> bool:
    """Whether two releases were made with the same choices, or with the same values.

    The two differ when a default changes. Someone who never gave --vocab-size keeps their choices, but gets another
    value. Someone who always gave the number that is now the default keeps their value, but it is no longer a choice.
    """
    return one.series == other.series or _values(one) == _values(other)


def choose_the_same_text(one: Manifest, other: Manifest) -> bool:
    """Whether two releases have the same settings for their corpus, whatever their tokenizers are."""
    ones, others = _values(one), _values(other)
    return all(ones[name] == others[name] for name in _OF_THE_CORPUS)


def carries_tokenizer_of(later: Manifest, earlier: Manifest) -> bool:
    """Whether `later` was made like `earlier`, except that it carries that one's tokenizer and trains none."""
    if not (later.tokenizer and later.tokenizer.carried_from and earlier.tokenizer):
        return False
    return later.tokenizer.checksum == earlier.tokenizer.checksum and choose_the_same_text(later, earlier)


def _values(manifest: Manifest) -> dict[str, Any]:
    """A setting that did not exist when the release was made counts with its default."""
    values = recorded_settings(Settings()) | manifest.settings.model_dump()
    if manifest.tokenizer and manifest.tokenizer.carried_from:
        values["tokenizer"] = manifest.tokenizer.checksum
    return values
