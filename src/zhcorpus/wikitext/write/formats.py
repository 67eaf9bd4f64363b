"""A page in the format that was asked for."""

from zhcorpus.errors import ZhcorpusError
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.expand.templates import Templates
from zhcorpus.wikitext.write.markdown import write_markdown
from zhcorpus.wikitext.write.text import write_text

_WRITERS = {"text": write_text, "markdown": write_markdown}


def page_as(format: str, wikitext: str, title: str, variant: str, templates: Templates) -> str:
    if format not in _WRITERS:
        raise ZhcorpusError(f"{format!r} is not a format: choose text or markdown.")
    document = clean_page(wikitext, title=title, variant=variant, templates=templates, whole=format == "markdown")
    return _WRITERS[format](document)
