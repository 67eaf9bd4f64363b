"""Every setting, once: its default, bounds and help. The commands and the flow take their parameters from here."""

import contextlib
import datetime
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import local_path
from zhcorpus.io.sizes import parse_size
from zhcorpus.script.variants import VARIANTS, WIKI_VARIANTS, variant_name

DEFAULT_ROLES = {name.lower(): f"[{name}]" for name in ("PAD", "EOS", "SEP", "BOS", "CLS", "MASK", "UNK")}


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


def _size(text: str | None) -> str | None:
    return text if text is None else str(parse_size(text))


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding: try gb18030, big5 or utf-16") from None
    return name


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


def _as_list(value: object) -> object:
    """`prefect deployment run -p dump=a.bz2` sends a single value where a list is expected."""
    if isinstance(value, str | Path):
        return [value]
    return value or []


_Many = BeforeValidator(_as_list, json_schema_input_type=str | list[str])


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            first = error.errors()[0]
            if first["type"] == "extra_forbidden":
                raise ZhcorpusError(f"{first['loc'][0]!r} is not an option.") from None
            option = f"--{str(first['loc'][0]).replace('_', '-')}: " if first["loc"] else ""
            raise ZhcorpusError(f"{option}{first['msg'].removeprefix('Value error, ').rstrip('.')}.") from None


class TextOptions(Options):
    text_column: str = Field(
        default="text", description="The column of JSON Lines or Parquet input that holds the text."
    )
    encoding: Annotated[str, AfterValidator(_encoding)] = Field(
        default="utf-8", description="The encoding of text and JSON Lines input, such as gb18030 or big5."
    )


class TrainSettings(TextOptions):
    vocab_size: int = Field(
        default=40_960, ge=1, le=262_144, description="Entries in the vocabulary, special tokens included."
    )
    model: Literal["bpe", "wordpiece"] = Field(default="bpe", description="The kind of tokenizer.")
    level: Literal["char", "byte"] = Field(default="char", description="What BPE starts from: characters or bytes.")
    engine: Literal["native", "tokenizers"] = Field(
        default="native", description="The BPE trainer. Both give the same merges."
    )
    single_digits: bool = Field(default=False, description="Make each digit a token, instead of groups of up to three.")
    min_frequency: int = Field(default=2, ge=1, description="How often a pair must occur to become a token.")
    keep_repeats: bool = Field(
        default=False, description="Count every copy of boilerplate sentences, such as bots write."
    )
    weight: Annotated[list[str], _Many] = Field(default=[], description="INPUT=NUMBER: how many times an input counts.")
    memory: Annotated[
        str | None,
        BeforeValidator(lambda v: v and str(v), json_schema_input_type=str | int | None),
        AfterValidator(_size),
    ] = Field(
        default=None,
        description="Memory for training, such as 8GB. By default 60% of what the machine or container allows.",
    )
    train_share: float | None = Field(
        default=None, gt=0, le=1, description="The share of sentences to train on. By default all that fit in memory."
    )
    special_token: Annotated[list[str], _Many] = Field(
        default=[], description="A special token, after the default ones."
    )
    no_default_tokens: bool = Field(default=False, description="Leave out [PAD] [EOS] [SEP] [BOS] [CLS] [MASK] [UNK].")
    role: Annotated[list[str], _Many] = Field(default=[], description="ROLE=TOKEN, such as eos=<|im_end|>.")
    reserve: int = Field(default=0, ge=0, le=65_536, description="Spare special tokens to set aside.")
    chat_template: Path | None = Field(
        default=None, description="A file with the Jinja template for apply_chat_template."
    )
    lowercase: bool = Field(default=False, description="WordPiece: fold text to lower case.")
    strip_accents: bool = Field(default=False, description="WordPiece: remove accents and other combining marks.")
    no_split_han: bool = Field(
        default=False, description="WordPiece: learn Chinese words, instead of single characters."
    )
    alphabet_size: int | None = Field(
        default=None, ge=1, description="The most characters to give a token of their own."
    )

    @property
    def roles(self) -> dict[str, str]:
        return ({} if self.no_default_tokens else DEFAULT_ROLES) | parse_roles(self.role)

    @property
    def special_tokens(self) -> list[str]:
        """All special tokens, in the order of their ids."""
        defaults = [] if self.no_default_tokens else DEFAULT_ROLES.values()
        spare = (f"<|reserved_{number}|>" for number in range(self.reserve))
        return list(dict.fromkeys([*defaults, *self.special_token, *self.roles.values(), *spare]))

    @model_validator(mode="after")
    def _check_vocabulary(self) -> Self:
        if not all(token.strip() for token in self.special_tokens):
            raise ValueError("A special token cannot be blank")
        missing = {"unk", "cls", "sep"} - self.roles.keys()
        if self.model == "wordpiece" and missing:
            raise ValueError(f"WordPiece needs a token for each of these roles: {', '.join(sorted(missing))}")
        if self.model == "bpe" and (self.lowercase or self.strip_accents or self.no_split_han):
            raise ValueError("--lowercase, --strip-accents and --no-split-han need --model wordpiece; BPE is lossless")
        fixed = len(self.special_tokens) + (256 if self.model == "bpe" else 2)
        if self.vocab_size < fixed:
            raise ValueError(f"--vocab-size {self.vocab_size} is too small: the fixed tokens alone need {fixed}")
        return self


class EncodeSettings(TextOptions):
    form: Literal["rows", "pairs", "packed"] = Field(
        default="rows",
        description="Padded rows; sources with their targets as labels; or full blocks for pre-training.",
    )
    max_length: int = Field(default=512, ge=1, le=1 << 24, description="Tokens in a row or block.")
    target_column: str | None = Field(
        default=None, description="Pairs: the column of the targets, such as translation.en."
    )
    max_target_length: int | None = Field(
        default=None, ge=1, le=1 << 24, description="Pairs: tokens in a label row. By default --max-length."
    )
    prefix: str = Field(default="", description="Text to put before each source, such as a task's name.")
    allow_special: bool = Field(default=False, description="Read a special token's text in a document as that token.")

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        if (self.form == "pairs") != bool(self.target_column):
            raise ValueError("--form pairs and --target-column go together")
        return self


def parse_roles(assignments: list[str]) -> dict[str, str]:
    roles = {}
    for assignment in assignments:
        name, _, token = assignment.partition("=")
        roles[name.strip().lower().removesuffix("_token")] = token
    if not all(roles.values()) or not roles.keys() <= DEFAULT_ROLES.keys():
        raise ZhcorpusError(f"A role is written ROLE=TOKEN, where ROLE is one of {', '.join(DEFAULT_ROLES)}.")
    return roles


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
    dump: Annotated[list[Path], _Many] = Field(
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
    rules: Annotated[list[Path], _Many] = Field(
        default=[], description="A file of your own words to replace on every page, in lines such as *軟體=>软件;"
    )
    min_chars: int | None = Field(default=None, ge=0, description="Leave out articles with fewer characters.")
    exclude_category: Annotated[list[Annotated[str, AfterValidator(_pattern)]], _Many] = Field(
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
    extra_text: Annotated[list[Path], _Many] = Field(default=[], description="More text to train the tokenizer on.")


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
