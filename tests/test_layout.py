"""The rules of docs/architecture.md on what may import what, and the dependencies that the imports need."""

import ast
import sys
import tomllib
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


def test_each_package_that_we_import_is_declared():
    declared = {canonicalize_name(Requirement(line).name) for line in PYPROJECT["project"]["dependencies"]}
    imported = {name.partition(".")[0] for names in IMPORTS.values() for name in names}
    providers = packages_distributions()
    for module in imported - sys.stdlib_module_names - {"zhcorpus"}:
        assert declared & set(map(canonicalize_name, providers[module])), module


def test_the_wheel_lists_every_package():
    found = {".".join(path.parent.relative_to(ROOT / "src").parts) for path in ROOT.glob("src/**/__init__.py")}
    assert set(PYPROJECT["tool"]["setuptools"]["packages"]) == found | {"zhcorpus.flows", "zhcorpus.tasks"}
