"""A tokenizer as a folder that transformers 4 and 5 both load, with the same ids."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, models

from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.files import digest, write_json, write_text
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
# If another tokenizer left these files in the folder, transformers would prefer them to what we write.
_OVERRIDING = ("special_tokens_map.json", "added_tokens.json", "chat_template.jinja", "vocab.txt")


@dataclass(frozen=True)
class TokenizerBundle:
    """A tokenizer, and what transformers keeps beside it."""

    tokenizer: Tokenizer
    roles: dict[str, str]  # such as "eos": "[EOS]"
    options: dict[str, Any]  # from _KEPT_OPTIONS

    def role_id(self, role: str) -> int | None:
        return self.tokenizer.token_to_id(self.roles[role]) if role in self.roles else None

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

    def save(self, folder: Path) -> None:
        for name in _OVERRIDING:
            (folder / name).unlink(missing_ok=True)
        write_text(folder / _FILE, self.tokenizer.to_str(pretty=True))
        write_json(folder / _CONFIG, self.config())
        if isinstance(self.tokenizer.model, models.WordPiece):
            vocabulary = self.tokenizer.get_vocab()
            write_text(
                folder / "vocab.txt", "".join(f"{token}\n" for token in sorted(vocabulary, key=vocabulary.__getitem__))
            )


def check_destination(folder: Path) -> None:
    """Raise if a tokenizer cannot be saved here. Callers check this before they do any long work."""
    if folder.exists() and not folder.is_dir():
        raise ZhcorpusError(f"{folder} is a file, and --out names a folder.")
    if any((parent / "manifest.json").exists() and (parent / "corpus").is_dir() for parent in (folder, folder.parent)):
        raise ZhcorpusError(f"{folder} is in a release, which is never changed: choose another --out.")


def load(name: str | Path) -> TokenizerBundle:
    """`name` is a tokenizer's folder, a release, or a name on the Hugging Face hub."""
    folder = Path(name) / "tokenizer" if (Path(name) / "tokenizer" / _FILE).exists() else Path(name)
    try:
        config = json.loads((folder / _CONFIG).read_bytes()) if (folder / _CONFIG).is_file() else {}
        # A folder that we wrote is read without transformers, which takes seconds to import.
        is_ours = (
            config.get("tokenizer_class") == _CLASS and "added_tokens_decoder" not in config and "backend" not in config
        )
        tokenizer = Tokenizer.from_file(str(folder / _FILE)) if is_ours else None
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
