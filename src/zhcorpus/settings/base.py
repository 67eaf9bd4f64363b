"""What all settings share: they are frozen, and a wrong value gives one sentence that names its option."""

import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from zhcorpus.errors import ZhcorpusError


def as_list(value: Any) -> Any:
    """`prefect deployment run -p dump=a.bz2` sends a single value where a list is expected."""
    if isinstance(value, str | Path):
        return [value]
    return value or []


Many = BeforeValidator(as_list, json_schema_input_type=str | list[str])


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


def check_text(text: str, option: str) -> str:
    """Python hands on a byte of the command line that it cannot decode as a lone surrogate."""
    if re.search("[\ud800-\udfff]", text):
        raise ZhcorpusError(f"{option} {text!r} is not text in this locale's encoding.")
    return text
