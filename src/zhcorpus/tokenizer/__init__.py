"""Training tokenizers, and putting any tokenizer to work.

The names in `__all__` are the public interface. Each is a command too, and docs/tokenizer-tools.md describes both.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from zhcorpus.settings import EncodeSettings, TrainSettings
    from zhcorpus.tokenizer.encoding.encode import encode
    from zhcorpus.tokenizer.llama_cpp.export import to_gguf
    from zhcorpus.tokenizer.tools.comparing import compare, show
    from zhcorpus.tokenizer.tools.extending import extend
    from zhcorpus.tokenizer.tools.ranks import from_tiktoken, to_tiktoken
    from zhcorpus.tokenizer.tools.specials import add_special
    from zhcorpus.tokenizer.training.trainer import train

__all__ = [
    "EncodeSettings",
    "TrainSettings",
    "add_special",
    "compare",
    "encode",
    "extend",
    "from_tiktoken",
    "show",
    "to_gguf",
    "to_tiktoken",
    "train",
]
_MODULES = {
    "EncodeSettings": "..settings",
    "TrainSettings": "..settings",
    "add_special": ".tools.specials",
    "compare": ".tools.comparing",
    "encode": ".encoding.encode",
    "extend": ".tools.extending",
    "from_tiktoken": ".tools.ranks",
    "show": ".tools.comparing",
    "to_gguf": ".llama_cpp.export",
    "to_tiktoken": ".tools.ranks",
    "train": ".training.trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
