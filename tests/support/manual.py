"""The commands and scripts of the manual, and a reader who types them in order."""

import ast
import os
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from support.commands import wait_for

ROOT = Path(__file__).parents[2]
FENCE = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")


@dataclass(frozen=True)
class Step:
    page: str
    language: str
    code: str  # one shell command, or a whole Python block


def pages():
    """The README, then the pages in the order of its table, then any that it does not list."""
    listed = re.findall(r"(?m)^\| \[.*?\]\((docs/[\w.-]+\.md)\)", (ROOT / "README.md").read_text("utf-8"))
    present = sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))
    return list(dict.fromkeys(["README.md", *listed, *present]))


def steps_of(page):
    steps = []
    for language, block in FENCE.findall((ROOT / page).read_text("utf-8")):
        if language == "python":
            steps.append(Step(page, language, block))
        elif language == "sh":
            steps += [Step(page, language, command) for command in _commands(block)]
    return steps


def _commands(block):
    """Split a block into commands, without their comments. bash tells where one that has several lines ends."""
    command = ""
    for line in block.splitlines(keepends=True):
        command += re.sub(r"(^| +)# .*", "", line)
        is_unfinished = subprocess.run(["bash", "-n"], input=command.encode(), capture_output=True).stderr
        if not (is_unfinished or command.endswith("\\\n")):
            if command.strip():
                yield re.sub(r" *\\\n *", " ", command).strip()
            command = ""
    assert not command, f"bash cannot read {command}"


def with_assertions(script):
    """Where an expression is followed by a comment that is a value, as in `# '雾溪'`, assert that it has that value."""
    tree, lines = ast.parse(script), [*script.splitlines(), ""]

    class Asserting(ast.NodeTransformer):
        def visit_Expr(self, node):
            shown = re.fullmatch(r""" *# (['"\[{\d].*)""", lines[node.end_lineno])
            if shown is None:
                return node
            return ast.parse(f"assert (value := {ast.unparse(node)}) == {shown[1]}, value").body[0]

    return ast.unparse(Asserting().visit(tree))


class Terminal:
    """A shell in one folder. It keeps what a command exports, and leaves `zhcorpus serve` running beside it."""

    def __init__(self, folder, env):
        self.folder, self._first_env, self.env = folder, env, env
        self._server = None

    def open_new_shell(self):
        self.env = self._first_env

    def run(self, language, code, **variables):
        """Return what the code printed. It must succeed. `variables` are set for this code alone."""
        if language == "python":
            return self._call([sys.executable, "-c", with_assertions(code)], variables)
        if re.search(r"\bzhcorpus serve\b", code):
            return self._serve(code)
        if not code.startswith("export "):
            return self._call(["bash", "-e", "-o", "pipefail", "-c", code], variables)
        exported = self._call(["bash", "-e", "-c", f"{code}\nenv -0"], {})
        self.env = dict(entry.split("=", 1) for entry in exported.split("\0") if entry)
        return ""

    def _call(self, command, variables):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.env | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=600,
        )
        output, errors = os.fsdecode(done.stdout), os.fsdecode(done.stderr)
        assert done.returncode == 0 and "Traceback" not in errors, output + errors
        return output

    def _serve(self, code):
        self.stop_serving()
        log = self.folder / "serve.log"
        with log.open("wb") as file:
            self._server = subprocess.Popen(
                ["bash", "-c", code], cwd=self.folder, env=self.env, stdout=file, stderr=file
            )

        def is_ready():
            assert self._server.poll() is None, log.read_text("utf-8")
            return b"prefect deployment run" in log.read_bytes()

        wait_for(is_ready, 300)
        return log.read_text("utf-8")

    def stop_serving(self):
        if self._server:
            self._server.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._server.wait(120)
            self._server.kill()
            self._server = None
