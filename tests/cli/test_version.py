from importlib.metadata import version

from support.commands import call


def test_the_version_shown_is_the_one_installed(capsys):
    assert call(capsys, "--version") == (0, f"zhcorpus {version('zhcorpus')}\n")
