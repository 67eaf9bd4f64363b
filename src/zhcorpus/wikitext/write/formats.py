"""A page in the format that was asked for."""

from zhcorpus.errors import ZhcorpusError
from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.expand.templates import Templates
from zhcorpus.wikitext.write.markdown import write_markdown
from zhcorpus.wikitext.write.text import write_text


def check_format(format: str) -> None:
    if format not in ("text", "markdown"):
        raise ZhcorpusError(f"{format!r} is not a format: choose text or markdown.")


def page_as(format: str, wikitext: str, title: str, variant: str, templates: Templates) -> str:
    check_format(format)
    document = clean_page(wikitext, title=title, variant=variant, templates=templates, whole=format == "markdown")
    if format == "markdown":
        return write_markdown(document).text
    return write_text(document).text
