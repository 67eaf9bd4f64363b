"""The commands that a report or an answer offers to be pasted into a shell."""

import shlex


def show_command(title: str, release: str) -> str:
    end_of_options = ["--"] if title.startswith("-") else []
    return shlex.join(["zhcorpus", "show", "--release", release, *end_of_options, title])
