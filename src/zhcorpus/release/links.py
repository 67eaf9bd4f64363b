"""The links `latest` and `latest-VARIANT`, in each form that they can take on a disk.

A link is a symbolic link to a release beside it. Where there are none, as on exFAT or in a bucket, it is a text file
that holds the release's name. `cp -rL` and some backup programs turn it into a copy of the release's folder.
"""

import errno
import filecmp
import re
from collections.abc import Callable
from pathlib import Path

from zhcorpus.io.files import remove, sync, temporary_name, write_text
from zhcorpus.release.manifest import read_manifest
from zhcorpus.script.variants import VARIANTS

LATEST = "latest"
RELEASE_NAME = re.compile(r"\d{4}-\d\d-\d\d-[0-9a-f]{6}")
_LINK_NAME = re.compile(rf"{LATEST}(?:-(?:{'|'.join(VARIANTS)})(?:-markdown)?)?")
_NO_SYMLINKS = (errno.EPERM, errno.EACCES, errno.ENOSYS, errno.EOPNOTSUPP)


def in_folder(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob(f"{LATEST}*") if _LINK_NAME.fullmatch(path.name))


def read(link: Path) -> str | None:
    """The name of the release that a link stands for."""
    name = ""
    if link.is_symlink():
        name = link.resolve().name
    elif link.is_file():
        name = link.read_text("utf-8", "replace").strip()
    elif manifest := read_manifest(link):
        name = manifest.name
    return name if RELEASE_NAME.fullmatch(name) else None


def followed(path: Path) -> Path:
    """The release's own folder if `path` is a link, and otherwise the path itself."""
    path = path.resolve()
    name = read(path) if _LINK_NAME.fullmatch(path.name) else None
    return path.with_name(name) if name else path


def point(link: Path, name: str) -> None:
    temporary = temporary_name(link)
    try:
        temporary.symlink_to(name, target_is_directory=True)
    except OSError as error:
        if error.errno not in _NO_SYMLINKS:
            raise
        write_text(link, f"{name}\n")
    else:
        temporary.replace(link)
    sync(link.parent)


def restore(folder: Path, on_note: Callable[[str], None]) -> None:
    """Make a link again of each that has become a folder. The folder is deleted only if it is a mere copy."""
    for link in in_folder(folder):
        if link.is_symlink() or not link.is_dir():
            continue
        name = read(link)
        aside = temporary_name(link)
        if name and not (folder / name).exists():
            link.rename(folder / name)
        elif name and _is_mere_copy(link, folder / name):
            link.rename(aside)
        else:
            kept = link.rename(folder / f"was-{link.name}-{aside.name[1:7]}")
            on_note(f"{link} was a folder with other files than a release's. It is now {kept}.")
        if name:
            point(link, name)
        remove(aside)


def _is_mere_copy(copy: Path, original: Path) -> bool:
    for file in copy.rglob("*"):
        twin = original / file.relative_to(copy)
        if file.is_file() and not (twin.is_file() and filecmp.cmp(file, twin, shallow=False)):
            return False
    return True
