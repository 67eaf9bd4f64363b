import subprocess
import sys
import tempfile

import pytest
from support.dumps import dump_xml, page, write_dump

import zhcorpus


@pytest.fixture
def parts(tmp_path):
    group = page(2, "Module:CGroup/地", "return { Item('', 'zh-cn:罗温;zh-tw:洛汶') }", 828)
    first = write_dump(tmp_path / "第一 部#?.bz2", dump_xml([page(1, "Template:線", "{{{1}}}線", 10)]))
    return [first, write_dump(tmp_path / "two.bz2", dump_xml([group]))]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "臨時 #?").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "臨時 #?"))
    return tmp_path / "臨時 #?"


def test_the_templates_and_groups_of_all_parts_are_used_and_nothing_is_left_behind(parts, scratch):
    with zhcorpus.open_dump(parts) as wiki:
        assert wiki.clean("{{NoteTA|G1=地}}{{PAGENAME}}屬於{{線|洛汶}}。", title="甲") == "甲属于罗温线。"
        assert wiki.clean("{{線|雾}}", variant="zh-tw") == "霧線"
    assert list(scratch.iterdir()) == []
    with pytest.raises(zhcorpus.ZhcorpusError, match="closed"):
        wiki.clean("甲")


@pytest.mark.parametrize(("keep", "message"), [(0, "is empty"), (-20, "cut short"), (None, "not there")])
def test_a_bad_dump_is_named(parts, scratch, keep, message):
    content = parts[1].read_bytes()
    parts[1].unlink()
    if keep is not None:
        parts[1].write_bytes(content[:keep])
    with pytest.raises(zhcorpus.ZhcorpusError, match=f"two.bz2.*{message}"):
        zhcorpus.open_dump(parts)
    assert list(scratch.iterdir()) == []


def test_it_needs_no_prefect(parts):
    program = (
        "import sys, zhcorpus; print(zhcorpus.open_dump(sys.argv[1]).clean('{{線|甲}}'), 'prefect' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", program, parts[0]], capture_output=True, text=True, check=True)
    assert result.stdout == "甲线 False\n"
