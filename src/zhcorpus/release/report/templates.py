"""The Jinja templates in `pages/`. In HTML, every value is escaped."""

from typing import Any

import jinja2

from zhcorpus.release.report.commands import show_command


def shortened(text: str, characters: int) -> str:
    """Return the start of a text, with an ellipsis if anything was left off."""
    return text if len(text) <= characters else f"{text[:characters].rstrip()}…"


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("zhcorpus.release.report", "pages"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters["grouped"] = "{:,}".format
_ENVIRONMENT.filters["shortened"] = shortened
_ENVIRONMENT.filters["show_command"] = show_command


def render(page: str, /, **values: Any) -> str:
    return _ENVIRONMENT.get_template(page).render(values)
