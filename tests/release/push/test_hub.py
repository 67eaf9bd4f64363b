"""huggingface_hub reads its variables when it is imported, so each push runs in a process of its own."""

import datasets
import pytest
from support.commands import environment, run
from support.dumps import invented_pages
from support.hub import TOKEN, Hub
from support.releases import as_pushed, make_release


@pytest.fixture
def hub():
    with Hub() as running:
        yield running


@pytest.fixture
def push(hub, tmp_path):
    def command(release, check=True, **variables):
        env = environment(**hub.variables(tmp_path / "hf") | variables)
        return run("releases", "push", release.path, "hf://datasets/me/wiki", env=env, check=check)

    return command


def test_a_push_resumes_and_the_top_card_leads_to_the_latest_release(hub, push, tmp_path):
    may = make_release(tmp_path, "2026-05-01", no_train=True)
    push(may)
    june = make_release(tmp_path, "2026-06-01", invented_pages(22), no_train=True)
    hub.commit_faults = [500]
    assert "answered 500" in push(june, check=False).stderr
    uploads = hub.uploads
    push(june)
    assert hub.is_private and hub.uploads == uploads == 2
    for files in hub.history:
        for release in (may, june):
            if release.path.name.encode() in files.get("zhwiki/latest", b"") + files.get("README.md", b""):
                assert files.items() >= as_pushed(release).items()
    for name, content in hub.files.items():
        (tmp_path / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "clone" / name).write_bytes(content)
    assert datasets.load_dataset(str(tmp_path / "clone"), cache_dir=tmp_path / "cache").num_rows == {"train": 22}


def test_a_card_of_the_users_own_stays_and_a_bad_token_is_named_but_not_shown(hub, push, tmp_path):
    release = make_release(tmp_path, no_train=True)
    assert "no token" in push(release, check=False, HF_TOKEN="").stderr
    said = push(release, check=False, HF_TOKEN=f"{TOKEN}x").stderr
    assert "answered 401" in said and TOKEN not in said and not hub.files
    hub.files["README.md"] = b"Mine."
    push(release)
    assert hub.files["README.md"] == b"Mine." and hub.files.items() >= as_pushed(release).items()
