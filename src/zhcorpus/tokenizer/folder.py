"""A tokenizer as a folder that transformers 4 and 5 both load, with the same ids."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, models

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import digest, write_json, write_text
from zhcorpus.io.results import ResultFolder
from zhcorpus.settings import DEFAULT_ROLES
from zhcorpus.tokenizer.hub import from_hub

_FILE, _CONFIG = "tokenizer.json", "tokenizer_config.json"
_CLASS = "PreTrainedTokenizerFast"
# The options of another tokenizer that are kept when we save it.
_KEPT_OPTIONS = (
    "add_prefix_space",
    "chat_template",
    "model_max_length",
    "model_input_names",
    "padding_side",
    "truncation_side",
)
_WORD_LIST = "vocab.txt"
# If these files are in the folder, transformers prefers them to what we write.
_TEMPLATE = "chat_template.jinja"
_OVERRIDING = ("special_tokens_map.json", "added_tokens.json")


@dataclass(frozen=True)
class TokenizerBundle:
    """A tokenizer, and what transformers keeps beside it."""

    tokenizer: Tokenizer
    roles: dict[str, str]  # such as "eos": "[EOS]"
    options: dict[str, Any]  # from _KEPT_OPTIONS

    def role_id(self, role: str) -> int | None:
        return self.tokenizer.token_to_id(self.roles[role]) if role in self.roles else None

    def first_id(self, *roles: str) -> int | None:
        """The id of the first of these roles that the tokenizer has."""
        return next((number for number in map(self.role_id, roles) if number is not None), None)

    @property
    def chat_template(self) -> str | None:
        """The default template. A tokenizer may have several, each with a name."""
        template = self.options.get("chat_template")
        return template.get("default") if isinstance(template, dict) else template

    @property
    def special_pattern(self) -> re.Pattern[str]:
        return pattern_of(self.special_tokens)

    @property
    def special_tokens(self) -> dict[str, int]:
        added = sorted(self.tokenizer.get_added_tokens_decoder().items())
        return {token.content: number for number, token in added if token.special}

    @property
    def size(self) -> int:
        """The number of rows that a model's embedding needs, which is the highest id plus one."""
        return int(max(self.tokenizer.get_vocab().values())) + 1

    @property
    def checksum(self) -> str:
        return digest(self.tokenizer.to_str(), self.config())

    def config(self) -> dict[str, Any]:
        return {
            "tokenizer_class": _CLASS,
            "clean_up_tokenization_spaces": False,
            "model_input_names": ["input_ids", "attention_mask"],
            **{f"{role}_token": token for role, token in sorted(self.roles.items())},
            "additional_special_tokens": [token for token in self.special_tokens if token not in self.roles.values()],
            **dict(sorted(self.options.items())),
        }

    def destination(self, folder: str | Path) -> ResultFolder:
        return tokenizer_destination(folder, self.options, isinstance(self.tokenizer.model, models.WordPiece))

    def save_result(self, out: str | Path) -> None:
        """Save into a folder that the user has named, in place of an earlier tokenizer of ours."""
        with self.destination(out).writing() as folder:
            self.save(folder)

    def save(self, folder: Path) -> None:
        """Write the files into a new folder."""
        write_json(folder / _CONFIG, self.config())
        write_text(folder / _FILE, self.tokenizer.to_str(pretty=True))
        if isinstance(self.tokenizer.model, models.WordPiece):
            write_text(folder / _WORD_LIST, _word_list(self.tokenizer))


def pattern_of(tokens: Iterable[str]) -> re.Pattern[str]:
    """Make a pattern that finds these tokens as a tokenizer does, the longest first."""
    longest_first = sorted(tokens, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)) or "(?!)")


def rename_tokens(layout: dict[str, Any], names: Mapping[str, str]) -> None:
    """Rename tokens in the content of a `tokenizer.json`. Each keeps its id, and merges are left as they are."""
    model = layout["model"]
    for token in layout["added_tokens"]:
        token["content"] = names.get(token["content"], token["content"])
    if model["type"] == "Unigram":
        model["vocab"] = [[names.get(piece, piece), score] for piece, score in model["vocab"]]
    else:
        model["vocab"] = {names.get(token, token): number for token, number in model["vocab"].items()}
        model["unk_token"] = names.get(model["unk_token"], model["unk_token"])


def _word_list(tokenizer: Tokenizer) -> str:
    vocabulary = tokenizer.get_vocab()
    return "".join(f"{token}\n" for token in sorted(vocabulary, key=vocabulary.__getitem__))


def tokenizer_destination(folder: str | Path, options: Mapping[str, Any], is_wordpiece: bool) -> ResultFolder:
    """Describe the folder that a tokenizer with these options is to be saved in."""
    reserved = [_FILE, _CONFIG, *_OVERRIDING]
    if is_wordpiece:
        reserved.append(_WORD_LIST)
    template = Path(folder, _TEMPLATE)
    if template.is_file() and template.read_text("utf-8", "replace") != options.get("chat_template"):
        reserved.append(_TEMPLATE)
    return ResultFolder(Path(folder), "tokenizer", reserved)


def _needs_transformers(folder: Path, config: Mapping[str, Any]) -> bool:
    """Whether transformers may load more than `tokenizer.json` says. Versions 4 and 5 each add a key when they save."""
    if config.get("tokenizer_class") != _CLASS or "added_tokens_decoder" in config or "backend" in config:
        return True
    return any((folder / name).exists() for name in (*_OVERRIDING, _TEMPLATE))


def load(name: str | Path) -> TokenizerBundle:
    """Load a tokenizer from its folder, a release, or the Hugging Face hub."""
    folder = Path(name) / "tokenizer" if (Path(name) / "tokenizer" / _FILE).exists() else Path(name)
    try:
        config = json.loads((folder / _CONFIG).read_bytes()) if (folder / _CONFIG).is_file() else {}
        # A folder that we wrote is read without transformers, which takes seconds to import.
        tokenizer = None if _needs_transformers(folder, config) else Tokenizer.from_file(str(folder / _FILE))
    except Exception as error:  # tokenizers raises a plain Exception.
        raise ZhcorpusError(f"The tokenizer in {folder} cannot be read ({error}).") from error
    if tokenizer is None:
        loaded = from_hub("AutoTokenizer", str(folder) if folder.is_dir() else str(name))
        if not getattr(loaded, "is_fast", False):
            raise ZhcorpusError(f"{name} has no tokenizer.json, and transformers cannot make one: choose another.")
        tokenizer = loaded.backend_tokenizer
        config = {key: getattr(loaded, key, None) for key in _KEPT_OPTIONS} | loaded.special_tokens_map
    tokenizer.no_padding()
    tokenizer.no_truncation()
    roles = {role: str(config[f"{role}_token"]) for role in DEFAULT_ROLES if config.get(f"{role}_token")}
    return TokenizerBundle(tokenizer, roles, {key: config[key] for key in _KEPT_OPTIONS if config.get(key)})
