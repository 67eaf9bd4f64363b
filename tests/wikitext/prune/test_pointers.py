"""What goes with a table or a picture. The cases are model-written and model-labelled."""

import pytest
from support.wikis import losses_of

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page

TABLE = '\n{| class="wikitable"\n|1||2\n|}\n'
PICTURE = "\n[[File:a.jpg|thumb]]\n"
# T stands for a table, and P for a picture. What is in ⟨ ⟩ goes, and all else stays.
CASES = [
    "甲是隊。⟨截至2021年，擁有以下球員：⟩T",
    "甲是隊。⟨各年的成績如下：⟩T乙。",
    "甲是隊。⟨成員包括：⟩T",
    "甲是河。⟨以下是各支流的長度。⟩T",
    "甲有三站。⟨各站里程見下表。⟩乙。T",
    "甲有三站。⟨根據2009年的統計，各站客量如下表所示。⟩T",
    "⟨下表列出10座最長的橋。⟩甲最長。T",
    "甲有一座橋⟨（見右圖）⟩。⟨右圖為橋的正面。⟩P",
    "P甲⟨（如左下圖所示）⟩比乙⟨(圖2)⟩高，比丙⟨（詳見上方的示意圖）⟩低⟨（請參閱第三幅圖）⟩。",
    "P甲⟨（見左起第三張照片）⟩比乙⟨（如圖2-1所示）⟩高，比丙⟨（如右圖中紅線所示）⟩低。",
    "甲是縣。\n\n⟨單位：萬人⟩T",
    "甲很長⟨（見下表）⟩。T",
    "甲是場。⟨在3維空間中，方程可寫成⟩T",
    "甲是場。⟨在真空中，修正後的方程為：⟩T",
    "甲是場。⟨將上式代入，得⟩T⟨在介質中，各量應當符合⟩T",
    "甲是場。⟨能量滿足⟩\n{{某式|1}}\n\n乙。",
    "甲是塔。⟨其結構如下圖：⟩P",
    "甲是隊。\n\n⟨'''決賽'''⟩\n⟨;男子⟩T⟨* 女子⟩T",
    "甲是隊。\n\n⟨歷年成績：⟩T",
    "甲是河。\n\n⟨粗體表示最長的支流⟩T⟨資料來源：某局⟩\n\n乙。",
    "甲是河。\n\n⟨主條目：乙⟩",
    # Nothing is cut out of a sentence.
    "本站有兩個月台，配置如下：T乙。",
    "甲有三條支流，詳見下表。T",
    "如下表所示，甲有三條支流。T",
    "P如右圖，甲在乙的東面。",
    "P塔身向東傾斜如右圖所示。",
    "P右圖顯示塔身已經傾斜。",
    "P右圖為甲塔，建於宋代。",
    "P甲塔（見右圖，建於宋代）很高。",
    # These say something.
    "全縣有六個鎮如下表所示。T",
    "產量逐年下降如下表所示。T",
    "P圖形（如柱狀圖）很常見，紙品（如地圖）也是。",
    "林嵐認為：\n{{Navbox}}\n此說不確。",
    "全文如下：\n{{Navbox}}\n“此說不確。”",
    "甲縣下轄6個鎮：T",
    "甲縣下轄多個鄉鎮：T",
    "甲縣盛產茶葉和竹筍：T",
    "甲縣盛產茶葉，品種包括：T",
    "甲縣下轄6個鎮T",
    "他說：T",
    "他在信中寫道：P我會回來。",
    "甲回信如下：P我會回來。",
    "成員如下：P* 甲",
    "甲是河。地下表層有水，以下表示同意。T",
    "T次年入京。上表為父申冤。上表請辭。",
    "P他另有所圖（意圖不明）。",
    "紅色表示革命。T黃底代表土地。",
    "T注：甲鎮已於2001年撤銷。",
    "甲是隊。\n* 乙\n* 葛大為T",
    "召集人：葛大為T",
    "甲是隊。\n\n乙\n\n丙\n\n丁T",
    "甲是人。\n\n後來移居海外\n{{Navbox}}",
    "甲是隊。\n;男子T共有兩人。",
    # Nothing was dropped here.
    "甲很長（見下表）。成員如下：",
]


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_only_what_labels_or_announces_goes(case):
    wikitext = case.replace("⟨", "").replace("⟩", "").replace("T", TABLE).replace("P", PICTURE)
    staying = "".join(piece.rpartition("⟩")[2] for piece in case.split("⟨"))
    for markup in ("{{Navbox}}", "{{某式|1}}", *"TP*; \n"):
        staying = staying.replace(markup, "")
    assert clean(wikitext, variant="none").replace("\n", "") == staying


def test_words_that_point_at_a_kept_table_stay():
    text = clean(f"甲很長（見下表）。下表列出各站。里程如下：{PICTURE}{TABLE}", format="markdown")
    assert text.startswith("甲很长（见下表）。下表列出各站。里程如下：\n\n|")


def test_a_table_and_its_label_are_both_counted():
    article = clean_page(f"甲是隊。\n;男子{TABLE}")
    assert losses_of(article) == {("table", "wikitable"): (1, len(TABLE.strip())), ("pointer", "label"): (1, 2)}
