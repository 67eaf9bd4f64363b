"""How a function becomes a numba kernel, and how its compiled code is kept between runs."""

import contextlib
import fcntl
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic, is_jitted

from zhcorpus.native.fingerprint import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """numba's cache, with the kernel's fingerprint in the names of its files.

    By itself, numba notices only a change to the file that defines the kernel. It would keep code that was compiled
    with an old constant or function from another module. This relies on numba's internals, so its version is capped.
    """

    def _choose_file(self) -> None:
        """Every name that the kernel uses must have been defined by now."""
        name = f"{self._impl.filename_base}.{fingerprint(self._py_func)}"
        self._cache_file = IndexDataCacheFile(self.cache_path, name, self._impl.locator.get_source_stamp())

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """A second process that needs this kernel waits for the first, and then loads what that has compiled."""
        with global_compiler_lock, contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):  # Without the lock, both processes compile it.
                lock = stack.enter_context(Path(self.cache_path, f"{self._impl.filename_base}.lock").open("a"))
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def load_overload(self, signature: Any, context: Any) -> Any:
        self._choose_file()  # numba always tries to load before it compiles and saves.
        with contextlib.suppress(OSError):  # Another user's file may be unreadable. The kernel is then compiled.
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # If the disk is full, the next process compiles again.
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile the function on first use, and keep the result for later processes.

    It is kept in NUMBA_CACHE_DIR, or else beside the source, or else in the user's cache folder. If none of them can be
    written to, each process compiles for itself.
    """
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True)(function)
    if is_jitted(compiled):  # With NUMBA_DISABLE_JIT it is still the plain function.
        _compile_once_for_all_constants(compiled)
        with contextlib.suppress(RuntimeError):  # This is how numba says that it found no place to write to.
            compiled._cache = cache = _KernelCache(function)
            compiled.compile = cache.locked()(compiled.compile)
    return cast(Function, compiled)


def _compile_once_for_all_constants(compiled: Any) -> None:
    """When a kernel calls another with a constant such as 0, numba would compile a version just for that value."""
    for_types = compiled.get_call_template
    compiled.get_call_template = lambda types, named: for_types([*map(numba.types.unliteral, types)], named)


def inlined(function: Function) -> Function:
    """For a small function that a kernel calls for each character. A real call would cost more than its work."""
    return cast(Function, numba.njit(inline="always")(function))


def _prefetch(_typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(instruction, [address, flag(0), flag(3), flag(1)])  # to read, into the nearest cache, as data

    return numba.void(array, numba.int64), generate


# In a kernel, `prefetch(array, i)` starts to load `array[i]` into the processor's cache, and does not wait for it.
prefetch: Callable[[Any, int | np.int64], None] = intrinsic(_prefetch)
