"""What the numba kernels share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, once a machine: numba caches beside the source, or else in the user's cache folder."""
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def inlined(function: Function) -> Function:
    """A kernel's helper that runs once a character, where a call that passes arrays would cost more than its work."""
    return cast(Function, numba.njit(inline="always")(function))


def _prefetch(_typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(instruction, [address, flag(0), flag(3), flag(1)])  # for reading, keep close, data

    return numba.void(array, numba.int64), generate


# In a kernel, `prefetch(array, i)` starts to load `array[i]` into the cache, and does not wait for it.
prefetch: Callable[[Any, int | np.int64], None] = intrinsic(_prefetch)
