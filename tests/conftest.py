import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support.buckets import bucket, s3_server  # noqa: F401
from support.dumps import dump_xml, invented_pages, invented_text, write_dump
from support.flows import api, api_session, corpus, last_task_run, task_states  # noqa: F401
from support.site import DumpSite

from zhcorpus import tokenizer
from zhcorpus.runtime.server import environment
from zhcorpus.settings import Settings

# Before anything imports Prefect: no test may reach the user's own server or bucket, or send telemetry.
for name in [name for name in os.environ if name.startswith(("PREFECT_", "AWS_"))]:
    del os.environ[name]
os.environ.update(PREFECT_HOME=tempfile.mkdtemp(prefix="prefect-"), HF_HUB_DISABLE_TELEMETRY="1")
os.environ.update(AWS_EC2_METADATA_DISABLED="true", AWS_CONFIG_FILE=os.devnull, AWS_SHARED_CREDENTIALS_FILE=os.devnull)
environment.prepare()
os.environ["PYTHONWARNINGS"] = "error:A fault in zhcorpus"  # As in pyproject.toml, for the processes that tests start.
# A shell starts a background job with Ctrl-C ignored, and the processes that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The slow tests of these files take minutes. They start first, so that no process is left alone with one at the end.
LONGEST = (
    "test_manual.py",
    "test_a_year.py",
    "test_faults.py",
    "test_users_cluster.py",
    "test_serve.py",
    "test_wheel.py",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in LONGEST)


@pytest.fixture(scope="session")
def shared():
    """Real data that is not ours to distribute. It lies beside the checkout, if anywhere."""
    path = Path(__file__).parents[2] / "shared" / "data"
    if not path.is_dir():
        pytest.skip("no shared data")
    return path


@pytest.fixture
def site():
    with DumpSite() as running:
        yield running


@pytest.fixture
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("no chromium")
    with playwright.sync_playwright() as driver:
        # No name leads anywhere but to this machine.
        rules = "--host-resolver-rules=MAP corpus.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=[rules, "--no-proxy-server"])


@pytest.fixture(scope="session")
def small_dump(tmp_path_factory):
    return write_dump(tmp_path_factory.mktemp("dump") / "zhwiki-20261201.xml.bz2", dump_xml(invented_pages(400)))


@pytest.fixture(scope="session")
def prose(tmp_path_factory):
    """Invented Chinese with some English, Markdown and code."""
    code = "## Usage\n\n- **Call** the function with the value.\n\n"
    code += "def area(side):\n    if side:\n        return side * side\n"
    path = tmp_path_factory.mktemp("text") / "prose.txt"
    path.write_text(
        "".join(f"{invented_text(seed)}\n{code * (seed % 10 == 0)}" for seed in range(400)), encoding="utf-8"
    )
    return path


@pytest.fixture(scope="session")
def byte_tokenizer(prose, tmp_path_factory):
    """The folder of a byte-level tokenizer with 700 entries."""
    out = tmp_path_factory.mktemp("tokenizer")
    tokenizer.train([prose], out=out, settings=tokenizer.TrainSettings(vocab_size=700, level="byte"))
    return out


@pytest.fixture(scope="session")
def chat_tokenizer(prose, tmp_path_factory):
    """The folder of a tokenizer of the chat preset, with 3,000 entries."""
    out = tmp_path_factory.mktemp("tokenizer")
    tokenizer.train([prose], out=out, settings=tokenizer.TrainSettings(preset="chat", vocab_size=3000))
    return out


@pytest.fixture
def set_default(monkeypatch):
    """Change the default of a setting, as a later version of zhcorpus might."""

    def change(name, value):
        monkeypatch.setattr(Settings.model_fields[name], "default", value)
        Settings.model_rebuild(force=True)
        assert getattr(Settings(), name) == value

    yield change
    monkeypatch.undo()
    Settings.model_rebuild(force=True)
