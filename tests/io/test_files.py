import pytest

from zhcorpus.io.files import replacing, replacing_folder


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as temporary:
        temporary.write_text("ne")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_folder_appears_only_when_it_is_whole(tmp_path):
    with replacing_folder(tmp_path / "new") as temporary:
        (temporary / "a.txt").touch()
        assert not (tmp_path / "new").exists()
    assert [path.name for path in sorted(tmp_path.rglob("*"))] == ["new", "a.txt"]
