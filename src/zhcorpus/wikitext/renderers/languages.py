"""Templates that give a name in another language, or its sound."""

from zhcorpus.wikitext.data import rows, table
from zhcorpus.wikitext.marks import shield
from zhcorpus.wikitext.renderers.call import Call, Renderer
from zhcorpus.wikitext.renderers.patterns import joined

NO = ("no", "n", "off", "none", "0", "false", "否")
_CONVERTED = ("zh", "gan", "zh-yue")  # {{lang}} shields the text of every other code.
_KOREAN_LABELS = {
    "南": "韩语",
    "韩": "韩语",
    "韓": "韩语",
    "北": "朝-{}-鲜语",
    "朝": "朝-{}-鲜语",
    "中": "中国朝-{}-鲜语",
}
_KOREAN_BY_REGION = "-{zh:朝鮮語;zh-cn:朝鲜语;zh-tw:韓語;zh-hk:韓語;zh-sg:韩语}-"


def language_name(code: str) -> str:
    """`sr-Latn` is named as `sr` is. An unknown code has no name."""
    names, code = rows("languages"), code.lower()
    row = names.get(code) or names.get(code.partition("-")[0])
    return row[0] if row else ""


def labelled(label: str, text: str) -> str:
    if label and text:
        return f"{label}：{text}"
    return text


def _in_language(code: str, text: str) -> str:
    if code.lower() in _CONVERTED:
        return text
    return shield(text)


def _suffix(call: Call) -> str:
    return call.name.partition("-")[2]


def _named_text(call: Call, code: str, text: str, romanized: str, translated: str) -> str:
    label = call.get("label") or language_name(code)
    if not text:
        return call.hole()
    is_hanja = any("\u3400" <= character <= "\u9fff" for character in romanized)
    if is_hanja:
        text, romanized = joined("／", text, romanized), ""
    named = labelled("" if label in NO else label, _in_language(code, text))
    return joined("，", named, labelled("转写", shield(romanized)), labelled("直译", translated))


def _lang(call: Call) -> str:
    return _in_language(call.get("1", "code"), call.get("2", "text"))


def _lang_by_suffix(call: Call) -> str:
    """This also serves the module, to which each such template passes its code."""
    code = call.get("code") or _suffix(call)
    return _named_text(
        call, code, call.get("1", "text"), call.get("translit", "2"), call.get("lit", "translation", "3")
    )


def _lang_by_argument(call: Call) -> str:
    translated = call.get("lit", "translation", "4")
    return _named_text(call, call.get("1", "code"), call.get("2", "text"), call.get("translit", "3"), translated)


def _lang_with_name(call: Call) -> str:
    if not call.has("3"):
        return _lang_by_argument(call)
    return labelled(call.get("2") or language_name(call.get("1")), _in_language(call.get("1"), call.get("3")))


def _interlanguage_link(call: Call) -> str:
    """The title comes first, or in the older order a language code does."""
    first, *others = call.positional() or [""]
    if first.islower() and language_name(first) and others:
        first = next((title for title in others if max(title, default="") >= "\u3400"), others[0])
    return call.get("lt") or first or call.hole()


def _language(call: Call) -> str:
    return language_name(call.get("1")) or call.hole()


def _sounds(call: Call, code: str, sounds_key: str, label_key: str) -> str:
    sounds, name = call.get(sounds_key), language_name(code)
    if not sounds:
        return ""
    label = f"{name}发音"
    if call.has(label_key):
        label = {"": "", "lang": name, "pron": "发音", "IPA": "国际音标发音"}.get(call.get(label_key), label)
    if sounds[0] not in "[/":
        sounds = f"/{sounds}/" if code == "en" else f"[{sounds}]"
    return labelled(label, shield(sounds))


def _ipa(call: Call) -> str:
    if call.get("2") and language_name(call.get("1")):
        return _sounds(call, call.get("1"), "2", "3")
    return shield(call.get("1"))


def _english_sounds(call: Call) -> str:
    labels = table("vocabulary")["pronunciation_labels"]
    sounds = call.positional()
    label = ""
    while sounds and sounds[0].lower() in labels:
        label += labels[sounds.pop(0).lower()]
    return labelled(label, f"/{''.join(sounds).replace(',_', ', ').replace('_', ' ')}/")


def _japanese(call: Call) -> str:
    written = joined("／", call.get("j", "1"), call.get("kanji"))
    if call.get("kyu"):
        written += f"〔{call.get('kyu')}〕"
    written = joined("／", written, call.get("kana", "kn"), call.get("hg"))
    if call.get("hgt"):
        written += f"〔{call.get('hgt')}〕"
    text = joined(" ", joined("／", written, call.get("kk")), call.get("rm"))
    return labelled("" if call.get("link") in NO else "日语", shield(text))


def _nihongo(call: Call) -> str:
    """The Chinese name leads. Without one, the romanisation does, or else the Japanese."""
    has_labels = call.get("lead") == "yes"
    chinese, japanese, romanized = call.get("1"), shield(call.get("2")), call.get("3", "romaji")
    first = chinese or romanized or japanese
    others = joined(
        "，",
        labelled("日语" if has_labels else "", japanese if chinese or romanized else ""),
        labelled("罗马字" if has_labels else "", romanized if chinese else ""),
        call.get("4", "extra"),
    )
    return joined(" ", f"{first}（{others}）" if others else first, call.get("5", "extra2"))


def _korean(call: Call) -> str:
    written = joined("／", call.get("k", "諺", "谚", "hangul", "1"), call.get("hj", "hanja", "漢", "汉", "2"))
    text = joined(" ", written, call.get("rm", "羅", "罗", "rr", "3"))
    label = _KOREAN_LABELS.get(call.get("名"), _KOREAN_BY_REGION)
    if call.get("無注", "无注", "link", "labels") in ("no", "是"):
        label = ""
    return labelled(label, shield(text))


def _spellings(language: str) -> Renderer:
    """One labelled spelling for each argument that is given, as in `{{bo|b=…|p=…}}`."""
    labels = table("vocabulary")["spellings"][language]

    def render(call: Call) -> str:
        spellings = []
        for number, (keys, label) in enumerate(labels.items()):
            text = call.get(*keys.split())
            is_unlabelled = call.get("labels") in NO or (number == 0 and call.get("link") == "no" and language == "bo")
            if label not in ("直译", "中文"):
                text = shield(text)
            spellings.append(labelled("" if is_unlabelled else label, text))
        return joined("；" if language == "zh" else "，", *spellings)

    return render


RENDERERS: dict[str, Renderer] = {
    "lang": _lang,
    "lang_by_suffix": _lang_by_suffix,
    "lang_by_argument": _lang_by_argument,
    "lang_with_name": _lang_with_name,
    "language": _language,
    "interlanguage_link": _interlanguage_link,
    "ipa": _ipa,
    "ipa_by_suffix": lambda call: _sounds(call, _suffix(call), "1", "2"),
    "english_sounds": _english_sounds,
    "japanese": _japanese,
    "nihongo": _nihongo,
    "korean": _korean,
    **{f"spellings_{language}": _spellings(language) for language in table("vocabulary")["spellings"]},
}
