"""The small language in which `data/templates.toml` says what a template shows. Its head explains the syntax."""

import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.marks import shield
from zhcorpus.wikitext.renderers.call import Call, Renderer

_PARTS = re.compile(r"(⟨[^⟩]*⟩|«[^»]*»|\{[^{}]+\})")


def joined(separator: str, *parts: str) -> str:
    """Join the parts that are not empty."""
    return separator.join(filter(None, parts))


def compile_pattern(pattern: str, optional: bool = False) -> Renderer:
    """An optional pattern shows nothing when one of its arguments is empty."""
    parts = [_compile_part(part) for part in _PARTS.split(pattern) if part]
    if len(parts) == 1:
        return parts[0]

    def render(call: Call) -> str:
        shown = [part(call) for part in parts]
        return "" if optional and not all(shown) else "".join(shown)

    return render


def _compile_part(part: str) -> Renderer:
    inside = part[1:-1]
    if not _PARTS.fullmatch(part):
        # With the mark, brackets go if the arguments leave them empty.
        text = part.replace("¶", marks.BREAK).replace("（", "（" + marks.NOTHING)
        return lambda _: text
    if part[0] == "⟨":
        return compile_pattern(inside, optional=True)
    if part[0] == "«":
        foreign = compile_pattern(inside)
        return lambda call: shield(foreign(call))
    if inside[0] == "*":
        separator = inside[1:].replace("¶", marks.BREAK)
        return lambda call: joined(separator, *call.positional())
    names, _, default = inside.partition("|=")
    keys = names.split("|")
    return lambda call: call.get(*keys) or default
