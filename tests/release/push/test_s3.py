import pytest
from support.buckets import KEY, SECRET
from support.commands import call, free_port
from support.dumps import invented_pages
from support.releases import as_pushed, make_release

from zhcorpus.errors import Transient, ZhcorpusError
from zhcorpus.io.progress import no_progress
from zhcorpus.release.push import copy, s3
from zhcorpus.release.store import Releases

pytestmark = pytest.mark.slow


@pytest.fixture
def month(tmp_path):
    def make(number, articles=20, machine="one", **options):
        (tmp_path / machine).mkdir(exist_ok=True)
        date = f"2026-{number:02}-01"
        return make_release(tmp_path / machine, date, invented_pages(articles), no_train=True, **options)

    return make


def push(release, bucket):
    return copy.push(release, bucket.address, no_progress)


def latest(bucket):
    return bucket.files()["zhwiki/latest"].decode().strip()


def test_a_push_that_breaks_at_any_file_shows_the_old_release_and_resumes(month, bucket, monkeypatch):
    may = month(5)
    push(may, bucket)
    june, put, sent, budget = month(6, 21), s3.Bucket._put, [], []

    def put_only_one(self, key, *rest):
        if not budget:
            raise Transient("The line broke.")
        budget.pop()
        put(self, key, *rest)
        sent.append(key)

    monkeypatch.setattr(s3.Bucket, "_put", put_only_one)
    monkeypatch.setattr(s3, "_UPLOADS_AT_ONCE", 1)
    for _ in [*as_pushed(june), "latest-zh-cn"]:
        budget.append(1)
        with pytest.raises(Transient):
            push(june, bucket)
        files = bucket.files()
        assert latest(bucket) == may.path.name
        assert (f"zhwiki/{june.path.name}/manifest.json" in files) == (files.items() >= as_pushed(june).items())
    budget.append(1)
    push(june, bucket)
    assert latest(bucket) == june.path.name and len(sent) == len(set(sent))


def test_a_damaged_copy_is_mended_and_bytes_that_change_on_the_way_move_no_link(month, bucket, monkeypatch):
    may = month(5)
    push(may, bucket)
    key, content = next(iter(as_pushed(may).items()))
    bucket.put(key, bytes(len(content)))
    push(may, bucket)
    assert bucket.files()[key] == content
    monkeypatch.setattr(s3.Bucket, "_put", lambda _, key, body, md5: bucket.put(key, body.read()[::-1]))
    with pytest.raises(Transient, match="did not arrive as it was sent"):
        push(month(6), bucket)
    assert latest(bucket) == may.path.name


def test_another_machine_neither_changes_a_release_nor_takes_latest_back(month, bucket):
    month(5)
    push(month(6), bucket)
    before = bucket.files()
    push(month(6, machine="two"), bucket)
    assert bucket.files() == before
    push(month(4, machine="three"), bucket)
    push(month(7, machine="four", max_articles=5), bucket)
    assert bucket.files().items() > before.items()


def test_a_late_push_moves_the_links_though_an_experiment_has_taken_them_here(month, bucket):
    may = month(5)
    push(may, bucket)
    june, _ = month(6), month(6, min_chars=3)
    push(june, bucket)
    assert latest(bucket) == june.path.name
    july = month(7)
    Releases(june.path.parent).promote(june)
    push(july, bucket)
    assert latest(bucket) == june.path.name


def test_the_command_follows_a_promotion_and_refuses_what_was_kept_aside(month, bucket, capsys):
    may, june, shrunken = month(5), month(6), month(7, articles=5)
    for release in (june, may):
        assert call(capsys, "releases", "push", release.path, bucket.address + "/")[0] == 0
    assert latest(bucket) == june.path.name
    assert "Accept it first" in call(capsys, "releases", "push", shrunken.path, bucket.address)[1]
    Releases(may.path.parent).promote(may)
    call(capsys, "releases", "push", may.path, bucket.address)
    links = dict.fromkeys(["zhwiki/latest", "zhwiki/latest-zh-cn"], f"{may.path.name}\n".encode())
    assert bucket.files() == as_pushed(may) | as_pushed(june) | links


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"AWS_SECRET_ACCESS_KEY": "wrong"}, "SignatureDoesNotMatch"),
        ({"AWS_SECRET_ACCESS_KEY": ""}, "no credentials"),
        ({"AWS_ENDPOINT_URL": "http://127.0.0.1:{port}"}, "cannot be reached"),
        ({"AWS_ENDPOINT_URL": "127.0.0.1:{port}"}, "Invalid endpoint"),
        ({}, "There is no bucket"),
    ],
)
def test_a_bad_destination_is_found_before_the_work(corpus, bucket, tmp_path, monkeypatch, change, fault):
    from zhcorpus.tasks.release import check_destination

    monkeypatch.setattr(check_destination, "retry_delay_seconds", [0.01])
    for name, value in change.items():
        monkeypatch.setenv(name, value.format(port=free_port()))
    with pytest.raises(ZhcorpusError, match=fault) as raised:
        corpus(sample=True, push=bucket.address if change else "s3://no-such-bucket")
    assert KEY not in str(raised.value) and SECRET not in str(raised.value)
    assert not (tmp_path / "data").exists()
