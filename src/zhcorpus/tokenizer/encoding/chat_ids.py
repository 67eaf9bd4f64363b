"""The ids of chats, and which of them the assistant says."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from zhcorpus.inputs.chats import Chat
from zhcorpus.io.texts import read_ahead
from zhcorpus.tokenizer.encoding.answers import AnswerFinder, ChatIds, from_offsets
from zhcorpus.tokenizer.encoding.templates import ChatTemplate, ChatText, StartAndEnd
from zhcorpus.tokenizer.folder import TokenizerBundle

_PRIVATE_CHARACTERS = range(0x100000, 0x10FFFE)


class _WrittenBatch(NamedTuple):
    written: list[ChatText]
    finished: dict[int, ChatIds]  # The few chats that spell a special token are encoded already. This has their places.

    def in_order(self, of_written: Iterable[ChatIds]) -> list[ChatIds]:
        results = list(of_written)
        for number, chat in self.finished.items():
            results.insert(number, chat)
        return results


class ChatEncoder:
    """Encodes chats. `plain` encodes what people typed, if special tokens are to stay text. `mend` cleans a batch."""

    def __init__(
        self, bundle: TokenizerBundle, plain: Tokenizer | None, mend: Callable[[list[str]], list[str]]
    ) -> None:
        self._bundle, self._plain, self._mend = bundle, plain, mend
        self._template, self._special = ChatTemplate(bundle), bundle.special_pattern

    def ids_of(self, chats: Sequence[Chat]) -> list[list[int]]:
        batch = self._write_all(chats, with_answers=False)
        texts = [text for text, _ in batch.written]
        encodings = self._bundle.tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        return [chat.ids for chat in batch.in_order(ChatIds(encoding.ids, []) for encoding in encodings)]

    def with_answers(self, batches: Iterable[Sequence[Chat]]) -> Iterator[list[ChatIds]]:
        """Encode chats and find their answers. The steps that use only one core overlap with encoding."""
        finder = AnswerFinder(self._bundle)
        written = read_ahead(self._write_all(chats, with_answers=True) for chats in batches)
        for batch, encodings in read_ahead((batch, finder.encode(batch.written)) for batch in written):
            yield batch.in_order(map(finder.find, batch.written, encodings))

    def _write_all(self, chats: Sequence[Chat], with_answers: bool) -> _WrittenBatch:
        written, finished = [], {}
        for number, chat in enumerate(chats):
            if self._spells_a_special_token(chat):
                finished[number] = self._with_spellings_as_text(chat, with_answers)
            else:
                written.append(self._write(chat, with_answers))
        texts = self._mend([chat.text for chat in written])
        return _WrittenBatch(
            [ChatText(text, chat.answers) for text, chat in zip(texts, written, strict=True)], finished
        )

    def _write(self, chat: Chat, with_answers: bool) -> ChatText:
        return self._template.write(chat) if with_answers else ChatText(self._template.text_of(chat), [])

    def _spells_a_special_token(self, chat: Chat) -> bool:
        return self._plain is not None and self._special.search(_all_text(chat)) is not None

    def _with_spellings_as_text(self, chat: Chat, with_answers: bool) -> ChatIds:
        """Encode a chat so that only the special tokens that the template writes become their ids.

        To tell the two apart, each spelling in the chat has its first character replaced by a private one while the
        template is applied. That keeps every position, and is undone afterwards.
        """
        assert self._plain
        present = set(_all_text(chat))
        unused = (chr(code) for code in _PRIVATE_CHARACTERS if chr(code) not in present)
        stand_ins = dict(zip(sorted({token[0] for token in self._bundle.special_tokens}), unused, strict=False))
        messages, tools = _disguised([chat.messages, chat.tools], self._special, stand_ins)
        disguised, answers = self._write(Chat(chat.place, messages, tools), with_answers)
        (text,) = self._mend([disguised.translate({ord(stand_in): real for real, stand_in in stand_ins.items()})])

        ids: list[int] = []
        offsets: list[StartAndEnd] = []
        done = 0
        for start, end in [*(found.span() for found in self._special.finditer(disguised)), (len(text), len(text))]:
            for tokenizer, at, stop in ((self._plain, done, start), (self._bundle.tokenizer, start, end)):
                encoding = tokenizer.encode(text[at:stop], add_special_tokens=False)
                ids += encoding.ids
                offsets += [(at + first, at + last) for first, last in encoding.offsets]
            done = end
        return from_offsets(ids, offsets.__getitem__, answers)


def _all_text(chat: Chat) -> str:
    """Join all that a chat holds. What a turn has beside its role and content is written as JSON."""
    parts = [json.dumps(chat.tools, ensure_ascii=False, default=str)] if chat.tools else []
    for message in chat.messages:
        parts.append(message["content"])
        if len(message) > 2:
            parts.append(json.dumps(message, ensure_ascii=False, default=str))
    return "\n".join(parts)


def _disguised(value: Any, special: re.Pattern[str], stand_ins: dict[str, str]) -> Any:
    if isinstance(value, str):
        return special.sub(lambda found: stand_ins[found[0][0]] + found[0][1:], value)
    if isinstance(value, list):
        return [_disguised(item, special, stand_ins) for item in value]
    if isinstance(value, dict):
        return {key: _disguised(item, special, stand_ins) for key, item in value.items()}
    return value
