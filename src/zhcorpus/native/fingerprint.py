"""A checksum of all that numba compiles into a kernel.

numba freezes the value of each global that a kernel reads, and links in each function that it calls, whichever module
they come from. So this follows the names in the kernel's bytecode, and then the names in those functions.
"""

import dis
import enum
import hashlib
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

_LIBRARIES = {"numba", "numpy", "llvmlite", *sys.stdlib_module_names}  # A name is enough to identify their parts.


def fingerprint(function: Callable[..., Any]) -> str:
    description = "\n".join(_Describer().describe(function))
    return hashlib.sha256(description.encode(errors="backslashreplace")).hexdigest()[:16]


def _is_library(module_name: str | None) -> bool:
    return (module_name or "").partition(".")[0] in _LIBRARIES


class _Describer:
    """Describes a value as lines of text that are the same in every process."""

    def __init__(self) -> None:
        self._described: set[object] = set()  # A function may call itself, or be called from many places.

    def describe(self, value: Any) -> Iterator[str]:
        if is_jitted(value):
            yield repr(sorted(value.targetoptions.items()))
            yield from self.describe(value.py_func)
        elif type(value).__name__ == "_Intrinsic":  # such as `kernels.prefetch`
            yield from self.describe(value.__wrapped__)
        elif isinstance(value, FunctionType | type):
            yield from self._definition(value)
        elif isinstance(value, enum.Enum):
            yield f"{value.name} {value.value!r}"
        elif isinstance(value, np.ndarray):
            yield f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
        elif isinstance(value, tuple):
            yield f"a tuple of {len(value)}"
            for part in (type(value), *value):
                yield from self.describe(part)
        elif isinstance(value, frozenset):
            yield repr(sorted(map(repr, value)))
        else:
            yield repr(value)

    def _definition(self, value: FunctionType | type) -> Iterator[str]:
        yield f"{value.__module__}.{value.__qualname__}"
        if value in self._described or _is_library(value.__module__):
            return
        self._described.add(value)
        # The annotations name the classes of a kernel's arguments, whose order of fields is compiled in too.
        for name, annotation in getattr(value, "__annotations__", {}).items():
            yield name
            if isinstance(annotation, type):
                yield from self.describe(annotation)
        if isinstance(value, FunctionType):
            yield from self.describe(value.__defaults__)
            yield from self.describe(tuple(cell.cell_contents for cell in value.__closure__ or ()))
            yield from self._code(value.__code__, value.__globals__)
        elif issubclass(value, enum.Enum):
            yield from self.describe(tuple(value))
        else:
            yield from self.describe(tuple(getattr(value, "_field_defaults", {}).items()))

    def _code(self, code: CodeType, namespace: dict[str, Any]) -> Iterator[str]:
        yield f"{code.co_code.hex()} {code.co_names}"
        for constant in code.co_consts:
            if isinstance(constant, CodeType):  # a nested function or a comprehension
                yield from self._code(constant, namespace)
            else:
                yield from self.describe(constant)
        for value in _globals_read(code, namespace):
            yield from self.describe(value)


def _globals_read(code: CodeType, namespace: dict[str, Any]) -> Iterator[object]:
    """The value of each global that the code reads. For `marks.GAP` it is that of `GAP`, and not the module."""
    module = None
    for instruction in dis.get_instructions(code):
        if instruction.opname == "EXTENDED_ARG":
            continue
        if instruction.opname == "LOAD_GLOBAL":
            value = namespace.get(instruction.argval)
        elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD") and module:
            value = getattr(module, instruction.argval, None)
        else:
            module = None
            continue
        if isinstance(value, ModuleType):
            module = None if _is_library(value.__name__) else value
            yield value.__name__
        else:
            module = None
            yield value
