"""What each form reads of a record: a text, a source with its target, or a chat."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.chats import Chat, chat_in, is_chat
from zhcorpus.inputs.reading import records
from zhcorpus.inputs.shapes import texts_of
from zhcorpus.settings import EncodeSettings, TextOptions


class Text(NamedTuple):
    text: str
    target: str = ""


Example = Text | Chat


def size_of(example: Example) -> int:
    if isinstance(example, Chat):
        return sum(len(message["content"]) for message in example.messages)
    return len(example.text) + len(example.target)


def read_examples(
    sources: Sequence[tuple[Path, TextOptions]], settings: EncodeSettings, writes_chats: bool, counts: Counter[str]
) -> Iterator[Example]:
    """Yield an example for each record with text. Without `writes_chats`, a chat's turns are joined as plain text."""
    targets = [settings.target_column] if settings.target_column else []
    for path, options in sources:
        columns = options.columns
        for place, record in records(path, [*columns, *targets], options.encoding):
            example: Example | None
            if settings.form == "chat" or (writes_chats and is_chat(record, columns)):
                chat = chat_in(record, columns, place)
                example = chat if chat.messages else None
            elif targets:
                example = _pair(record, columns, targets, place, settings.prefix)
            else:
                text = "\n".join(texts_of(record, columns, place))
                example = Text(settings.prefix + text) if text else None
            if example:
                yield example
            else:
                counts["empty_records"] += 1


def _pair(record: Any, columns: Sequence[str], targets: Sequence[str], place: str, prefix: str) -> Text | None:
    if isinstance(record, str):
        raise ZhcorpusError(f"{place} is plain text, which has no columns: use CSV, JSON or Parquet.")
    # A whole chat is never taken as the source, because it would hold the target.
    source, target = ("\n".join(texts_of(record, names, place, or_chat=False)) for names in (columns, targets))
    return Text(prefix + source, target) if source and target else None
