"""Importing the packages that only some commands need."""

import importlib
from types import ModuleType

from zhcorpus.errors import ZhcorpusError


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ZhcorpusError(f"This needs {module}: in zhcorpus's folder, run pip install '.[{extra}]'.") from error
