import pytest
from support.wikis import losses_of

from zhcorpus import clean
from zhcorpus.wikitext.cleaner import clean_page

TABLE = '\n{| class="wikitable"\n|1||2\n|}\n'
# T stands for a table, and P for a picture.
LEFT = {
    "本站有兩個月台，配置如下：T乙。": "本站有两个月台。\n\n乙。",
    "甲是隊。截至2021年，擁有以下球員：T": "甲是队。",
    "甲是河。以下是各支流的長度。T": "甲是河。",
    "下面是各支流的列表。甲有三條支流。T": "甲有三条支流。",
    "甲有三站。各站里程見下表。T": "甲有三站。",
    "甲有三條支流，詳見下表。T": "甲有三条支流。",
    "如下表所示，甲有三條支流。T": "甲有三条支流。",
    "甲有一座橋（見右圖）。右圖為橋的正面。P": "甲有一座桥。",
    "甲是隊。\n\n'''決賽'''\n;男子T* 女子T": "甲是队。",
    "甲是河。\n\n粗體表示最長的支流T資料來源：某局\n\n乙。": "甲是河。\n\n乙。",
    "甲是河。\n\n主條目：乙": "甲是河。",
    # All this stays.
    "成員如下：P* 甲": "成员如下：\n甲",
    "甲是河。地下表層有水，以下表示同意。T": "甲是河。地下表层有水，以下表示同意。",
    "甲是隊。\n* 乙\n* 丙T": "甲是队。\n乙\n丙",
    "甲是隊。\n\n乙\n\n丙\n\n丁T": "甲是队。\n\n乙\n\n丙\n\n丁",
    "甲是人。\n\n後來移居海外\n{{Navbox}}": "甲是人。\n\n后来移居海外",
    "甲是隊。\n;男子T共有兩人。": "甲是队。\n男子\n\n共有两人。",
}


@pytest.mark.parametrize(("wikitext", "expected"), LEFT.items(), ids=range(len(LEFT)))
def test_labels_and_pointers_go_with_what_they_belong_to(wikitext, expected):
    assert clean(wikitext.replace("T", TABLE).replace("P", "\n[[File:a.jpg|thumb]]\n")) == expected


def test_a_table_and_its_label_are_both_counted():
    article = clean_page(f"甲是隊。\n;男子{TABLE}")
    assert losses_of(article) == {("table", "wikitable"): (1, len(TABLE.strip())), ("pointer", "label"): (1, 2)}
