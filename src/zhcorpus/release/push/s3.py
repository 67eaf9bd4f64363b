"""A bucket of S3, or of a service that speaks its protocol. boto3 finds the endpoint and the credentials."""

import base64
import contextlib
import hashlib
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from zhcorpus.errors import Transient, ZhcorpusError
from zhcorpus.io.extras import import_extra
from zhcorpus.io.files import checksum

_UPLOADS_AT_ONCE = 4
_PROBE = ".zhcorpus-check"
_CREDENTIALS = "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, for an account that may write there."
# With one of these codes, Aliyun OSS, Tencent COS and Huawei OBS ask for the bucket's name in the host.
_WANTS_BUCKET_IN_HOST = ("SecondLevelDomainForbidden", "PathStyleDomainForbidden", "VirtualHostDomainRequired")


class Bucket:
    shows_card = False

    def __init__(self, address: str) -> None:
        self._address = address
        self._bucket, _, folder = address.removeprefix("s3://").partition("/")
        self._prefix = f"{folder}/" if folder else ""
        self._boto3 = import_extra("boto3", "push")
        self._errors = import_extra("botocore.exceptions", "push")
        with self._explained():
            try:
                self._client = self._connect()
            except self._errors.ClientError as error:
                # boto3 puts the bucket's name in the path, which is all that a server of one's own usually takes.
                if error.response["Error"].get("Code") not in _WANTS_BUCKET_IN_HOST:
                    raise
                self._client = self._connect(s3={"addressing_style": "virtual"})

    def _connect(self, **options: object) -> Any:
        """Return a client that has listed the bucket. Otherwise a put could make a bucket of a mistyped name."""
        # Many compatible services refuse boto3's newer checksums. All of them check an MD5, which `_put` sends.
        config = import_extra("botocore.config", "push").Config(
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
            connect_timeout=10,
            retries={"mode": "standard", "total_max_attempts": 2},
            **options,
        )
        client = self._boto3.Session().client("s3", config=config)
        client.list_objects_v2(Bucket=self._bucket, Prefix=self._prefix, MaxKeys=1)
        return client

    def check(self) -> None:
        with self._explained():
            self.write({_PROBE: b""})
            with contextlib.suppress(self._errors.ClientError):  # A push needs no right to delete.
                self._client.delete_object(**self._place(_PROBE))

    def lacking(self, files: Mapping[str, Path]) -> list[str]:
        with self._explained():
            return [key for key, path in files.items() if not self._holds(key, path)]

    def upload(self, files: Mapping[str, Path], on_sent: Callable[[Path], None]) -> None:
        def send(key: str) -> Path:
            with files[key].open("rb") as file:
                self._put(key, file, checksum(files[key], "md5"))
            return files[key]

        with self._explained(), ThreadPoolExecutor(_UPLOADS_AT_ONCE) as threads:
            for path in threads.map(send, files):
                on_sent(path)

    def read(self, key: str) -> bytes | None:
        with self._explained():
            found = self._if_there(self._client.get_object, key)
            return found["Body"].read() if found else None

    def write(self, contents: Mapping[str, bytes]) -> None:
        with self._explained():
            for key, content in contents.items():
                self._put(key, content, hashlib.md5(content).hexdigest())

    def _place(self, key: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + key}

    def _put(self, key: str, body: bytes | IO[bytes], md5: str) -> None:
        self._client.put_object(**self._place(key), Body=body, ContentMD5=base64.b64encode(bytes.fromhex(md5)).decode())

    def _holds(self, key: str, path: Path) -> bool:
        """An object's ETag is usually its MD5. In an encrypted bucket it is not, and the object is then read back."""
        found = self._if_there(self._client.head_object, key)
        if found is None or found["ContentLength"] != path.stat().st_size:
            return False
        if found["ETag"].strip('"').lower() == checksum(path, "md5"):
            return True
        remote = hashlib.sha256()
        for chunk in self._client.get_object(**self._place(key))["Body"].iter_chunks(1 << 20):
            remote.update(chunk)
        return remote.hexdigest() == checksum(path)

    def _if_there(self, request: Callable[..., Any], key: str) -> Any:
        try:
            return request(**self._place(key))
        except self._errors.ClientError as error:
            if error.response["Error"]["Code"] in ("404", "NoSuchKey"):
                return None
            raise

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        """A service's answer can quote an access key, so only its code is repeated, and it is not chained."""
        errors = self._errors
        try:
            yield
        except ZhcorpusError:
            raise
        except errors.ClientError as error:
            raise self._refusal(error.response) from None
        except (errors.ConnectionError, errors.HTTPClientError, errors.IncompleteReadError) as error:
            problem = f"{self._address} cannot be reached ({type(error).__name__})"
            raise Transient(f"{problem}: check the network, and AWS_ENDPOINT_URL.") from None
        except (errors.NoCredentialsError, errors.PartialCredentialsError, errors.ProfileNotFound):
            raise ZhcorpusError(f"There are no credentials for {self._address}. {_CREDENTIALS}") from None
        except (errors.BotoCoreError, ValueError) as error:
            raise ZhcorpusError(f"{self._address} cannot be used: {' '.join(str(error).split())}") from None

    def _refusal(self, answer: dict[str, Any]) -> ZhcorpusError:
        code, status = answer["Error"].get("Code"), answer["ResponseMetadata"]["HTTPStatusCode"]
        if status >= 500 or status in (408, 429) or code in ("RequestTimeout", "BadDigest"):
            return Transient(f"{self._address} answered {code}.")
        if code == "NoSuchBucket":
            return ZhcorpusError(f"There is no bucket {self._bucket!r}: make it, or check AWS_ENDPOINT_URL.")
        return ZhcorpusError(f"{self._address} answered {code}. {_CREDENTIALS}")
