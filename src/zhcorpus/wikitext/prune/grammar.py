"""What a few words at the edge of a clause say about it. The words are listed in `data/vocabulary.toml`."""

import re
from functools import cache

from zhcorpus.script.opencc import dictionary
from zhcorpus.wikitext.data import table

_GRAMMAR = table("vocabulary")["grammar"]
_EDGE = 40  # No rule here looks further into a clause than this.


def any_of(name: str) -> str:
    """One of the grammar's lists as a pattern. It is meant for Simplified text."""
    return f"(?:{'|'.join(_GRAMMAR[name].split())})"


_LEADS_ON = re.compile(any_of("leads_on") + "$")
_NEEDS_WORDS_BEFORE = re.compile(f"{any_of('predicates')}|{any_of('follows_a_word')}")
_OF_THE_SUBJECT = re.compile(f"(?P<subject>{any_of('pronouns')}?)(?:其|的)?{any_of('attributes')}")
_ATTRIBUTE = re.compile(f"{any_of('predicates')}|{any_of('attributes')}")
_DEPENDENT = re.compile(any_of("dependent"))
_LEANS_BACK = re.compile(any_of("leans_back"))
_REFERS_BACK = re.compile(any_of("refers_back"))
_OTHER_SUBJECT = re.compile(any_of("other_subjects"))
_TIME = re.compile(any_of("times"))


@cache
def _simplified_characters() -> dict[int, str]:
    return {ord(old): new for old, new in dictionary("TSCharacters").items() if len(old) == len(new) == 1}


def simplified(words: str) -> str:
    """Character by character. That is enough for our patterns, and on a few words it is far quicker than OpenCC."""
    return words.translate(_simplified_characters())


def _start(words: str) -> str:
    return simplified(words[:_EDGE].lstrip())


def leads_on(words: str) -> bool:
    """Whether more words must follow these, as after 位于."""
    return bool(_LEADS_ON.search(simplified(words[-4:])))


def needs_words_before(words: str) -> bool:
    """Whether no clause can start with these words, as with 的 or 是."""
    return bool(_NEEDS_WORDS_BEFORE.match(_start(words)))


def lacks_subject(clause: str) -> bool:
    return bool(_ATTRIBUTE.match(_start(clause)))


def same_subject(clause: str, topic: str) -> str | None:
    """If the clause plainly tells of the subject at hand, the words that name it, which may be none. Otherwise None."""
    named = topic if clause.startswith(topic) else ""
    found = _OF_THE_SUBJECT.match(_start(clause[len(named) :]))
    if found is None:
        return None
    return clause[: len(named) + len(found["subject"])]


def is_dependent(clause: str) -> bool:
    """Whether the clause only prepares the next one, as 截至2016年 does."""
    return len(clause) < 10 * _EDGE and bool(_DEPENDENT.fullmatch(simplified(clause)))


def leans_back(clause: str) -> bool:
    """Whether the clause needs the one before it, as one that starts with 则 or 其中 does."""
    return bool(_LEANS_BACK.match(_start(clause))) or refers_back(clause)


def refers_back(sentence: str) -> bool:
    return bool(_REFERS_BACK.match(_start(sentence)))


def names_another_subject(clause: str) -> bool:
    return bool(_OTHER_SUBJECT.match(_start(clause)))


def starts_with_time(sentence: str) -> bool:
    return bool(_TIME.match(_start(sentence)))
