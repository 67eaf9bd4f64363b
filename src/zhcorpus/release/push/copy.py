"""The order of a push, which lets a reader see either the old release or the whole new one.

The destination is laid out like a data directory. A release's files go first, and are verified. Its manifest follows,
and then the links, which are text files there. A push that broke off is resumed by sending what is still lacking.
"""

from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from zhcorpus.errors import Transient, ZhcorpusError
from zhcorpus.io.progress import Progress
from zhcorpus.release.links import LATEST
from zhcorpus.release.manifest import MANIFEST, Manifest
from zhcorpus.release.push.remote import Remote
from zhcorpus.release.store import Release, Releases

_CARD = "README.md"
_OUR_CARD = "<!-- zhcorpus rewrites this page with each push. Remove this line to keep your own changes. -->"


def open_remote(address: str) -> Remote:
    """Each service's library is imported only when it is needed."""
    if address.startswith("s3://"):
        from zhcorpus.release.push.s3 import Bucket

        return Bucket(address)
    from zhcorpus.release.push.hub import Dataset

    return Dataset(address)


def push(release: Release, address: str, progress: Progress, may_go_back: bool = False) -> str:
    """Return the address of the copy. With `may_go_back`, a link there may move to an older date than it has."""
    releases = Releases(release.path.parent)
    release.check()
    if not releases.is_accepted(release):
        raise ZhcorpusError(f"{release.path} was kept aside. Accept it first: {release.promote_command}")
    remote, folder = open_remote(address), f"{release.manifest.wiki}/{release.path.name}"
    names = _names_to_send(release, remote.read(f"{folder}/{MANIFEST}"), f"{address}/{folder}")
    _send(remote, {f"{folder}/{name}": release.path / name for name in names if name != MANIFEST}, progress)
    if MANIFEST in names:
        _send(remote, {f"{folder}/{MANIFEST}": release.path / MANIFEST}, None)
    _move_links(remote, release, releases, may_go_back)
    return f"{address}/{folder}"


def _names_to_send(release: Release, manifest_there: bytes | None, place: str) -> list[str]:
    """A release that another data directory has pushed is never changed, though its report may differ from ours."""
    try:
        there = Manifest.model_validate_json(manifest_there or b"")
    except ValidationError:
        there = None
    ours = release.manifest.files
    if there is None or there == release.manifest:
        return [*ours, MANIFEST]
    same = [name for name, file in ours.items() if there.files.get(name) == file]
    if ours.keys() - same - {"report.html", f"corpus/{_CARD}"}:
        raise ZhcorpusError(f"{place} is another release of the same name: remove it, or push to another place.")
    return same


def _send(remote: Remote, files: Mapping[str, Path], progress: Progress | None) -> None:
    lacking = {key: files[key] for key in remote.lacking(files)}
    done, total = 0, sum(path.stat().st_size for path in lacking.values())

    def on_sent(path: Path) -> None:
        nonlocal done
        done += path.stat().st_size
        if progress:
            progress("push", done, total, "bytes")

    remote.upload(lacking, on_sent)
    wrong = remote.lacking(lacking)
    if wrong:
        raise Transient(f"{wrong[0]} did not arrive as it was sent.")


def _move_links(remote: Remote, release: Release, releases: Releases, may_go_back: bool) -> None:
    """Move each link that is missing there, or that points at this release here. A trial replaces none.

    A link also catches up with a release that has lost it here before it was pushed, unless to an older dump.
    """
    wiki, name = release.manifest.wiki, release.path.name
    changes = {}
    for link in (release.own_link, LATEST):
        there = (remote.read(f"{wiki}/{link}") or b"").decode(errors="replace").strip()
        here = releases.latest(link)
        if here == release:
            follows_ours = may_go_back or there[:10] <= release.date
        else:
            follows_ours = here is not None and there[:10] < release.date <= here.date
        if there != name and (not there or (follows_ours and not release.is_trial)):
            changes[f"{wiki}/{link}"] = f"{name}\n".encode()
    if remote.shows_card and f"{wiki}/{LATEST}" in changes:
        card = remote.read(_CARD)
        if card is None or _OUR_CARD.encode() in card:
            changes[_CARD] = _card_for_the_top(release).encode()
    remote.write(changes)


def _card_for_the_top(release: Release) -> str:
    """The release's own card, with paths that lead to its shards. `load_dataset("owner/name")` then gives those."""
    card = (release.path / "corpus" / _CARD).read_text(encoding="utf-8")
    card = card.replace("    path: ", f"    path: {release.manifest.wiki}/{release.path.name}/corpus/")
    return f"{card}\n{_OUR_CARD}\n"
