"""The command `dask worker`, as a program that ends with its parent. Dask replaces a worker that is killed."""

import os
import runpy
import signal

from zhcorpus.runtime.server.children import follow_parent

if __name__ == "__main__":
    follow_parent(lambda: os.killpg(0, signal.SIGKILL))
    runpy.run_module("dask", run_name="__main__")
