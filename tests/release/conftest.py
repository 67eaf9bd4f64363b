import pytest

from zhcorpus.settings import Settings


@pytest.fixture
def set_default(monkeypatch):
    """Change the default of a setting, as a later version of zhcorpus might."""

    def change(name, value):
        monkeypatch.setattr(Settings.model_fields[name], "default", value)
        Settings.model_rebuild(force=True)
        assert getattr(Settings(), name) == value

    yield change
    monkeypatch.undo()
    Settings.model_rebuild(force=True)
