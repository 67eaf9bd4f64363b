"""Batches of examples as the arrays of each form."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.chats import Chat
from zhcorpus.io.texts import without_surrogates
from zhcorpus.settings import EncodeSettings
from zhcorpus.tokenizer.encoding.answers import ChatIds
from zhcorpus.tokenizer.encoding.chat_ids import ChatEncoder
from zhcorpus.tokenizer.encoding.examples import Example, Text
from zhcorpus.tokenizer.encoding.plain import bytes_made_special, refuse_spellings, with_plain_specials
from zhcorpus.tokenizer.folder import TokenizerBundle

IGNORED = -100  # the label that PyTorch's losses skip
Ids = NDArray[np.integer[Any]]
Columns = dict[str, Ids]
_STREAMS = ("packed", "flat", "megatron")  # These forms join whole documents, and pad none.


class Encoder:
    """It adds what it has cut, left out or mended to `counts`."""

    def __init__(self, bundle: TokenizerBundle, settings: EncodeSettings, counts: Counter[str]) -> None:
        self._bundle, self._settings, self._counts = bundle, settings, counts
        form = settings.form
        if form == "chat" and not bundle.chat_template:
            raise ZhcorpusError("This tokenizer has no chat template: train one with --preset chat or --chat-template.")
        self.writes_chats = form in ("chat", *_STREAMS) and bundle.chat_template is not None
        self.padding = 0 if form in _STREAMS else settings.max_length
        self.vocab_size = bundle.size
        self._tokenizer = bundle.tokenizer if settings.allow_special else with_plain_specials(bundle)
        self._unspellable = [] if settings.allow_special else bytes_made_special(bundle)

        end, pad = bundle.first_id("eos", "sep"), bundle.first_id("pad", "eos", "sep")
        if pad is None or (end is None and form not in ("rows", "chat")):
            raise ZhcorpusError("This tokenizer has no EOS token: give it one with `add-special --role eos=TOKEN`.")
        self._pad, self.end = pad, pad if end is None else end
        framing = self._tokenizer.encode("").ids  # the special tokens that the tokenizer adds to any text
        needs_eos = form == "pairs" and framing[-1:] != [self.end]
        self._appended = [self.end] if needs_eos else []
        shortest_row = min(settings.max_length, settings.max_target_length or settings.max_length)
        if shortest_row <= len(framing) + len(self._appended):
            raise ZhcorpusError("A row has no room beside the tokenizer's own special tokens: raise --max-length.")

    @cached_property
    def _chats(self) -> ChatEncoder:
        """It is made at the first chat, because it imports transformers."""
        return ChatEncoder(self._bundle, None if self._settings.allow_special else self._tokenizer, self._mended)

    def _mended(self, batch: list[str]) -> list[str]:
        refuse_spellings(self._unspellable, batch)
        mended = [without_surrogates(text) for text in batch]
        self._counts["with_broken_characters"] += sum(new is not old for new, old in zip(mended, batch, strict=True))
        return mended

    def tables(self, batches: Iterable[list[Example]]) -> Iterator[Columns]:
        if self._settings.form == "packed":
            return self._packed(batches)
        if self._settings.form == "chat":
            return map(self._chat_rows, self._chats.with_answers(map(_chats_of, batches)))
        return map(self._text_rows, batches)

    def documents(self, batch: list[Example]) -> list[Ids]:
        """The ids of each example, with EOS after them."""
        texts = self._mended([example.text for example in batch if isinstance(example, Text)])
        of_texts = (encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts, add_special_tokens=False))
        chats = _chats_of(batch)
        of_chats = iter(self._chats.ids_of(chats) if chats else [])
        in_order = (next(of_chats if isinstance(example, Chat) else of_texts) for example in batch)
        return [np.array([*ids, self.end], np.int32) for ids in in_order]

    def _packed(self, batches: Iterable[list[Example]]) -> Iterator[Columns]:
        length = self._settings.max_length
        rest: Ids = np.empty(0, np.int32)
        for batch in batches:
            stream = np.concatenate([rest, *self.documents(batch)])
            whole = len(stream) - len(stream) % length
            rest = stream[whole:]
            yield {"input_ids": stream[:whole].reshape(-1, length)}
        self._counts["leftover_tokens"] += len(rest)

    def _text_rows(self, batch: list[Example]) -> Columns:
        settings = self._settings
        examples = [example for example in batch if isinstance(example, Text)]
        columns = self._inputs(self._truncated([example.text for example in examples], settings.max_length))
        if settings.form == "pairs":
            length = settings.max_target_length or settings.max_length
            labels = self._truncated([example.target for example in examples], length)
            columns["labels"] = _padded(labels, length, IGNORED, on_left=False)
        return columns

    def _truncated(self, batch: list[str], length: int) -> list[list[int]]:
        self._tokenizer.enable_truncation(length - len(self._appended))  # Truncation keeps the tokenizer's own EOS.
        rows = []
        for encoding in self._tokenizer.encode_batch_fast(self._mended(batch)):
            rows.append(encoding.ids + self._appended)
            self._counts["truncated"] += len(rows[-1]) == length and bool(encoding.overflowing)
        return rows

    def _chat_rows(self, batch: list[ChatIds]) -> Columns:
        """A chat with no answer in its row would teach nothing, and can make a loss NaN, so it is left out."""
        length = self._settings.max_length
        rows, labels = [], []
        for ids, answers in batch:
            if not any(start < min(end, length) for start, end in answers):
                self._counts["without_answer"] += 1
                continue
            self._counts["truncated"] += len(ids) > length
            rows.append(np.array(ids[:length], np.int32))
            labels.append(np.full_like(rows[-1], IGNORED))
            for start, end in answers:
                labels[-1][start:end] = rows[-1][start:end]
        return self._inputs(rows) | {"labels": _padded(labels, length, IGNORED, self._pads_left)}

    def _inputs(self, rows: Sequence[Ids | list[int]]) -> Columns:
        length = self._settings.max_length
        mask = np.arange(length) < np.array([len(row) for row in rows], np.int32)[:, None]
        if self._pads_left:
            mask = mask[:, ::-1]
        return {"input_ids": _padded(rows, length, self._pad, self._pads_left), "attention_mask": mask.astype(np.int8)}

    @property
    def _pads_left(self) -> bool:
        return self._bundle.options.get("padding_side") == "left"


def _chats_of(batch: list[Example]) -> list[Chat]:
    return [example for example in batch if isinstance(example, Chat)]


def _padded(rows: Sequence[Ids | list[int]], length: int, pad: int, on_left: bool) -> Ids:
    table = np.full((len(rows), length), pad, np.int32)
    for number, row in enumerate(rows):
        start = length - len(row) if on_left else 0
        table[number, start : start + len(row)] = row
    return table
