"""Writing a chat with a tokenizer's template, and finding what the assistant says in the result."""

import os
import re
from typing import Any, NamedTuple

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.chats import Chat
from zhcorpus.tokenizer.folder import TokenizerBundle

_GENERATION_TAG = re.compile(r"\{%-?\s*generation\s*-?%\}")
StartAndEnd = tuple[int, int]


class ChatText(NamedTuple):
    text: str
    answers: list[StartAndEnd]  # in characters


class ChatTemplate:
    """Writes chats as `apply_chat_template` does, since transformers does the rendering."""

    def __init__(self, bundle: TokenizerBundle) -> None:
        os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")
        from transformers.utils.chat_template_utils import render_jinja_template

        self._render: Any = render_jinja_template
        self._source = bundle.chat_template or ""
        self._marks_answers = bool(_GENERATION_TAG.search(self._source))
        self._role_tokens = {f"{role}_token": token for role, token in bundle.roles.items()}
        self._special = bundle.special_pattern

    def text_of(self, chat: Chat, turns: int | None = None, prompts: bool = False) -> str:
        """Write the first `turns` of a chat. `prompts` adds the start of the assistant's next turn."""
        return self._rendered(chat, turns, add_generation_prompt=prompts).text

    def write(self, chat: Chat) -> ChatText:
        if self._marks_answers:
            return self._rendered(chat, None, return_assistant_tokens_mask=True)
        text = self.text_of(chat)
        turns = [turn for turn, message in enumerate(chat.messages) if message["role"] == "assistant"]
        # A template cannot be given no turns at all, so a greeting that opens the chat is not found.
        return ChatText(text, [self._find_answer(chat, turn, text) for turn in turns if turn > 0])

    def _find_answer(self, chat: Chat, turn: int, text: str) -> StartAndEnd:
        """Find an answer as what its turn adds to the prompt for it, up to the special token that ends the turn."""
        prompt = self.text_of(chat, turn, prompts=True)
        through = text if turn + 1 == len(chat.messages) else self.text_of(chat, turn + 1)
        if text.startswith(prompt):
            start = len(prompt)
            if text.startswith(through):
                ends = [found.end() for found in self._special.finditer(through, start)]
                return start, ends[-1] if ends else len(through)
            # Some templates write the last turn in another way than the earlier ones, for example with its reasoning.
            if found := self._special.search(text, start):
                return start, found.end()
        raise ZhcorpusError(
            f"{chat.place}: the chat template changes earlier turns as a chat grows, so the answers cannot be found. "
            "Put {% generation %} and {% endgeneration %} around the assistant's text in the template."
        )

    def _rendered(self, chat: Chat, turns: int | None, **options: bool) -> ChatText:
        try:
            texts, answers = self._render(
                [chat.messages[:turns]], tools=chat.tools, chat_template=self._source, **options, **self._role_tokens
            )
        except Exception as error:  # A template can fail in any way, and some refuse a chat on purpose.
            raise ZhcorpusError(f"{chat.place} cannot be written with the chat template ({error}).") from error
        return ChatText(texts[0], answers[0] if answers else [])
