import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import pytest
from support.commands import environment, run

KERNEL = """
from zhcorpus.native.kernels import kernel
import constants

@kernel
def answer():
    return constants.GAP

print(answer(), "cached" if answer.stats.cache_hits else "compiled")
"""


def python(folder, *words, **variables):
    env = environment(PYTHONDONTWRITEBYTECODE="1", NUMBA_CACHE_DIR="", NUMBA_OPT="0", **variables)
    return run(*words, command=[sys.executable], cwd=folder, env=env).stdout


def with_nowhere_to_cache(folder):
    """Permissions do not stop root, so a plain file stands wherever numba would make a folder."""
    for source_folder in {path.parent for path in folder.rglob("*.py")}:
        (source_folder / "__pycache__").touch()
    (folder / "home").touch()
    return {"HOME": str(folder / "home"), "XDG_CACHE_HOME": str(folder / "home/.cache")}


@pytest.fixture
def program(tmp_path):
    (tmp_path / "main.py").write_text(KERNEL)
    (tmp_path / "constants.py").write_text("GAP = 7")
    return tmp_path


def test_a_kernel_is_cached_until_a_constant_in_another_module_changes(program):
    assert [python(program, "main.py") for _ in range(2)] == ["7 compiled\n", "7 cached\n"]
    (program / "constants.py").write_text("GAP = 8")
    assert python(program, "main.py") == "8 compiled\n"


def test_a_kernel_runs_when_there_is_nowhere_to_cache_it(program):
    assert python(program, "main.py", **with_nowhere_to_cache(program)) == "7 compiled\n"


@pytest.mark.slow
@pytest.mark.before_release
def test_clean_and_train_work_with_a_read_only_install_and_home(prose, tmp_path):
    install = tmp_path / "install"
    package = Path(find_spec("zhcorpus").origin).parent
    shutil.copytree(package, install / "zhcorpus", ignore=shutil.ignore_patterns("__pycache__"))
    variables = with_nowhere_to_cache(install)
    cleaned = python(
        install, "-c", "import zhcorpus; print(zhcorpus.__file__, zhcorpus.clean('[[a|b]]c'))", **variables
    )
    assert cleaned == f"{install / 'zhcorpus/__init__.py'} bc\n"
    words = ["-m", "zhcorpus", "train", prose, "--out", tmp_path / "out", "--vocab-size", 900]
    assert "900 entries" in python(install, *words, **variables)


def test_a_kernel_that_is_called_with_constants_is_compiled_once(tmp_path):
    code = "from zhcorpus.native.kernels import kernel\n@kernel\ndef double(n):\n    return 2 * n\n"
    code += "@kernel\ndef both():\n    return double(1) + double(2)\nprint(both(), len(double.signatures))"
    (tmp_path / "main.py").write_text(code)
    assert python(tmp_path, "main.py") == "6 1\n"


def test_of_two_processes_that_need_a_kernel_only_one_compiles_it(program):
    meeting = "import os, time\nos.mkdir(f'here-{os.getpid()}')\n"
    meeting += "while sum(name.startswith('here-') for name in os.listdir()) < 2:\n    time.sleep(0.001)\n"
    (program / "main.py").write_text(KERNEL.replace("print(", meeting + "print("))
    with ThreadPoolExecutor() as threads:
        said = threads.map(python, [program] * 2, ["main.py"] * 2)
    assert sorted(said) == ["7 cached\n", "7 compiled\n"]
