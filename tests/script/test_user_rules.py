import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhcorpus import ZhcorpusError
from zhcorpus.script.user_rules import read_user_rules


def rules_of(folder, text):
    path = folder / "mine.txt"
    path.write_bytes(text.encode())
    return read_user_rules([path])


@pytest.mark.parametrize(
    "text",
    [
        "軟體=>软件 # a note",
        "軟體=>软件#註",
        "軟體=>软件　＃註",
        "*軟體=>软件; # 硬體=>硬件",
        "*軟體=>软件//註;",
        "#硬體=>硬件\n  # *韌體=>固件;\n// 晶片=>芯片\n軟體=>软件",
        "# -{ starts a table\n軟體=>软件",
        "-{\n*軟體=>软件;\n}-",
        "-{*軟體=>软件;}- # pasted",
        "\ufeff\r\n＊ 軟體\t=>\u3000软件 ;\xa0\r\n",
        "# old Mac\r軟體==>软件\r",
        "*\"軟體\"=>'软件';",
        "軟體=>软体\n軟體=>软件",
    ],
)
def test_remarks_and_the_marks_of_a_pasted_table_are_no_part_of_a_rule(tmp_path, text):
    assert rules_of(tmp_path, text) == {"軟體": "软件"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("甲=>乙\n-{\n*丙=>丁;\n}-\n戊=>己", {"甲": "乙", "丙": "丁", "戊": "己"}),
        ("甲=>乙; *丙=>丁", {"甲": "乙", "丙": "丁"}),
        ("C#語言=>C#语言 # 註", {"C#語言": "C#语言"}),
        ("甲=>USB#note", {"甲": "USB"}),
        ("官網=>https://example.org", {"官網": "https://example.org"}),
        ("視窗十=>Windows 10", {"視窗十": "Windows 10"}),
        ('哈利波特=>"哈利 波特"\n甲=>"乙；"\n丙=>""', {"哈利波特": "哈利 波特", "甲": "乙；", "丙": ""}),
        (",=>，\n「=>“", {",": "，", "「": "“"}),
    ],
)
def test_every_rule_is_read_as_written(tmp_path, text, expected):
    assert rules_of(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("丙->丁", "is neither a rule"),
        ("丙＝＞丁", "is neither a rule"),
        ("說明", "is neither a rule"),
        ("丙=>丁；戊=>己", "is neither a rule"),
        ("丙=>丁; 說明", "is neither a rule"),
        ("丙=>", "lacks a word"),
        ("丙=>#1", "lacks a word"),
        ("=>丁", "lacks a word"),
        ("丙=>丁；", "would write its punctuation"),
        ("丙=>丁；說明", "would write its punctuation"),
        ("丙=>丁,", "would write its punctuation"),
        ("丙=>丁 說明", "has a space"),
        ("1. 丙=>丁", "has a space"),
        ("丙=>b\tnote", "has a tab"),
        ("丙\u200b丙=>丁", "invisible character"),
        ("“丙”=>“丁”", "has quotation marks"),
        ('"丙=>丁"', "has quotation marks"),
        ("丙=>zh-cn:丁", "names a variant"),
        ("-{H|丙=>丁}-", "has wiki markup"),
        ("丙=>丁}- <!-- 註 -->", "has wiki markup"),
        ("丙" * 101 + "=>丁", "more than 100 characters"),
    ],
)
def test_any_other_line_is_an_error_with_its_number(tmp_path, line, fault):
    with pytest.raises(ZhcorpusError, match=f"line 3 of .*mine.txt.*{fault}"):
        rules_of(tmp_path, f"-{{甲=>乙}}-\r\n\r\n{line}\r\n")


WORD = st.text("甲乙丙軟體ab1·", min_size=1, max_size=4)
FORMS = ["{}=>{}", "*{}=>{};", " {} => {} # 丁=>戊", "{}=>{}; // 丁=>戊\n#丁=>戊", "-{{\n*{}=>{};\n}}-", '"{}"=>"{}"\n']


@given(rules=st.lists(st.tuples(st.sampled_from(FORMS), WORD, WORD), min_size=1))
def test_the_forms_of_a_rule_can_be_mixed_in_any_order(tmp_path_factory, rules):
    text = "\n".join(form.format(source, target) for form, source, target in rules)
    assert rules_of(tmp_path_factory.mktemp("rules"), text) == {source: target for _, source, target in rules}


def test_a_later_file_wins(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.write_text("甲=>乙\n丙=>丁", "utf-8")
    second.write_text("甲=>己", "utf-8")
    assert read_user_rules([first, second]) == {"甲": "己", "丙": "丁"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# 甲=>乙".encode(), "has no rule"),
        ("甲=>乙".encode("gb18030"), "is not UTF-8"),
        ("甲=>乙".encode("utf-16"), "is not UTF-8"),
        (None, "cannot be read: No such file"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, message):
    path = tmp_path / "mine.txt"
    if content:
        path.write_bytes(content)
    with pytest.raises(ZhcorpusError, match=f"mine.txt.*{message}"):
        read_user_rules([path])
