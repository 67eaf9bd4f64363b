"""Templates that take a list, or make one."""

from zhcorpus.wikitext.renderers.call import Call, Renderer
from zhcorpus.wikitext.renderers.patterns import joined


def _flat_list(call: Call) -> str:
    return joined("、", *(line.lstrip("*# ").strip() for line in call.get("1").split("\n")))


def _taxa(call: Call, per_taxon: int) -> str:
    values = call.positional()
    taxa = [joined(" ", *values[start : start + per_taxon]) for start in range(0, len(values), per_taxon)]
    return "".join(f"\n*{taxon}" for taxon in taxa if taxon) + "\n"


RENDERERS: dict[str, Renderer] = {
    "flat_list": _flat_list,
    "taxa": lambda call: _taxa(call, 2),  # Each taxon has a name and an author.
    "common_taxa": lambda call: _taxa(call, 3),  # Each has its Chinese name before those.
}
