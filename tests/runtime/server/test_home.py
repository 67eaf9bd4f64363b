import pytest

from zhcorpus.runtime.server.environment import CLIENT_PASSWORD, SERVER_PASSWORD
from zhcorpus.runtime.server.home import Home


@pytest.fixture(autouse=True)
def no_password(monkeypatch):
    monkeypatch.delenv(CLIENT_PASSWORD, raising=False)


def test_each_data_directory_keeps_a_random_password_that_only_its_owner_can_read(tmp_path):
    home = Home(tmp_path / "a")
    home.folder.mkdir(mode=0o755, parents=True)  # as an earlier version made it
    with home.claim(print):
        password = home.password()
    assert len(password.removeprefix("zhcorpus:")) == 32
    assert Home(tmp_path / "a").password() == password != Home(tmp_path / "b").password()
    assert [path.stat().st_mode & 0o777 for path in (home.folder, home.password_file)] == [0o700, 0o600]


@pytest.mark.parametrize("variable", [CLIENT_PASSWORD, SERVER_PASSWORD])
def test_the_users_own_password_is_used_and_not_stored(tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, "me:a secret")
    assert Home(tmp_path).password() == "me:a secret"
    assert not any(tmp_path.iterdir())
