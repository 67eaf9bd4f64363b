"""Batches of examples as the arrays of each form."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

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
_ENDS_OF_TEXT = ("<|endoftext|>", "<|end_of_text|>")  # the second is Llama 3's


class Encoder:
    """Encodes batches of examples, and adds what it has cut, left out or mended to `counts`."""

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
        self._pad, eos = pad, pad if end is None else end
        # A chat model's EOS ends a turn, so its documents end with another token.
        ends_of_text = [bundle.special_tokens[token] for token in _ENDS_OF_TEXT if token in bundle.special_tokens]
        self.document_end = ends_of_text[0] if bundle.chat_template and ends_of_text else eos
        self._opening, self._closing = _special_ids_around_a_text(bundle.tokenizer)
        if form == "pairs" and self._closing[-1:] != [eos]:
            self._closing.append(eos)
        shortest_row = min(settings.max_length, settings.max_target_length or settings.max_length)
        if shortest_row <= len(self._opening) + len(self._closing):
            raise ZhcorpusError("A row has no room beside the tokenizer's own special tokens: raise --max-length.")

    @cached_property
    def _chats(self) -> ChatEncoder:
        """The encoder of chats. It is made at the first one, because it imports transformers."""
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
        """Return the ids of each example, with `document_end` after them."""
        texts = self._mended([example.text for example in batch if isinstance(example, Text)])
        of_texts = (encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts, add_special_tokens=False))
        chats = _chats_of(batch)
        of_chats = iter(self._chats.ids_of(chats) if chats else [])
        in_order = (next(of_chats if isinstance(example, Chat) else of_texts) for example in batch)
        return [np.array([*ids, self.document_end], np.int32) for ids in in_order]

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
        sources = [example.text for example in examples]
        if settings.form == "rows":
            return self._padded_inputs(self._cut_into_rows(sources, settings.max_length, settings.truncate))
        length = settings.max_target_length or settings.max_length
        labels = self._cut_into_rows([example.target for example in examples], length, truncate=True)
        columns = self._padded_inputs(self._cut_into_rows(sources, settings.max_length, truncate=True))
        return columns | {"labels": _padded(labels, length, IGNORED, on_left=False)}

    def _cut_into_rows(self, batch: list[str], length: int, truncate: bool) -> list[list[int]]:
        """Cut each text into as many rows as it needs, or keep just the first. Each has the special ids around it."""
        room = length - len(self._opening) - len(self._closing)
        rows = []
        for encoding in self._tokenizer.encode_batch_fast(self._mended(batch), add_special_tokens=False):
            ids = encoding.ids
            if truncate and len(ids) > room:
                self._counts["truncated"] += 1
                ids = ids[:room]
            rows += [self._opening + ids[at : at + room] + self._closing for at in range(0, len(ids) or 1, room)]
        return rows

    def _chat_rows(self, batch: list[ChatIds]) -> Columns:
        """Make a row of each chat. One with no answer in its row is left out, since it can make a loss NaN."""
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
        return self._padded_inputs(rows) | {"labels": _padded(labels, length, IGNORED, self._pads_left)}

    def _padded_inputs(self, rows: Sequence[Ids | list[int]]) -> Columns:
        length = self._settings.max_length
        mask = np.arange(length) < np.array([len(row) for row in rows], np.int32)[:, None]
        if self._pads_left:
            mask = mask[:, ::-1]
        return {"input_ids": _padded(rows, length, self._pad, self._pads_left), "attention_mask": mask.astype(np.int8)}

    @property
    def _pads_left(self) -> bool:
        return self._bundle.options.get("padding_side") == "left"


def _special_ids_around_a_text(tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
    """Return the ids that a tokenizer puts before and after any text, such as those of [CLS] and [SEP]."""
    encoding = tokenizer.encode("a")
    is_of_text = [sequence is not None for sequence in encoding.sequence_ids]
    start = is_of_text.index(True) if any(is_of_text) else 0
    return encoding.ids[:start], encoding.ids[start + sum(is_of_text) :]


def _chats_of(batch: list[Example]) -> list[Chat]:
    return [example for example in batch if isinstance(example, Chat)]


def _padded(rows: Sequence[Ids | list[int]], length: int, pad: int, on_left: bool) -> Ids:
    table = np.full((len(rows), length), pad, np.int32)
    for number, row in enumerate(rows):
        start = length - len(row) if on_left else 0
        table[number, start : start + len(row)] = row
    return table
