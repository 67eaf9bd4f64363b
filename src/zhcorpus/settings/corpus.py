"""The settings of `download` and `run`."""

import contextlib
import datetime
import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import local_path
from zhcorpus.script.variants import VARIANTS, WIKI_VARIANTS, variant_name
from zhcorpus.settings.base import Many, Options
from zhcorpus.settings.tokenizer import TrainSettings


def _date(value: object) -> str:
    """The value may be a number, which is what `prefect deployment run -p date=20261201` sends."""
    text = str(value).strip().lower()
    found = re.fullmatch(r"(\d{4})(\d\d)(\d\d)|(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text)
    if found:
        with contextlib.suppress(ValueError):
            return datetime.date(*map(int, filter(None, found.groups()))).isoformat()
    if text != "latest":
        raise ValueError(f"{value!r} is not a date: write 2026-12-01, 20261201 or latest")
    return text


def _address(url: str) -> str:
    if not re.match("https?://[^/]", url):
        raise ValueError(f"{url!r} is not an address: it must start with https:// or http://")
    return url.rstrip("/")


def destination(address: str) -> str:
    """A wrong address is not repeated in the message, because someone may have put a secret into it."""
    if re.search("[@?:]", address.partition("://")[2]):
        raise ZhcorpusError("The address to push to must hold no credentials or port: set those in the environment.")
    if not re.fullmatch(r"(?:s3://[\w.-]+|hf://datasets/[\w.-]+/[\w.-]+)(?:/(?!\.\.?(?:/|$))[^/]+)*/?", address):
        raise ZhcorpusError("The address to push to must be s3://BUCKET/FOLDER or hf://datasets/OWNER/NAME.")
    return address.rstrip("/")


def _pattern(text: str) -> str:
    try:
        matches_anything = re.search(text, "")
    except re.error as error:
        raise ValueError(f"{text!r} is not a regular expression ({error.msg}): a part of a name will do") from None
    if matches_anything:
        raise ValueError(f"{text!r} is found in every name")
    return text


class SiteSettings(Options):
    wiki: str = Field(default="zhwiki", pattern=r"^[a-z0-9][a-z0-9_]*$", description="The wiki's database name.")
    date: Annotated[str, BeforeValidator(_date, json_schema_input_type=str | int)] = Field(
        default="latest", description="The dump's date, such as 2026-12-01, or latest for the newest complete one."
    )
    mirror: Annotated[str, AfterValidator(_address)] = Field(
        default="https://dumps.wikimedia.org", description="The dump site, or a mirror of it."
    )
    contact: str = Field(
        default="",
        pattern=r"^[ -~]*$",
        description="Your e-mail or web address, which Wikimedia asks for in the User-Agent.",
    )
    data_dir: Path = Field(default=Path("data"), description="Where releases and work files go.")

    @field_validator("*")
    @classmethod
    def _check_paths(cls, value: object) -> object:
        """Prefect and the manifest store paths as text, so a path whose name cannot be decoded is refused."""
        for path in value if isinstance(value, list) else [value]:
            if isinstance(path, Path):
                local_path(path)
            if isinstance(path, Path) and re.search("[\ud800-\udfff]", str(path.absolute())):
                raise ValueError(f"{str(path.absolute())!r} is not named in this locale's encoding: rename it")
        return value


class CorpusOptions(SiteSettings):
    dump: Annotated[list[Path], Many] = Field(
        default=[], description="A local dump file to read instead of a download. Give one for each part."
    )
    sample: bool = Field(default=False, description="Use the small bundled dump of invented articles.")
    variant: Annotated[str, AfterValidator(variant_name)] = Field(
        default="zh-cn",
        description="zh-cn, zh-hans, zh-tw, zh-hk, zh-hant, none, or an OpenCC configuration such as t2s.",
        json_schema_extra={"enum": list(VARIANTS)},
    )
    format: Literal["text", "markdown"] = Field(
        default="text", description="Plain prose, or the whole article with its tables and infoboxes."
    )
    rules: Annotated[list[Path], Many] = Field(
        default=[], description="A file of your own words to replace on every page, in lines such as *軟體=>软件;"
    )
    min_chars: int | None = Field(default=None, ge=0, description="Leave out articles with fewer characters.")
    exclude_category: Annotated[list[Annotated[str, AfterValidator(_pattern)]], Many] = Field(
        default=[], description="Leave out articles with a category in whose name this regular expression is found."
    )
    max_similar: int | None = Field(
        default=None, ge=1, description="Keep at most N of each family of near-identical articles, such as bots write."
    )
    max_articles: int | None = Field(default=None, ge=1, description="Read only the first N articles, as a trial.")
    workers: int | None = Field(default=None, ge=1, description="Worker processes. By default one a core.")
    dask: str | None = Field(default=None, description="The address of a Dask scheduler to run the shards on.")
    keep_dumps: bool = Field(default=False, description="Keep older months' downloads. Wikimedia keeps only a few.")
    wait_days: int | None = Field(
        default=None,
        ge=0,
        le=60,
        description="In a deployment: for how many days to try again if the dump is late or a site is down.",
    )
    push: Annotated[str | None, AfterValidator(lambda address: destination(address) if address else None)] = Field(
        default=None, description="Copy the release to s3://BUCKET/FOLDER or hf://datasets/OWNER/NAME."
    )
    no_train: bool = Field(default=False, description="Make the corpus only.")
    tokenizer: str | None = Field(
        default=None, description="A folder or hub name: put this tokenizer in the release, and train none."
    )
    extra_text: Annotated[list[Path], Many] = Field(default=[], description="More text to train the tokenizer on.")


class Settings(TrainSettings, CorpusOptions):
    @property
    def trains(self) -> bool:
        return not (self.no_train or self.tokenizer)

    @property
    def is_local(self) -> bool:
        return self.sample or bool(self.dump)

    @property
    def is_trial(self) -> bool:
        return self.sample or self.max_articles is not None

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        if self.dump and self.sample:
            raise ValueError("Choose either --dump or --sample")
        if self.rules and self.variant not in WIKI_VARIANTS:
            raise ValueError(f"--rules needs one of the variants {', '.join(WIKI_VARIANTS)}")
        if self.no_train and self.tokenizer:
            raise ValueError("Choose either --no-train or --tokenizer")
        if self.extra_text and not self.trains:
            raise ValueError("--extra-text is for training, which --no-train and --tokenizer turn off")
        return self
