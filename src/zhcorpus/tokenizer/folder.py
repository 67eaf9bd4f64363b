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
from zhcorpus.io.outputs import check_output_folder, not_ours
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
        """A tokenizer may have several, each with a name."""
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

    def check_destination(self, folder: Path) -> None:
        check_destination(folder, self.options, isinstance(self.tokenizer.model, models.WordPiece))

    def save(self, folder: Path) -> None:
        self.check_destination(folder)
        if _WORD_LIST in _earlier_result(folder):
            (folder / _WORD_LIST).unlink()
        write_json(folder / _CONFIG, self.config())  # This comes first, because it tells that the folder is ours.
        write_text(folder / _FILE, self.tokenizer.to_str(pretty=True))
        if isinstance(self.tokenizer.model, models.WordPiece):
            write_text(folder / _WORD_LIST, _word_list(self.tokenizer))


def pattern_of(tokens: Iterable[str]) -> re.Pattern[str]:
    """It finds these tokens as a tokenizer does, the longest first. With no tokens it finds nothing."""
    longest_first = sorted(tokens, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)) or "(?!)")


def rename_tokens(layout: dict[str, Any], names: Mapping[str, str]) -> None:
    """`layout` is the content of a `tokenizer.json`. Each token keeps its id. Merges are left as they are."""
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


def check_destination(folder: Path, options: Mapping[str, Any], is_wordpiece: bool) -> None:
    """Raise if a tokenizer with these options cannot be saved here. Callers check this before any long work."""
    check_output_folder(folder)
    written = (_FILE, _CONFIG, _WORD_LIST) if is_wordpiece else (_FILE, _CONFIG)
    ours = _earlier_result(folder)
    for name in written:
        if (folder / name).exists() and name not in ours:
            raise not_ours(folder / name)
    overriding = [folder / name for name in (*_OVERRIDING, _TEMPLATE) if (folder / name).exists()]
    for path in overriding:
        if path.name != _TEMPLATE or path.read_text("utf-8", "replace") != options.get("chat_template"):
            raise ZhcorpusError(
                f"transformers would prefer {path} to the new tokenizer's settings: move it, or choose another --out."
            )


def _earlier_result(folder: Path) -> list[str]:
    """The names of the files that `save` has written here before."""
    try:
        config = json.loads((folder / _CONFIG).read_bytes())
    except (OSError, ValueError):
        return []
    if not (isinstance(config, dict) and _is_ours(config) and "additional_special_tokens" in config):
        return []
    if (folder / _WORD_LIST).is_file() and (folder / _FILE).is_file():
        tokenizer = load(folder).tokenizer
        if (folder / _WORD_LIST).read_bytes() == _word_list(tokenizer).encode():
            return [_CONFIG, _FILE, _WORD_LIST]
    return [_CONFIG, _FILE]


def _is_overridden(folder: Path) -> bool:
    return any((folder / name).exists() for name in (*_OVERRIDING, _TEMPLATE))


def _is_ours(config: Mapping[str, Any]) -> bool:
    """transformers 4 and 5 each add a key of their own when they save."""
    return config.get("tokenizer_class") == _CLASS and "added_tokens_decoder" not in config and "backend" not in config


def load(name: str | Path) -> TokenizerBundle:
    """`name` is a tokenizer's folder, a release, or a name on the Hugging Face hub."""
    folder = Path(name) / "tokenizer" if (Path(name) / "tokenizer" / _FILE).exists() else Path(name)
    try:
        config = json.loads((folder / _CONFIG).read_bytes()) if (folder / _CONFIG).is_file() else {}
        # A folder that we wrote is read without transformers, which takes seconds to import.
        tokenizer = (
            Tokenizer.from_file(str(folder / _FILE)) if _is_ours(config) and not _is_overridden(folder) else None
        )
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
