"""A real S3 server on loopback: SeaweedFS, which conda-forge has."""

import contextlib
import json
import shutil
import socket
import subprocess
import uuid

import pytest

from support.commands import wait_for

KEY, SECRET = "test-access-key", "test-secret-key"
_SERVICES = ("master.port", "volume.port", "filer.port", "s3.port")


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    """The variables that lead boto3 to the server."""
    boto3 = pytest.importorskip("boto3")
    if not shutil.which("weed"):
        pytest.skip("no seaweedfs")
    folder = tmp_path_factory.mktemp("s3")
    account = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "accounts.json").write_text(json.dumps({"identities": [account]}))
    with contextlib.ExitStack() as held:  # All are held at once, so that they differ.
        names = [*_SERVICES, *(f"{name}.grpc" for name in _SERVICES)]
        ports = {name: held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for name in names}
    command = ["weed", "server", "-s3", "-dir=.", "-ip=127.0.0.1", "-s3.config=accounts.json", "-s3.port.iceberg=0"]
    command += ["-master.telemetry=false", "-master.volumeSizeLimitMB=16", "-volume.max=400", "-volume.minFreeSpace=0"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    variables = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": "us-east-1",
    }
    client = boto3.client(
        "s3",
        "us-east-1",
        endpoint_url=variables["AWS_ENDPOINT_URL"],
        aws_access_key_id=KEY,
        aws_secret_access_key=SECRET,
    )

    def is_up():
        with contextlib.suppress(Exception):
            return client.list_buckets()

    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process:
        try:
            wait_for(is_up, pause=0.5)
            yield variables, client
        finally:
            process.kill()


class Bucket:
    def __init__(self, client):
        self.client, self.name = client, f"test-{uuid.uuid4().hex[:8]}"
        client.create_bucket(Bucket=self.name)
        self.address = f"s3://{self.name}/corpora"

    def files(self):
        listed = self.client.list_objects_v2(Bucket=self.name, Prefix="corpora/").get("Contents", [])
        contents = {entry["Key"]: self.client.get_object(Bucket=self.name, Key=entry["Key"]) for entry in listed}
        return {key.removeprefix("corpora/"): found["Body"].read() for key, found in contents.items()}

    def put(self, key, content):
        self.client.put_object(Bucket=self.name, Key=f"corpora/{key}", Body=content)


@pytest.fixture
def bucket(s3_server, monkeypatch):
    variables, client = s3_server
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return Bucket(client)
