import pytest

from zhcorpus.steps.outputs import SketchedShard


def write(out):
    (out / "a.txt").write_text("one")


@pytest.mark.parametrize("damage", [lambda file: file.write_text("two"), lambda file: file.unlink()])
def test_a_damaged_output_is_not_intact_and_can_be_built_again(tmp_path, damage):
    built = SketchedShard.build(tmp_path / "step", write)
    assert built.is_intact() and list(built.checksums) == ["a.txt"]
    damage(built.folder / "a.txt")
    assert not built.is_intact()
    assert SketchedShard.build(built.folder, write) == built and built.is_intact()


def test_a_step_that_fails_leaves_nothing(tmp_path):
    def fail(out):
        write(out)
        raise OSError("full")

    with pytest.raises(OSError, match="full"):
        SketchedShard.build(tmp_path / "step", fail)
    assert list(tmp_path.iterdir()) == []
