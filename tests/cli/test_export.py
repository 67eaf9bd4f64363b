import json

import pyarrow as pa
import pyarrow.parquet as pq
from support.commands import call

from zhcorpus.corpus.schema import SCHEMA


def test_export_writes_text_or_json_lines(tmp_path, capsys):
    (tmp_path / "corpus").mkdir()
    for split, text in ("train", "甲\n乙"), ("validation", "丙"):
        table = pa.table([[1], ["u"], ["t"], [text], [2], [86_400_000], [["c"]]], schema=SCHEMA)
        pq.write_table(table, tmp_path / "corpus" / f"{split}-00000.parquet")
    call(capsys, "export", tmp_path, tmp_path / "all.txt")
    assert (tmp_path / "all.txt").read_text("utf-8") == "甲\n乙\n\n丙\n\n"
    call(capsys, "export", tmp_path, tmp_path / "held.jsonl", "--split", "validation")
    row = json.loads((tmp_path / "held.jsonl").read_bytes())
    assert (row["text"], row["timestamp"], row["categories"]) == ("丙", "1970-01-02T00:00:00Z", ["c"])
