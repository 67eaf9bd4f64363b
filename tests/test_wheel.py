import os
from pathlib import Path

import pytest
from support.commands import manifest, run
from support.served import serving

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("WHEEL_BIN" not in os.environ, reason="`make test-all` installs the wheel"),
]


def test_the_installed_wheel_runs_and_serves(tmp_path, site):
    programs = Path(os.environ["WHEEL_BIN"])
    with serving(tmp_path / "data", site.url, command=[programs / "zhcorpus"]) as server:
        words = ["deployment", "run", "corpus/zhwiki", "--watch", "--watch-interval", "1", "-p", "sample=true"]
        run(*words, command=[programs / "prefect"], env=server.environment(), cwd=tmp_path)
    run("run", "--sample", "--data-dir", "own", command=[programs / "zhcorpus"], cwd=tmp_path)
    assert [manifest(tmp_path / data / "zhwiki/latest")["counts"]["articles"] for data in ("data", "own")] == [10, 10]
