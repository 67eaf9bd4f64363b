import sys
from types import ModuleType

import pytest
from support.commands import environment, run

from zhcorpus.native.fingerprint import fingerprint

OTHER = """
import enum
from typing import NamedTuple
import numba
import numpy as np

GAP = 1
IMPORTED = 2
PAIR = (3, 4)
TABLE = np.zeros(5000)
DEEP = 6
UNUSED = 7

class Kind(enum.IntEnum):
    ITEM = 8

class State(NamedTuple):
    start: int
    end: int

@numba.njit
def helper(n, step=9):
    return helper(n - step) if n > 0 else DEEP * 10
"""
KERNEL = """
import other
from other import IMPORTED, Kind, State, helper

def kernel(state: State):
    return other.GAP + other.PAIR[1] + other.TABLE[0] + helper(state.end) + Kind.ITEM + sum([IMPORTED for _ in "ab"])
"""


@pytest.fixture
def fingerprint_with(monkeypatch):
    def compute(source):
        other, namespace = ModuleType("other"), {"__name__": "main"}
        monkeypatch.setitem(sys.modules, "other", other)
        exec(source, vars(other))
        exec(KERNEL, namespace)
        return fingerprint(namespace["kernel"])

    return compute


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("GAP = 1", "GAP = 0"),
        ("IMPORTED = 2", "IMPORTED = 0"),
        ("(3, 4)", "(3, 0)"),
        ("np.zeros(5000)", "np.zeros(5000); TABLE[2500] = 1"),
        ("DEEP = 6", "DEEP = 0"),
        ("ITEM = 8", "ITEM = 0"),
        ("start: int\n    end: int", "end: int\n    start: int"),
        ("step=9", "step=1"),
        ("DEEP * 10", "DEEP * 11"),
        ("DEEP * 10", "DEEP + 10"),
    ],
)
def test_whatever_is_compiled_in_changes_the_fingerprint(fingerprint_with, old, new):
    assert fingerprint_with(OTHER.replace(old, new)) != fingerprint_with(OTHER)


def test_what_the_kernel_does_not_read_leaves_it_alone(fingerprint_with):
    assert fingerprint_with("# A comment.\n" + OTHER.replace("UNUSED = 7", "UNUSED = 0")) == fingerprint_with(OTHER)


def test_each_of_our_kernels_has_the_same_fingerprint_in_every_process():
    """Otherwise it would be compiled in every process, and nothing else would tell."""
    script = """
import gc, numba, zhcorpus.corpus.convert, zhcorpus.tokenizer.training.trainer
from zhcorpus.native.fingerprint import fingerprint
kernels = [found.py_func for found in gc.get_objects() if type(found) is numba.core.registry.CPUDispatcher]
print(sorted((kernel.__name__, fingerprint(kernel)) for kernel in kernels))
"""
    first, second = (run("-c", script, command=[sys.executable], env=environment(PYTHONHASHSEED=seed)) for seed in "12")
    assert first.stdout == second.stdout and "_merge_some" in first.stdout
