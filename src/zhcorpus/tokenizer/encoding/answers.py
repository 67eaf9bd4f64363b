"""Encoding written chats, and turning the places of their answers from characters into tokens.

A token belongs to an answer if any of it lies in one.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Encoding

from zhcorpus.tokenizer.bytelevel import token_bytes
from zhcorpus.tokenizer.encoding.templates import ChatText, StartAndEnd
from zhcorpus.tokenizer.folder import TokenizerBundle


class ChatIds(NamedTuple):
    ids: Any  # a list or an array
    answers: list[StartAndEnd]  # in tokens


class AnswerFinder:
    """Finds the tokens of each answer. If tokens spell the text exactly, their lengths are quicker than offsets."""

    def __init__(self, bundle: TokenizerBundle) -> None:
        self._tokenizer = tokenizer = bundle.tokenizer
        content = token_bytes(tokenizer)
        self._lengths = np.array([len(content(tokenizer.id_to_token(number) or "")) for number in range(bundle.size)])
        trial = ChatText("A b\n中文", [])
        self._by_lengths = self._from_lengths(trial, tokenizer.encode(trial.text, add_special_tokens=False)) is not None

    def encode(self, chats: Sequence[ChatText]) -> list[Encoding]:
        encode = self._tokenizer.encode_batch_fast if self._by_lengths else self._tokenizer.encode_batch
        return list(encode([chat.text for chat in chats], add_special_tokens=False))

    def find(self, chat: ChatText, encoding: Encoding) -> ChatIds:
        if self._by_lengths:
            if found := self._from_lengths(chat, encoding):
                return found
            encoding = self._tokenizer.encode(chat.text, add_special_tokens=False)
        return from_offsets(encoding.ids, encoding.token_to_chars, chat.answers)

    def _from_lengths(self, chat: ChatText, encoding: Encoding) -> ChatIds | None:
        """Find the answers by the tokens' lengths, or return None if the tokenizer has added or dropped something."""
        ids = np.array(encoding.ids, np.int32)
        ends = self._lengths[ids].cumsum()
        if not len(ids) or ends[-1] != len(chat.text.encode()):
            return None
        answers = []
        for span in chat.answers:
            start, end = (len(chat.text[:place].encode()) for place in span)
            if start < end:
                answers.append((int(ends.searchsorted(start, "right")), int(ends.searchsorted(end)) + 1))
        return ChatIds(ids, answers)


def from_offsets(ids: list[int], span_of: Callable[[int], Any], answers: Sequence[StartAndEnd]) -> ChatIds:
    tokens = range(len(ids))
    located = []
    for start, end in answers:
        first = bisect_right(tokens, start, key=lambda token: span_of(token)[1])
        after_last = bisect_left(tokens, end, key=lambda token: span_of(token)[0])
        located.append((first, after_last))
    return ChatIds(ids, located)
