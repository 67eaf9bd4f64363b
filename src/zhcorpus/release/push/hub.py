"""A data set on the Hugging Face hub. `huggingface_hub` finds the token."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.hf_api import RepoFile
from huggingface_hub.utils import get_token  # type: ignore[attr-defined]

from zhcorpus.errors import Transient, ZhcorpusError
from zhcorpus.io.files import checksum

_LOG_IN = "Run `hf auth login`, or set HF_TOKEN, with a token that may write there."
_PATHS_AT_ONCE = 100
_NETWORK_LIBRARIES = ("httpx", "httpx2", "requests")  # Which one huggingface_hub uses depends on its version.


class Dataset:
    def __init__(self, address: str) -> None:
        self._address = address
        owner, name, *folders = address.removeprefix("hf://datasets/").split("/")
        self._repository = f"{owner}/{name}"
        self._prefix = "".join(f"{folder}/" for folder in folders)
        self._api = HfApi()
        self.shows_card = not folders

    def check(self) -> None:
        """A data set that does not exist is made, as a private one."""
        if not get_token():
            raise ZhcorpusError(f"There is no token for {self._address}. {_LOG_IN}")
        with self._explained():
            self._api.create_repo(self._repository, repo_type="dataset", private=True, exist_ok=True)
            # This asks the hub how it wants a small file to be sent. That needs the right to write, and writes nothing.
            probe = CommitOperationAdd(f"{self._prefix}zhcorpus-check.txt", b"check")
            self._api.preupload_lfs_files(self._repository, [probe], repo_type="dataset")

    def lacking(self, files: Mapping[str, Path]) -> list[str]:
        found = self._describe(list(files))
        return [key for key, path in files.items() if key not in found or not _is_same(found[key], path)]

    def upload(self, files: Mapping[str, Path], on_sent: Callable[[Path], None]) -> None:
        """The hub keeps a large file that was sent but not committed, so a later try does not send it again."""
        additions = []
        with self._explained():
            for key, path in files.items():
                additions.append(CommitOperationAdd(self._prefix + key, path))
                self._api.preupload_lfs_files(self._repository, additions[-1:], repo_type="dataset")
                on_sent(path)
        self._commit(additions)

    def read(self, key: str) -> bytes | None:
        if not self._describe([key]):
            return None
        with self._explained(), tempfile.TemporaryDirectory(prefix="zhcorpus-") as cache:
            path = self._api.hf_hub_download(self._repository, self._prefix + key, repo_type="dataset", cache_dir=cache)
            return Path(path).read_bytes()

    def write(self, contents: Mapping[str, bytes]) -> None:
        self._commit([CommitOperationAdd(self._prefix + key, content) for key, content in contents.items()])

    def _commit(self, additions: list[CommitOperationAdd]) -> None:
        if additions:
            with self._explained():
                message = f"Add {additions[0].path_in_repo}" + " and more" * (len(additions) > 1)
                self._api.create_commit(self._repository, additions, commit_message=message, repo_type="dataset")

    def _describe(self, keys: list[str]) -> dict[str, RepoFile]:
        found = {}
        with self._explained():
            for start in range(0, len(keys), _PATHS_AT_ONCE):
                paths = [self._prefix + key for key in keys[start : start + _PATHS_AT_ONCE]]
                for entry in self._api.get_paths_info(self._repository, paths, repo_type="dataset"):
                    if isinstance(entry, RepoFile):
                        found[entry.path.removeprefix(self._prefix)] = entry
        return found

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """The library's error is not repeated or chained. It can quote an address that is signed for an upload."""
        try:
            yield
        except HfHubHTTPError as error:
            status = error.response.status_code
            if status >= 500 or status in (408, 429):
                raise Transient(f"{self._address} answered {status}.") from None
            raise ZhcorpusError(f"{self._address} answered {status}. {_LOG_IN}") from None
        except Exception as error:
            # A failed upload comes as a RuntimeError, and a failed connection as an error of the network library.
            library = type(error).__module__.partition(".")[0]
            if library in _NETWORK_LIBRARIES or isinstance(error, RuntimeError | ConnectionError):
                raise Transient(f"{self._address} cannot be reached ({type(error).__name__}).") from None
            raise


def _is_same(remote: RepoFile, path: Path) -> bool:
    """The hub knows a large file by its SHA-256, and a small one by its id in git."""
    if remote.lfs:
        return remote.lfs.sha256 == checksum(path)
    content = path.read_bytes()
    return remote.blob_id == hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
