"""Text in which a template's words are not known. A sentence is the author's, whole, or it is absent."""

import re

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.document import Document, Evidence, Prose, Text, Unknown, first_unknown, plain
from zhcorpus.wikitext.losses import Losses, Reason
from zhcorpus.wikitext.names import without_qualifier
from zhcorpus.wikitext.prune.sentences import HOLE, Extent, asides, cut, flattened, sentences
from zhcorpus.wikitext.prune.words import pattern, simplified

_HOLES = re.compile(f" ?({HOLE}+)")
_PRONOUN = re.compile("[他她它](?![人国國])")
_SUBJECT, _REFERS_BACK = pattern("pronoun_as_subject"), pattern("refers_back")
_ARGUMENT = re.compile(rf"[^|={marks.PIPE}{marks.EQUALS}'\[\]《》]+")


def drop_holes(document: Document) -> None:
    """Drop each unknown value with its aside in brackets, or else with its sentence."""
    if not document.has_unknowns:
        return
    topic = without_qualifier(document.title)
    lead = next((block.text for block in document.sections[0].blocks if isinstance(block, Prose)), None)
    for text in filter(first_unknown, document.texts()):
        _drop(text, _tags(text, topic), document.losses)
        if text is lead and topic:
            _name_the_subject(text, topic, document.losses)
        words = flattened(text)
        _drop(text, [(start, end) for start, end in asides(words) if HOLE in words[start:end]], document.losses)
        _drop(text, _broken_sentences(flattened(text)), document.losses)


def _unknowns(text: Text) -> dict[int, Unknown]:
    """Each unknown template by its place in the flattened text."""
    places = [hole.start() for hole in re.finditer(HOLE, flattened(text))]
    return dict(zip(places, (part for part in text if isinstance(part, Unknown)), strict=True))


def _drop(text: Text, extents: list[Extent], losses: Losses) -> None:
    """Cut these out. Each unknown template is counted once, and an extent's words go to the first one in it."""
    if not extents:
        return
    unknowns = _unknowns(text)
    for (start, end), lost in zip(extents, cut(text, extents), strict=True):
        for number, place in enumerate(place for place in range(start, end) if place in unknowns):
            losses.add(Reason.UNKNOWN_TEMPLATE, unknowns[place].template, "" if number else lost)


def _tags(text: Text, topic: str) -> list[Extent]:
    """The unknown templates that are no part of a sentence, such as a tag before a stop or a banner before the lead."""
    words, unknowns = flattened(text), _unknowns(text)
    tags = []
    for holes in _HOLES.finditer(words):
        start, end = holes.span()
        evidence = {unknowns[place].evidence for place in range(*holes.span(1))}
        opens_a_sentence = words[start - 1 : start] in "。！？\n"
        if evidence == {Evidence.PERHAPS_A_TAG}:
            is_a_tag = opens_a_sentence != (words[end : end + 1] in "，。；！？：）\n,.;)")
        else:
            before_a_subject = _PRONOUN.match(words, end) or (topic and words.startswith(topic, end))
            may_be_tags = evidence <= {Evidence.PERHAPS_A_TAG, Evidence.PROBABLY_WORDS}
            is_a_tag = may_be_tags and opens_a_sentence and bool(before_a_subject)
        if is_a_tag:
            tags.append((start, end))
    return tags


def _name_the_subject(lead: Text, topic: str, losses: Losses) -> None:
    """An unknown template that opens the lead shows the title, if the call gives that name, as {{X|雾溪}} does."""
    at = 1 if lead[:1] == ["《"] else 0
    hole = first_unknown(lead[at : at + 1])
    if hole and plain(lead[at:]) and simplified(topic) in map(str.strip, _ARGUMENT.findall(simplified(hole.source))):
        losses.add(Reason.UNKNOWN_TEMPLATE, hole.template, "")
        lead[at] = topic


def _broken_sentences(words: str) -> list[Extent]:
    """Each sentence with a hole, together with the next ones that refer back to it."""
    broken: list[Extent] = []
    lost = ""  # This is the sentence before, if it has gone.
    for start, end in sentences(words):
        sentence = simplified(words[start:end])
        if HOLE in sentence:
            broken.append((start, end))
            lost = sentence.strip(HOLE + " ") and sentence
        elif lost and _REFERS_BACK.match(sentence) and not _subject(lost) & _subject(sentence):
            broken[-1] = broken[-1][0], end
        else:
            lost = ""
    return broken


def _subject(sentence: str) -> set[str]:
    """The pronoun that opens it, if any. In 他生于X。他是画家。, both stand for someone who was named earlier."""
    found = _SUBJECT.match(sentence)
    return {found[1]} if found else set()
