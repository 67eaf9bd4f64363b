"""A data set on the Hugging Face hub. `huggingface_hub` finds the token."""

import hashlib
import json
import re
import tempfile
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, get_session, get_token, hf_raise_for_status
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.hf_api import RepoFile
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from zhcorpus.errors import Transient, ZhcorpusError
from zhcorpus.io.files import checksum
from zhcorpus.io.printable import printable

_LOG_IN = "Run `hf auth login`, or set HF_TOKEN, with a token that may write there."
_PATHS_AT_ONCE = 100
_NETWORK_LIBRARIES = ("httpx", "httpx2", "requests")  # Which one huggingface_hub uses depends on its version.
_XET_REFUSAL = re.compile(r"\((4\d\d) [\w ]+\), domain: (\S+)")
_SECRET = re.compile(r"\bhf_\w+|(?<=\w)\?\S+=\S*")  # a token, or the query that signs an address
_LONGEST_REASON = 400  # characters
_RATE_WINDOW = 300  # the seconds for which the hub counts requests
# The header is like `"api";r=0;t=55`. The library reads it too, but not in the versions that transformers 4 allows.
_SECONDS_TO_RESET = re.compile(r"\bt=(\d+)")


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
            raise self._explain_answer(error) from None
        except json.JSONDecodeError:  # The library reads the answer of `validate-yaml` before its status.
            raise Transient(f"{self._address} gave an answer that cannot be read.") from None
        except ValueError as error:  # The hub has refused one file, or the card.
            raise ZhcorpusError(f"{self._address} refused the push: {_as_sentence(str(error))}") from None
        except Exception as error:
            if refusal := _XET_REFUSAL.search(str(error)):
                raise self._explain_xet_refusal(int(refusal[1]), refusal[2]) from None
            # A failed upload comes as a RuntimeError, and a failed connection as an error of the network library.
            library = type(error).__module__.partition(".")[0]
            if library in _NETWORK_LIBRARIES or isinstance(error, RuntimeError | ConnectionError):
                raise Transient(f"{self._address} cannot be reached ({type(error).__name__}).") from None
            raise

    def _explain_xet_refusal(self, status: int, url: str) -> ZhcorpusError:
        """Xet reports a refusal as a failed connection, without the hub's reason. So the hub is asked again."""
        if url.startswith(f"{self._api.endpoint}/api/"):
            with self._explained():
                hf_raise_for_status(get_session().get(url, headers=build_hf_headers(), timeout=10))
        return self._explain_status(status)

    def _explain_answer(self, answer: HfHubHTTPError) -> ZhcorpusError:
        error = self._explain_status(answer.response.status_code, answer.server_message or "")
        if isinstance(error, Transient) and answer.response.status_code == 429:
            reset = _SECONDS_TO_RESET.search(answer.response.headers.get("RateLimit", ""))
            error.retry_after = min(int(reset[1]), _RATE_WINDOW) if reset else 0
        return error

    def _explain_status(self, status: int, reason: str = "") -> ZhcorpusError:
        """A 403 can also mean a full quota, so a new token is advised only if the hub gives no reason."""
        message = f"{self._address} answered {status}" + (f": {_as_sentence(reason)}" if reason else ".")
        if status >= 500 or status in (408, 429):
            return Transient(message)
        is_about_the_token = status == 401 or (status == 403 and not reason)
        return ZhcorpusError(f"{message} {_LOG_IN}" if is_about_the_token else message)


def _as_sentence(reason: str) -> str:
    """Make the hub's words one short line, with no secret in it."""
    line = textwrap.shorten(_SECRET.sub("…", reason), _LONGEST_REASON, placeholder="…")
    return printable(line).removesuffix(".") + "."


def _is_same(remote: RepoFile, path: Path) -> bool:
    """The hub knows a large file by its SHA-256, and a small one by its id in git."""
    if remote.lfs:
        return remote.lfs.sha256 == checksum(path)
    content = path.read_bytes()
    return remote.blob_id == hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
