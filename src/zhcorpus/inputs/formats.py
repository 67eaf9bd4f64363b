"""How an input file is read. Its name decides, but for WikiExtractor's form, which has no suffix of its own."""

import re
import shlex
from pathlib import Path
from typing import Literal

from identify.identify import tags_from_filename

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.doc_files import starts_with_doc
from zhcorpus.io import texts

# "text" has a document on each line. A "document" is one as a whole: Markdown, or source code.
# "doc" is WikiExtractor's form.
InputFormat = Literal["text", "document", "doc", "csv", "jsonl", "parquet"]
_FORMATS: dict[str, InputFormat] = {".csv": "csv", ".tsv": "csv", **texts.FORMATS}
_OFFICE_FILES = (".xlsx", ".xls", ".docx", ".doc")
_NOT_SOURCE_CODE = {"plain-text", "image", "pem", "dotenv"}  # tags of `identify`; the last two mark keys and passwords
_JSON_RECORD = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_DUMP = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<mediawiki\b")


def format_by_name(path: Path) -> InputFormat | None:
    """Return None for a name that says nothing, such as `train.zh` or `wiki_00`."""
    suffix = texts.format_suffix(path).partition("-")[0]  # A part of a dump ends in .xml-p1p1000.
    if suffix in _FORMATS:
        return _FORMATS[suffix]
    tags = tags_from_filename(f"file{suffix}" if suffix else path.name)
    return "document" if "text" in tags and tags.isdisjoint(_NOT_SOURCE_CODE) else None


def input_format(path: Path, encoding: str) -> InputFormat:
    """Return the format to read a file in. Refuse one that would be taken for text, and is none."""
    named, suffix = format_by_name(path), texts.format_suffix(path)
    if named != "parquet" and starts_with_doc(path, encoding):
        return "doc"
    if named in ("csv", "jsonl", "parquet"):
        return named
    if suffix in _OFFICE_FILES:
        raise ZhcorpusError(f"zhcorpus does not read {suffix} files: save {path} as CSV UTF-8, or as plain text.")
    if "binary" in tags_from_filename(f"file{suffix}"):
        raise ZhcorpusError(f"zhcorpus does not read {suffix} files: take the text out of {path} first.")
    start = texts.start_of(path, encoding)
    if _DUMP.match(start):
        name = shlex.quote(str(path))
        raise ZhcorpusError(
            f"{path} is a wiki's dump, whose markup is not text. Clean it first, with "
            f"`zhcorpus extract {name} --out wiki.txt`, or make a release with `zhcorpus run --dump {name}`."
        )
    # A pipe has no suffix, and neither have WikiExtractor's files of JSON Lines.
    return "jsonl" if not suffix and _JSON_RECORD.match(start) else named or "text"
