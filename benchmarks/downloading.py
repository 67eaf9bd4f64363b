"""How much of the download a run hides behind its work: `downloading.py DUMP`.

The dump is cut into four parts, which a mirror on loopback serves at 5 MB/s a connection. At best, a run takes the
longer of download and extract, plus everything else.
"""

import bz2
import hashlib
import json
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path
from typing import Any

from processes import ZHCORPUS, cost_of
from steps import seconds_of_step

PARTS, BYTES_A_SECOND, PIECE = 4, 5_000_000, 100_000
END = b"</mediawiki>\n"


class SlowHandler(SimpleHTTPRequestHandler):
    def copyfile(self, source: Any, out: Any) -> None:
        due = time.monotonic()
        while piece := source.read(PIECE):
            out.write(piece)
            due += len(piece) / BYTES_A_SECOND
            time.sleep(max(due - time.monotonic(), 0))

    def log_message(self, *_: Any) -> None:
        """Requests are not logged."""


def publish_parts(dump: Path, folder: Path) -> list[Path]:
    xml = bz2.decompress(dump.read_bytes())
    cuts = [*(xml.index(b"<page>", len(xml) * part // PARTS) for part in range(PARTS)), xml.rindex(b"</mediawiki>")]
    with ThreadPoolExecutor() as threads:
        parts = threads.map(bz2.compress, (xml[: cuts[0]] + xml[start:end] + END for start, end in pairwise(cuts)))
    folder.mkdir(parents=True)
    files = {}
    for number, part in enumerate(parts, 1):
        name = f"zhwiki-20261201-pages-articles{number}.xml-p{number}p{number}.bz2"
        (folder / name).write_bytes(part)
        files[name] = {"size": len(part), "sha1": hashlib.sha1(part).hexdigest()}
    (folder / "dumpstatus.json").write_text(json.dumps({"jobs": {"articlesdump": {"status": "done", "files": files}}}))
    return [folder / name for name in files]


def corpus_of(data_dir: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted(data_dir.glob("zhwiki/latest/corpus/*.parquet"))]


def main(dump: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site, local, alone, both = (Path(scratch, name) for name in ("site", "local", "alone", "both"))
        parts = publish_parts(dump, site / "zhwiki/20261201")
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(SlowHandler, directory=site)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            mirror = ["--mirror", f"http://127.0.0.1:{server.server_port}", "--date", "2026-12-01"]
            cost_of([*ZHCORPUS, "download", *mirror, "--data-dir", alone])
            from_disk = cost_of([*ZHCORPUS, "run", *(f"--dump={part}" for part in parts), "--data-dir", local]).wall
            from_mirror = cost_of([*ZHCORPUS, "run", *mirror, "--data-dir", both]).wall
            server.shutdown()
        download, extract = seconds_of_step(alone, "download"), seconds_of_step(local, "extract")
        is_the_same = corpus_of(local) == corpus_of(both) != []
    best = max(download, extract) + from_disk - extract
    print("| Download | Extract | A run from disk | A run from the mirror | That ÷ the best |\n|--:|--:|--:|--:|--:|")
    print(
        f"| {download:.1f} s | {extract:.1f} s | {from_disk:.1f} s | {from_mirror:.1f} s | {from_mirror / best:.2f} |"
    )
    print(f"\nThe two corpora are {'the same' if is_the_same else 'NOT the same'}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
