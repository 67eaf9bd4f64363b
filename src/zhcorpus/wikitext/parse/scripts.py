"""Superscripts and subscripts. As plain characters they would change numbers: 10<sup>19</sup> would read 1019."""

import re

from zhcorpus.wikitext import marks

_DIGITS = "0123456789"
_RAISED = str.maketrans("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ")
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_HAS_SMALL_FORM = re.compile(r"[0-9+\-−–=()]+")
_NOTE_MARK = re.compile(r"(?:\[|&#91;|〔|［|[注註]).*|[*?？†]", re.S)
_NOT_AN_EXPONENT = re.compile(r"st|nd|rd|th|e|er|re|.*[\u3000-\U000fffff®™°′].*", re.S)
_OPERATOR = re.compile(r"[+\-−/=,]")
_TAG = re.compile(rf"</?[a-zA-Z][^<>]*>|[{marks.DROPPED}]")

_CONTENT = r"(?:\s[^<>]*)?>((?:[^<\n]|<(?!/?su[bp])){0,200})"
_SUPERSCRIPT = re.compile(rf"<sup{_CONTENT}</sup>", re.I)
_SUBSCRIPT = re.compile(rf"<sub{_CONTENT}</sub>", re.I)
_FRACTION = re.compile(rf"<sup{_CONTENT}</sup> ?(?:[/⁄∕]|&frasl;) ?<sub{_CONTENT}</sub>", re.I)
_OVERLINED = re.compile(r"<span\s[^<>]{0,80}overline[^<>]*>([0-9A-Za-z]{1,60})</span>")
_BRACKETED = re.compile(r"\([^()]*\)")
_TERM = re.compile(r"[\w.′]+")
_COMBINING_OVERLINE = "\u0305"


def flatten_scripts(text: str) -> str:
    if "overline" in text:  # A line above marks the digits that repeat, as in 0.16̅.
        text = _OVERLINED.sub(lambda span: _COMBINING_OVERLINE.join(span[1]) + _COMBINING_OVERLINE, text)
    if "<su" not in text and "<SU" not in text:
        return text
    text = _FRACTION.sub(_fraction, text)
    for _ in range(2):  # The second round reads those that held another, as in 2<sup>x<sub>1</sub></sup>.
        text = _SUPERSCRIPT.sub(_superscript, _SUBSCRIPT.sub(_subscript, text))
    return text


def _words(content: str) -> str:
    return _TAG.sub("", content).replace("&minus;", "−").strip()


def _neighbours(tag: re.Match[str]) -> tuple[str, str]:
    """The characters that the reader sees before and after an element."""
    before = _TAG.sub("", tag.string[max(tag.start() - 80, 0) : tag.start()])
    after = tag.string[tag.end() : tag.end() + 1]
    return before[-1:] or " ", after or " "


def _fraction(tags: re.Match[str]) -> str:
    terms = []
    for term in _words(tags[1]), _words(tags[2]):
        terms.append(term if _TERM.fullmatch(term) else f"({term})")
    before, after = _neighbours(tags)
    joiner = "又" if before in _DIGITS else ""  # A digit before the fraction is a whole number.
    space = " " if after in _DIGITS else ""
    return joiner + "/".join(terms) + space


def _superscript(tag: re.Match[str]) -> str:
    text = _words(tag[1])
    if not text or _NOTE_MARK.fullmatch(text):
        return ""
    if _HAS_SMALL_FORM.fullmatch(text) or text in ("n", "i"):
        return text.translate(_RAISED)
    if _NOT_AN_EXPONENT.fullmatch(text):
        return text
    return _with_sign("^", text, tag)


def _subscript(tag: re.Match[str]) -> str:
    """Write a subscript as plain characters (H2O), or as small ones where those would change a value (101₂)."""
    text = _words(tag[1])
    before, after = _neighbours(tag)
    follows_a_formula = marks.A_NUMBERED.match(before)
    is_hexadecimal = text == "16" and before in "ABCDEFabcdef"
    joins_a_number = before in _DIGITS or after in _DIGITS or follows_a_formula or is_hexadecimal
    if not text or not (joins_a_number or _OPERATOR.search(text)):
        return text
    if _HAS_SMALL_FORM.fullmatch(text):
        return text.translate(_LOWERED)
    return _with_sign("_", text, tag)


def _with_sign(sign: str, text: str, tag: re.Match[str]) -> str:
    """Write `^x` or `_(x+1)`. Brackets are left out only for one character that nothing runs into."""
    _, after = _neighbours(tag)
    if _BRACKETED.fullmatch(text) or (len(text) == 1 and not (after.isascii() and after.isalnum())):
        return sign + text
    return f"{sign}({text})"
