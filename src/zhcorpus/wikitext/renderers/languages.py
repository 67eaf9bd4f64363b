"""Templates that give a name in another language, or its sound."""

from zhcorpus.wikitext.data import rows, table
from zhcorpus.wikitext.expand.call import Call, Renderer
from zhcorpus.wikitext.marks import shield

_CONVERTED = ("zh", "gan", "zh-yue")  # {{lang}} shields the text of every other code
_NO = ("no", "n", "off", "none", "0")


def language_name(code: str) -> str:
    """`sr-Latn` is named as `sr` is. An unknown code has no name."""
    names, code = rows("languages"), code.lower()
    return (names.get(code) or names.get(code.partition("-")[0]) or [""])[0]


def is_language_tag(name: str) -> bool:
    """Whether a template of this name, such as `{{ja}}`, only marks the language of a link."""
    return (len(name) == 2 or name[:3] == "zh-") and name in rows("languages")


def _in_language(code: str, text: str) -> str:
    return text if code.lower() in _CONVERTED else shield(text)


def _labelled(label: str, text: str) -> str:
    return f"{label}：{text}" if label and text else text


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))


def _suffix(call: Call) -> str:
    return call.name.partition("-")[2]


def _named_text(call: Call, code: str, text: str, romanized: str) -> str:
    label = call.get("label") or language_name(code)
    if any("\u3400" <= character <= "\u9fff" for character in romanized):  # hanja, not a transliteration
        text, romanized = _joined("／", text, romanized), ""
    named = _labelled("" if label in _NO else label, _in_language(code, text))
    return _joined("，", named, _labelled("转写", shield(romanized)), _labelled("直译", call.get("lit", "translation")))


def _lang(call: Call) -> str:
    return _in_language(call.get("1", "code"), call.get("2", "text"))


def _lang_by_suffix(call: Call) -> str:
    return _named_text(call, _suffix(call), call.get("1", "text"), call.get("translit", "2"))


def _lang_by_argument(call: Call) -> str:
    return _named_text(call, call.get("1", "code"), call.get("2", "text"), call.get("translit", "3"))


def _interlanguage_link(call: Call) -> str:
    """The title comes first, or in the older order a language code does."""
    first, *others = call.positional() or [""]
    if first.islower() and language_name(first) and others:
        first = next((title for title in others if max(title, default="") >= "\u3400"), others[0])
    return call.get("lt", "label") or first


def _language(call: Call) -> str:
    return language_name(call.get("1")) or call.hole()


def _sounds(code: str, sounds: str, switch: str | None) -> str:
    name = language_name(code)
    label = {None: f"{name}发音", "lang": name, "pron": "发音", "local": "当地发音", "IPA": "IPA"}.get(switch, "")
    return sounds and _labelled(label, shield(sounds if sounds[0] in "[/" else f"[{sounds}]"))


def _ipa_by_suffix(call: Call) -> str:
    return _sounds(_suffix(call), call.get("1"), call.get("2") if "2" in call.raw else None)


def _ipa(call: Call) -> str:
    if call.get("2") and language_name(call.get("1")):
        return _sounds(call.get("1"), call.get("2"), call.get("3") if "3" in call.raw else None)
    return shield(call.get("1"))


def _english_sounds(call: Call) -> str:
    labels = table("vocabulary")["pronunciation_labels"]
    sounds = call.positional()
    label = labels[sounds.pop(0).lower()] if sounds and sounds[0].lower() in labels else ""
    return _labelled(label, f"/{''.join(sounds).replace(',_', ', ').replace('_', ' ')}/")


def _japanese(call: Call) -> str:
    old = call.get("kyu")
    written = _joined("／", call.get("j", "1"), call.get("kanji")) + (f"〔{old}〕" if old else "")
    text = _joined(" ", _joined("／", written, call.get("kana", "kn"), call.get("hg"), call.get("kk")), call.get("rm"))
    return _labelled("" if call.get("link") in _NO else "日语", shield(text))


def _nihongo(call: Call) -> str:
    label = "日语" if call.get("lead") == "yes" else ""
    first, *others = [
        *filter(None, (call.get("1"), _labelled(label, shield(call.get("2"))), shield(call.get("3")), call.get("4")))
    ] or [""]
    return first + (f"（{'，'.join(others)}）" if others else "") + call.get("5")


def _korean(call: Call) -> str:
    written = _joined("／", call.get("諺", "谚", "hangul", "k", "1"), call.get("漢", "汉", "hanja", "h", "2"))
    text = _joined(" ", written, call.get("羅", "罗", "rr", "r", "3"))
    return _labelled("" if call.get("link", "labels") in _NO else "韩语", shield(text))


def _spellings(call: Call) -> str:
    """One labelled spelling for each argument that is given, as in `{{zh|s=…|p=…}}`."""
    labels = table("vocabulary")["spellings"]["bo" if call.name.lower().startswith("bo") else "zh"]
    hidden = call.get("labels") in _NO
    given = ((label, call.get(key)) for key, label in labels.items())
    return _joined(
        "；", *(_labelled("" if hidden else label, text if "直译" in label else shield(text)) for label, text in given)
    )


RENDERERS: dict[str, Renderer] = {
    "lang": _lang,
    "lang_by_suffix": _lang_by_suffix,
    "lang_by_argument": _lang_by_argument,
    "language": _language,
    "interlanguage_link": _interlanguage_link,
    "ipa": _ipa,
    "ipa_by_suffix": _ipa_by_suffix,
    "english_sounds": _english_sounds,
    "japanese": _japanese,
    "nihongo": _nihongo,
    "korean": _korean,
    "spellings": _spellings,
}
