"""The rules of docs/architecture.md on what may import what, and the dependencies that the imports need."""

import ast
import os
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
FOLDERS = [ROOT / "flows", ROOT / "tasks", *(path.parent for path in ROOT.glob("src/zhcorpus/*/__init__.py"))]


def imports_of(folder):
    names = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.update(f"{node.module}.{alias.name}" for alias in node.names)
    return names


IMPORTS = {folder.name: imports_of(folder) for folder in FOLDERS}


def importers_of(package):
    return {folder for folder, names in IMPORTS.items() if any(f"{name}.".startswith(f"{package}.") for name in names)}


def test_only_flows_tasks_and_runtime_import_prefect():
    assert importers_of("prefect") == {"flows", "tasks", "runtime"}


def test_imports_point_from_the_commands_down_to_the_library():
    assert importers_of("zhcorpus.cli") == {"cli"}
    assert importers_of("zhcorpus.flows") == {"cli", "flows"}
    assert importers_of("zhcorpus.tasks") == {"flows", "tasks"}
    assert importers_of("zhcorpus.runtime") == {"cli", "flows", "tasks", "runtime"}


def test_no_two_folders_import_each_other():
    """This holds among the folders of each package, at any depth, and also by way of a third folder."""
    folders = {f"zhcorpus.{name}": ROOT / name for name in ("flows", "tasks")}
    for path in ROOT.glob("src/zhcorpus/*/**/__init__.py"):
        folders[".".join(path.parent.relative_to(ROOT / "src").parts)] = path.parent
    imported = {}
    for name, folder in folders.items():
        siblings = [other for other in folders if other != name and other.rpartition(".")[0] == name.rpartition(".")[0]]
        imports = imports_of(folder)
        imported[name] = {other for other in siblings if any(f"{each}.".startswith(f"{other}.") for each in imports)}
    assert "zhcorpus.wikitext.library" in imported["zhcorpus.wikitext.expand"]
    TopologicalSorter(imported).prepare()  # This raises an error that names the folders of a cycle.


def test_expand_does_not_call_into_parse():
    assert not [name for name in imports_of(ROOT / "src/zhcorpus/wikitext/expand") if ".wikitext.parse." in name]


def test_each_package_that_we_import_is_declared():
    declared = {canonicalize_name(Requirement(line).name) for line in PYPROJECT["project"]["dependencies"]}
    imported = {name.partition(".")[0] for names in IMPORTS.values() for name in names}
    providers = packages_distributions()
    for module in imported - sys.stdlib_module_names - {"zhcorpus"}:
        assert declared & set(map(canonicalize_name, providers[module])), module


def test_the_wheel_lists_every_package():
    found = {".".join(path.parent.relative_to(ROOT / "src").parts) for path in ROOT.glob("src/**/__init__.py")}
    assert set(PYPROJECT["tool"]["setuptools"]["packages"]) == found | {"zhcorpus.flows", "zhcorpus.tasks"}


IMPORT_EVERYTHING = """
import importlib, logging, os, sys

def state():
    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    real = [logger for logger in loggers if isinstance(logger, logging.Logger)]
    return dict(os.environ), {each.name: (each.level, [*each.handlers], [*each.filters]) for each in real}

for name in sys.argv[2:]:  # What a library does as it is imported is its own affair.
    importlib.import_module(name)
environment, loggers = state()
for name in sys.argv[1].split():
    importlib.import_module(name)
environment_after, loggers_after = state()
assert environment_after == environment, set(environment_after.items()) ^ set(environment.items())
changed = [name for name in loggers if loggers_after[name] != loggers[name]]
assert "prefect.task_runs" in loggers and not changed, changed
"""


def test_importing_a_module_changes_no_environment_variable_and_no_logger():
    files = [path for folder in FOLDERS for path in folder.rglob("*.py")]
    names = [".".join(path.relative_to(ROOT).with_suffix("").parts).removeprefix("src.zhcorpus.") for path in files]
    modules = [f"zhcorpus.{name.removesuffix('.__init__')}" for name in names]
    libraries = ["prefect.main", "prefect_dask"]
    plain = {"PATH": os.environ["PATH"], "PREFECT_HOME": os.environ["PREFECT_HOME"], "DO_NOT_TRACK": "1"}
    subprocess.run([sys.executable, "-c", IMPORT_EVERYTHING, " ".join(modules), *libraries], env=plain, check=True)
