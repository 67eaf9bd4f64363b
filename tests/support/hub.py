"""A stand-in for the Hugging Face hub on loopback, with the requests that a push makes. It has one data set."""

import base64
import hashlib
import json
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, unquote

from support.site import LoopbackServer

TOKEN = "hf_testtoken"
_COMMIT = "0" * 40


class Hub(LoopbackServer):
    def __init__(self):
        super().__init__(_Handler)
        self.files = {}
        self.large = {}  # what was uploaded, by its SHA-256, whether or not it is committed
        self.uploads = 0
        self.history = []  # the files after each commit
        self.refusals = {}  # by a part of the path: the status, content and headers to answer with
        self.is_private = None

    def variables(self, home):
        return {"HF_ENDPOINT": self.url, "HF_TOKEN": TOKEN, "HF_HUB_DISABLE_XET": "1", "HF_HOME": str(home)}


class _Handler(BaseHTTPRequestHandler):
    site = None

    def log_message(self, *_):
        pass

    def answer(self, status, content=b"", **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def refuses(self):
        for part, (status, content, headers) in self.site.refusals.items():
            if part in self.path:
                self.answer(status, content, **headers)
                return True
        return False

    def do_GET(self):
        if self.refuses():
            return None
        content = self.site.files.get(unquote(self.path).partition("/resolve/")[2].partition("/")[2])
        if content is None:
            return self.answer(404, X_Error_Code="EntryNotFound")
        return self.answer(200, content, ETag=f'"{hashlib.sha1(content).hexdigest()}"', X_Repo_Commit=_COMMIT)

    do_HEAD = do_GET

    def do_PUT(self):
        self.site.large[self.path[1:]] = self.body()
        self.site.uploads += 1
        self.answer(200)

    def do_POST(self):
        body = self.body()
        if self.refuses():
            return None
        if self.path.endswith("/validate-yaml"):
            return self.answer(200, {})
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.answer(401)
        kinds = ("create", "preupload", "batch", "commit", "paths-info")
        (kind,) = (kind for kind in kinds if f"/{kind}" in self.path)
        return self.answer(200, getattr(self, kind.replace("-", "_"))(body))

    def create(self, body):
        asked = json.loads(body)
        self.site.is_private = asked.get("private") or asked.get("visibility") == "private"
        return {"url": f"{self.site.url}/datasets/me/wiki"}

    def preupload(self, body):
        paths = [file["path"] for file in json.loads(body)["files"]]
        modes = {path: "lfs" if path.endswith(".parquet") else "regular" for path in paths}
        return {"files": [{"path": path, "uploadMode": mode, "shouldIgnore": False} for path, mode in modes.items()]}

    def batch(self, body):
        objects = json.loads(body)["objects"]
        for entry in objects:
            if entry["oid"] not in self.site.large:
                entry["actions"] = {"upload": {"href": f"{self.site.url}/{entry['oid']}"}}
        return {"objects": objects}

    def commit(self, body):
        for line in map(json.loads, body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                self.site.files[value["path"]] = base64.b64decode(value["content"])
            if line["key"] == "lfsFile":
                self.site.files[value["path"]] = self.site.large[value["oid"]]
        self.site.history.append(dict(self.site.files))
        return {"commitUrl": f"{self.site.url}/datasets/me/wiki/commit/{_COMMIT}", "commitOid": _COMMIT}

    def paths_info(self, body):
        paths = json.loads(body)["paths"] if body.startswith(b"{") else parse_qs(body.decode())["paths"]
        return [_described(path, self.site.files[path]) for path in paths if path in self.site.files]


def _described(path, content):
    blob = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
    entry = {"type": "file", "path": path, "size": len(content), "oid": blob}
    if path.endswith(".parquet"):
        entry["lfs"] = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}
    return entry
