import sys

import pytest
from support.commands import environment, run

AHEAD = """
import os, psutil
from zhcorpus.runtime.compiling import JOBS, compiling_ahead, has_uncompiled_kernels

with compiling_ahead(trains=False), compiling_ahead(trains=True):
    helpers = psutil.Process().children()
    print(len(helpers), [os.waitid(os.P_PID, helper.pid, os.WEXITED | os.WNOWAIT).si_status for helper in helpers])
print([has_uncompiled_kernels(package) for package in JOBS])
"""


@pytest.mark.slow
def test_the_first_run_compiles_every_kernel_ahead_and_the_second_starts_nothing(tmp_path):
    env = environment(NUMBA_CACHE_DIR=str(tmp_path))
    said = [run("-c", AHEAD, command=[sys.executable], env=env).stdout for _ in range(2)]
    assert said == ["3 [0, 0, 0]\n[False, False, False]\n", "0 []\n[False, False, False]\n"]
