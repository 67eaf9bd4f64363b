"""From a Chinese Wikipedia dump to a clean Parquet corpus and a tokenizer.

The names in `__all__` are the public interface. They import what they need when first called.
"""

from zhcorpus.errors import ZhcorpusError

__version__ = "0.1.0"
__all__ = ["ZhcorpusError", "clean", "convert"]


def clean(wikitext: str, *, title: str = "", variant: str = "zh-cn") -> str:
    """Return the prose that a reader of the page sees, in the script of `variant`."""
    from zhcorpus.wikitext.cleaner import clean_page
    from zhcorpus.wikitext.write.text import write_text

    return write_text(clean_page(wikitext, title=title, variant=variant))


def convert(text: str, variant: str = "zh-cn") -> str:
    """Convert plain text to `variant`: zh-cn, zh-hans, zh-tw, zh-hk, zh-hant, none, or an OpenCC configuration."""
    from zhcorpus.script.converters import converter

    return converter(variant)(text)
