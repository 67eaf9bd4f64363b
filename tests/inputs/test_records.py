"""Records of each shape, in files of each format."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.chats import MESSAGES, SHAPES, TEXTS, write_lines
from support.commands import call

import zhcorpus
from zhcorpus import ZhcorpusError
from zhcorpus.inputs.chats import chat_in
from zhcorpus.inputs.json_files import read_json
from zhcorpus.inputs.reading import documents, records
from zhcorpus.inputs.rewrite import convert_path
from zhcorpus.io import texts
from zhcorpus.settings import TextOptions

WRITERS = {
    "lines.jsonl": write_lines,
    "lines_without_a_suffix": write_lines,
    "lines.json": write_lines,
    "array.json": lambda path, rows: path.write_text(json.dumps(rows, ensure_ascii=False), "utf-8"),
    "indented.json": lambda path, rows: path.write_text(json.dumps(rows, indent=2), "utf-8"),
    "objects.json": lambda path, rows: path.write_text("".join(json.dumps(row, indent=1) for row in rows), "utf-8"),
    "table.parquet": lambda path, rows: pq.write_table(pa.Table.from_pylist(rows), path),
}
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text('a書"\\\n]},😀\u2028'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("kx", max_size=2), inner, max_size=3),
    max_leaves=6,
)
RECORDS = st.lists(st.fixed_dictionaries({"a": VALUES, "text": st.text('a"\\\n書'), "z": VALUES}), max_size=4)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_texts_and_turns(tmp_path, shape, name):
    WRITERS[name](tmp_path / name, [SHAPES[shape]] * 2)
    assert list(documents([tmp_path / name], TextOptions())) == ["\n".join(TEXTS)] * 2
    chats = [chat_in(record, ["text"], place) for place, record in records(tmp_path / name, ["text"], "utf-8")]
    assert [chat.messages for chat in chats] == [MESSAGES] * 2


@pytest.mark.parametrize("name", [name for name in WRITERS if "." in name])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_turn_is_converted_and_nothing_else(tmp_path, capsys, shape, name):
    source, out = tmp_path / name, tmp_path / f"out-{name}"
    WRITERS[name](source, [SHAPES[shape]] * 2)
    assert call(capsys, "convert", source, out, "--variant", "t2s") == (0, "")
    expected = json.dumps([SHAPES[shape]] * 2, ensure_ascii=False)
    for text in TEXTS:
        expected = expected.replace(text, zhcorpus.convert(text, "t2s"))
    written = pq.read_table(out).to_pylist() if "parquet" in name else [row for _, row in read_json(out, "utf-8")]
    assert written == json.loads(expected)


@settings(max_examples=50)
@given(rows=RECORDS, block=st.integers(1, 40), indent=st.sampled_from([None, 2]), ascii_only=st.booleans())
def test_an_array_is_read_and_rewritten_wherever_its_blocks_end(tmp_path, rows, block, indent, ascii_only):
    (tmp_path / "in.json").write_text(json.dumps(rows, indent=indent, ensure_ascii=ascii_only), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(texts, "BLOCK", block)
        assert [record for _, record in read_json(tmp_path / "in.json", "utf-8")] == rows
        for name in ("out.json", "out.jsonl"):
            convert_path(tmp_path / "in.json", tmp_path / name, str.upper, TextOptions())
    expected = [row | {"text": row["text"].upper()} for row in rows]
    assert json.loads((tmp_path / "out.json").read_bytes()) == expected
    assert [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()] == expected


@settings(max_examples=50)
@given(rows=RECORDS.filter(bool), block=st.integers(1, 40), share=st.floats(0, 1, exclude_max=True))
def test_an_array_that_is_cut_short_is_refused(tmp_path, rows, block, share):
    whole = json.dumps(rows)
    (tmp_path / "in.json").write_text(whole[: max(int(share * len(whole)), 1)], "utf-8")
    with (
        pytest.MonkeyPatch.context() as patch,
        pytest.raises(ZhcorpusError, match="is not valid JSON, or is cut short"),
    ):
        patch.setattr(texts, "BLOCK", block)
        list(read_json(tmp_path / "in.json", "utf-8"))


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ('[\n{"text": "a"}\n{"text": "b"}]', "not valid JSON, or is cut short, at record 2"),
        ('[{"text": "a"}]\n[{"text": "b"}]', "not valid JSON"),
        ('[{"text": "a"},]', "at record 2"),
        ('[{"text": "a\nb"}]', "at record 1"),
        ('[{"text": "a", "n": NaN}]', "at record 1"),
        ('[{"text": "a"}, {"body": "b"}]', "Record 2 of .* has no column 'text', only .'body'.*--text-column"),
        (
            '{"messages": [{"role": "user", "content": 7}]}',
            "holds something other than text in column 'messages.0.content'",
        ),
        ("[1]", "has no column 'text'"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, fault):
    (tmp_path / "in.json").write_text(content)
    with pytest.raises(ZhcorpusError, match=fault):
        list(documents([tmp_path / "in.json"], TextOptions()))


def test_an_array_may_hold_plain_texts_and_lists_of_turns(tmp_path):
    (tmp_path / "in.json").write_text(json.dumps(["甲", None, MESSAGES]))
    assert list(documents([tmp_path / "in.json"], TextOptions())) == ["甲", "\n".join(TEXTS)]


def test_a_record_gives_those_of_the_named_columns_that_it_has(tmp_path):
    path = write_lines(
        tmp_path / "in.jsonl", [{"a": "乙", "q": "甲", "n": 1}, {"q": "丙"}, {"q": None}, SHAPES["messages"]]
    )
    assert list(documents([path], TextOptions(text_column=["q", "a"]))) == ["甲\n乙", "丙", "\n".join(TEXTS)]


def test_columns_of_plain_text_are_a_question_and_its_answer():
    chat = chat_in({"q": "甲", "more": "乙", "a": "丙"}, ["q", "more", "a"], "here")
    assert chat.messages == [{"role": "user", "content": "甲\n乙"}, {"role": "assistant", "content": "丙"}]


@pytest.mark.parametrize("record", [{"q": "甲", "more": "乙"}, {"q": "甲", "more": "乙", "a": None}])
def test_a_question_is_never_taken_for_the_answer_that_is_missing(record):
    assert "assistant" not in [turn["role"] for turn in chat_in(record, ["q", "more", "a"], "here").messages]


def test_an_alpaca_record_with_a_text_of_its_own_is_still_a_chat():
    record = {"instruction": "甲", "input": "乙", "output": "丙", "text": "### 甲乙丙"}
    assert [turn["content"] for turn in chat_in(record, ["text"], "here").messages] == ["甲\n乙", "丙"]


def test_a_named_column_does_not_give_way_to_a_chat():
    with pytest.raises(ZhcorpusError, match="no turns in column 'id'"):
        chat_in(SHAPES["messages"], ["id"], "here")


def test_parquet_that_is_not_utf8_is_named(tmp_path, capsys, byte_tokenizer):
    pq.write_table(pa.table({"text": pa.array([b"\xff"]).view(pa.string())}), tmp_path / "in.parquet")
    for command in (
        ("train", tmp_path / "in.parquet", "--out", tmp_path / "out"),
        ("tokenizer", "encode", byte_tokenizer, tmp_path / "in.parquet", "--out", tmp_path / "out"),
        ("convert", tmp_path / "in.parquet", tmp_path / "out.parquet"),
    ):
        status, said = call(capsys, *command)
        assert status == 1 and "in.parquet holds text that is not UTF-8" in said
