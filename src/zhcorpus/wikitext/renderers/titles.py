"""Templates that open a lead with the name of its subject."""

from zhcorpus.wikitext import marks
from zhcorpus.wikitext.names import without_qualifier
from zhcorpus.wikitext.renderers.call import Call, Renderer
from zhcorpus.wikitext.renderers.languages import NO, labelled, language_name
from zhcorpus.wikitext.renderers.patterns import joined

_REGIONS = {"cn": "中国大陆", "tw": "台湾", "hk": "香港", "mo": "澳门", "sg": "新加坡", "my": "马来西亚"}
_EDITIONS = {"na": "北美版名", "eu": "欧洲版名", "au": "澳洲版名"}
_OTHER_NAMES = {"aka": "又译作", "official": "官方译为", "old": "旧译"}
_GROUPS_OF_REGIONS = {"": "", "-cn": "中国大陆", "-tw": "台湾", "-hk": "香港", "-twhk": "港台", "-hktw": "港台"}


def _topic(call: Call) -> str:
    return without_qualifier(call.get("1") or call.page.title) or call.hole()


def _regional_words(call: Call) -> dict[str, str]:
    """Each region's word. A region's code as a value means the same word as there."""
    given = {region: call.get(region, "zh-" + region) for region in _REGIONS}
    words = {region: given.get(word, word) for region, word in given.items()}
    return {region: word for region, word in words.items() if word and word not in (*_REGIONS, "en")}


def _for_each_reader(texts: dict[str, str]) -> str:
    """The mark keeps a side from being empty, which would make the reader fall back on another region's."""
    return "-{" + "".join(f"zh-{region}:{text}{marks.NOTHING};" for region, text in texts.items()) + "}-"


def _in_the_readers_script(text: str) -> str:
    """With variants as its flags, the markup converts the script but no words."""
    return "-{zh;zh-hans;zh-hant|" + text + "}-"


def _elsewhere(words: dict[str, str], reader: str, verb: str, quotes: str = "") -> str:
    """What the other regions say, for a reader in this one."""
    regions: dict[str, list[str]] = {}
    for region, word in words.items():
        if word != words[reader]:
            regions.setdefault(word, []).append(_REGIONS[region])
    phrases = "，".join("、".join(names) + verb + quotes[:1] + word + quotes[1:] for word, names in regions.items())
    return _in_the_readers_script(phrases)


def _regional_term(call: Call) -> str:
    words = _regional_words(call)
    if not words:
        return call.hole()
    opening, closing = call.get("start").strip("（），"), call.get("end").strip("（），")
    others = {reader: _elsewhere(words, reader, call.get("as") or "作") for reader in words}
    aside = joined("，", opening, _for_each_reader(others), closing)
    terms = {reader: _in_the_readers_script(word) for reader, word in words.items()}
    return f"{_for_each_reader(terms)}（{aside}）"


def _foreign_names(call: Call) -> list[str]:
    labels = {key: language_name(key) for key in call.names() if len(key) == 2 and key not in _REGIONS}
    labels |= _EDITIONS
    if "en" in labels:  # The original name comes first, and the English one after it.
        del labels["en"]
        labels["en"] = "英文版名" if call.get("diff") not in ("", *NO) else "英语"
    return [labelled(label, marks.shield(call.get(key))) for key, label in labels.items() if label]


def _game_title(call: Call) -> str:
    name = call.get("1") or _topic(call)
    if call.get("bracket") == "q":
        name = f"「{name}」"
    elif call.get("bracket") not in NO:
        name = f"《{name}》"

    aside = _foreign_names(call)
    words = _regional_words(call)
    if "cn" in words and "tw" in words:
        aside.append(_for_each_reader({reader: _elsewhere(words, reader, "译作", "“”") for reader in words}))
    for kind, verb in _OTHER_NAMES.items():
        for suffix, region in _GROUPS_OF_REGIONS.items():
            other = call.get(kind + suffix)
            if other and not other.startswith(("main:", "sub:")):
                aside.append(f"{region}{verb}「{other.replace('、', '」、「')}」")
    return f"{name}（{joined('，', *aside, call.get('2')) or marks.NOTHING}）"


RENDERERS: dict[str, Renderer] = {"topic": _topic, "regional_term": _regional_term, "game_title": _game_title}
