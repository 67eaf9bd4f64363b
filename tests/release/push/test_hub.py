"""huggingface_hub reads its variables when it is imported, so each push runs in a process of its own."""

import json
import subprocess
import sys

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
    hub.refusals["/commit/"] = 500, b"", {}
    assert "answered 500" in push(june, check=False).stderr
    uploads = hub.uploads
    hub.refusals.clear()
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


QUOTA = {"error": "Private repository storage limit reached"}
SIGNED = {"error": f"{TOKEN} may not put https://store.example/a?signature=hunter2 \x1b[0m"}
TOO_LARGE = {"objects": [{"oid": "0" * 64, "size": 1, "error": {"code": 422, "message": "The file is too large"}}]}
# Each has a part of the path, the answer to it, whether the push is tried again, and how its error ends.
REFUSALS = [
    ("/commit/", (403, QUOTA, {}), False, "answered 403: Private repository storage limit reached."),
    ("/commit/", (403, b"", {}), False, "with a token that may write there."),
    ("/commit/", (400, SIGNED, {}), False, "answered 400: … may not put https://store.example/a… \\x1b[0m."),
    ("/commit/", (429, {"error": "Slow down"}, {"RateLimit": '"api";r=0;t=55'}), True, "answered 429: Slow down."),
    ("/batch", (200, TOO_LARGE, {}), False, "The file is too large."),
    ("/validate-yaml", (502, b"<html>Bad Gateway</html>", {}), True, "gave an answer that cannot be read."),
    ("/xet-write-token", (403, QUOTA, {}), False, "answered 403: Private repository storage limit reached."),
    ("/xet-write-token", (401, b"", {}), False, "with a token that may write there."),
]
PUSH_FOR_EACH_LINE = """
import json, pathlib, sys
from zhcorpus.errors import ZhcorpusError
from zhcorpus.io.progress import no_progress
from zhcorpus.release.push.copy import push
from zhcorpus.release.store import Release

for _ in sys.stdin:
    try:
        push(Release(pathlib.Path(sys.argv[1])), "hf://datasets/me/wiki", no_progress)
        print(json.dumps(["pushed", None]), flush=True)
    except ZhcorpusError as error:
        print(json.dumps([str(error), getattr(error, "retry_after", None)]), flush=True)
"""


@pytest.mark.parametrize("with_xet", [False, True], ids=["LFS", "Xet"])
def test_a_refusal_gives_the_hubs_reason_and_only_one_that_may_pass_is_tried_again(hub, tmp_path, with_xet):
    release = make_release(tmp_path, no_train=True)
    env = environment(**hub.variables(tmp_path / "hf") | {"HF_HUB_DISABLE_XET": str(int(not with_xet))})
    command = [sys.executable, "-c", PUSH_FOR_EACH_LINE, release.path]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as pushing:
        for path, answer, may_pass, ending in REFUSALS:
            if ("xet" in path) == with_xet:
                hub.refusals = {path: answer}
                print(file=pushing.stdin, flush=True)
                said, retry_after = json.loads(pushing.stdout.readline())
                assert said.endswith(ending) and (retry_after is not None) == may_pass
                assert retry_after == 55 or answer[0] != 429
    assert "zhwiki/latest" not in hub.files
