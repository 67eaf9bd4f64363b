"""Unknown values and pointers are planted in random prose. Only whole sentences of it may come out."""

import random
from itertools import product

import pytest

from zhcorpus.wikitext.cleaner import clean_page
from zhcorpus.wikitext.document import plain
from zhcorpus.wikitext.losses import Reason

OPENINGS = [
    "雾溪",
    "林岚",
    "他",
    "该镇",
    "但这",
    "传言称，林岚",
    "截至2016年，全县",
    "其中",
    "如下表所示，东村",
    "同年",
]
CLAUSES = ["是一个乡", "不是凶手", "下辖6个镇、4个乡", "位于河谷", "著有《雾！溪》", "人口为", "如右图所示", "详见下表"]
SPEECH = ["说：“我来了。我走了。”", "问：「谁？」"]
ASIDES = ["（旧称雾水）", "（1902年，一说1903年。）", "（见右图）", "（参见下表）"]
POINTERS = ["下表列出各站的里程。", "右图为桥的正面。", "各站里程见下表。"]
ENDINGS = ["成员如下：", "全县下辖6个镇：", "他在信中说：", "在真空中，方程为", "它有两个月台，配置如下："]
UNKNOWNS = ["{{wikidata|property|P1}}", "{{某人|甲}}", "{{某国}}"]
DROPPED = ["", "\n{| class=wikitable\n|1||2\n|}", "\n[[File:a.jpg|thumb|图]]", "\n{{某框\n|a=1}}"]


def sentence(choose):
    """Its pieces, of which only an aside starts with a bracket. X is an unknown value."""
    if choose.random() < 0.1:
        return [choose.choice(POINTERS)]
    pieces = [choose.choice(OPENINGS)]
    for _ in range(choose.randint(1, 3)):
        pieces += choose.choice(CLAUSES), *choose.sample(ASIDES, choose.random() < 0.3), choose.choice("，，、；")
    pieces[-1] = choose.choice([*"。。。！？", *SPEECH])
    if choose.random() < 0.35:
        number = choose.randrange(len(pieces) - 1)
        at = choose.randrange(pieces[number].startswith("（"), len(pieces[number]))
        if (number, at) != (0, 0):  # Before a subject, a template is taken for a note.
            pieces[number] = pieces[number][:at] + "X" + pieces[number][at:]
    return pieces


def whole_forms(pieces):
    """The sentence with and without each aside, longest first. None of them has an unknown value."""
    choices = [(piece, "") if piece.startswith("（") else (piece,) for piece in pieces]
    return sorted((form for form in map("".join, product(*choices)) if "X" not in form), key=len, reverse=True)


@pytest.mark.parametrize("whole", [False, True])
def test_only_whole_sentences_come_out_and_the_rest_is_counted(whole):
    choose = random.Random(24)
    for _ in range(600):
        sentences = [sentence(choose) for _ in range(choose.randint(1, 6))]
        sentences += [[ending] for ending in choose.sample(ENDINGS, choose.random() < 0.3)]
        prose = "".join(piece for pieces in sentences for piece in pieces)
        wikitext = prose.replace("X", choose.choice(UNKNOWNS)) + choose.choice(DROPPED)
        document = clean_page(wikitext, variant="none", whole=whole)
        text = "".join(plain(block.text) for block in document.sections[0].blocks if hasattr(block, "text"))

        rest = text
        for pieces in sentences:
            kept = next((form for form in whole_forms(pieces) if rest.startswith(form)), "")
            rest = rest.removeprefix(kept)
            names_its_subject = pieces[0] in ("雾溪", "林岚") and len(pieces) > 3
            if names_its_subject and whole_forms(pieces):
                assert kept, wikitext
        assert not rest, wikitext

        drops = [drop for drop in document.losses.drops if drop[0] in (Reason.UNKNOWN_TEMPLATE, Reason.POINTER)]
        assert sorted(text + "".join(words for *_, words in drops)) == sorted(prose.replace("X", "")), wikitext
        assert [reason for reason, *_ in drops].count(Reason.UNKNOWN_TEMPLATE) == prose.count("X"), wikitext
