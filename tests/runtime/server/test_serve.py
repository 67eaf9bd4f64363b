import datetime
import shutil
import sys
from pathlib import Path

import datasets
import pytest
import requests
from requests.adapters import HTTPAdapter, Retry
from support.commands import environment, manifest, run, serving, wait_for
from support.dumps import dump_xml, invented_pages, packed
from support.site import DumpSite

pytestmark = pytest.mark.slow
PREFECT = [sys.executable, "-m", "prefect"]
DUMP = packed(dump_xml(invented_pages(400)))
# The server answers 503 while a run holds its SQLite database. Prefect's own client then asks again, and so do we.
HTTP = requests.Session()
HTTP.mount(
    "http://", HTTPAdapter(max_retries=Retry(8, backoff_factor=0.2, status_forcelist=[503], allowed_methods=None))
)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A data directory with one earlier run, being served."""
    data = tmp_path_factory.mktemp("served") / "data"
    run("run", "--sample", "--data-dir", data, "--no-train")
    with DumpSite() as site, serving(data, site.url) as api:
        site.export("2020-12-01", DUMP)
        yield data, api, site


def runs(api, **flow_runs):
    return HTTP.post(f"{api}/flow_runs/filter", json={"flow_runs": flow_runs}).json()


def run_deployment(api, *parameters):
    words = ["deployment", "run", "corpus/zhwiki", "--watch", "--watch-interval", "1"]
    run(*words, *(f"--param={each}" for each in parameters), command=PREFECT, env=environment(PREFECT_API_URL=api))


def deployment(api):
    return HTTP.get(f"{api}/deployments/name/corpus/zhwiki").json()


@pytest.fixture(scope="module")
def deployed_run(served):
    _, api, _ = served
    run_deployment(api, "date=20201201", "vocab_size=1400")
    return runs(api, name={"any_": ["zhwiki 2020-12-01"]})[0]


def test_prefect_deployment_run_makes_a_release_that_loads(served, deployed_run, tmp_path):
    release = served[0] / "zhwiki" / "latest"
    assert (deployed_run["state_type"], manifest(release)["tokenizer"]["entries"]) == ("COMPLETED", 1400)
    assert sum(datasets.load_dataset(str(release / "corpus"), cache_dir=tmp_path).num_rows.values()) == 400


def test_every_parameter_has_help_and_one_dump_is_a_string(served):
    _, api, _ = served
    found = deployment(api)
    assert all(field["description"] for field in found["parameter_openapi_schema"]["properties"].values())
    paused = {"parameters": {"dump": "/a.bz2", "date": "2026-12-01"}, "state": {"type": "CANCELLED"}}
    assert HTTP.post(f"{api}/deployments/{found['id']}/create_flow_run", json=paused).ok


def test_run_uses_the_server_and_earlier_runs_show(served):
    data, api, _ = served
    run("run", "--sample", "--data-dir", data, "--no-train", "--variant", "zh-tw")
    assert [found["state_type"] for found in runs(api, name={"any_": ["sample"]})] == ["COMPLETED"] * 2


def test_other_sites_and_a_taken_port_are_refused(served, tmp_path):
    data, api, site = served
    assert HTTP.post(f"{api}/flows/filter", headers={"Origin": "https://site.example"}).status_code == 403
    port = api.removesuffix("/api").rpartition(":")[2]
    assert (
        "another --port"
        in run("serve", "--data-dir", tmp_path, "--port", port, "--mirror", site.url, check=False).stderr
    )
    assert "served already" in run("serve", "--data-dir", data, "--mirror", site.url, check=False).stderr


def test_a_schedule_fires_asks_for_its_month_and_tries_again_a_day_later(served):
    data, api, site = served
    now = datetime.datetime.now(datetime.UTC)
    once = {"rrule": f"DTSTART:{now + datetime.timedelta(seconds=10):%Y%m%dT%H%M%S}Z\nRRULE:FREQ=DAILY;COUNT=1"}
    address = f"{api}/deployments/{deployment(api)['id']}"
    HTTP.post(f"{address}/schedules", json=[{"schedule": once, "active": True}]).raise_for_status()
    HTTP.post(f"{address}/schedule", json={"min_runs": 5}).raise_for_status()
    (early,) = wait_for(lambda: runs(api, state={"name": {"any_": ["NotReady"]}}))
    assert (early["auto_scheduled"], early["state_type"]) == (True, "COMPLETED")

    (later,) = runs(api, idempotency_key={"any_": [f"after-{early['id']}"]})
    assert (later["parameters"]["date"], later["parameters"]["wait_days"]) == (f"{now:%Y-%m}-01", 19)
    assert datetime.datetime.fromisoformat(later["expected_start_time"]) > now + datetime.timedelta(hours=23)
    site.legacy(f"{now:%Y-%m}-01", DUMP)
    due = {"state": {"type": "SCHEDULED", "state_details": {"scheduled_time": now.isoformat()}}, "force": True}
    HTTP.post(f"{api}/flow_runs/{later['id']}/set_state", json=due).raise_for_status()
    wait_for(lambda: HTTP.get(f"{api}/flow_runs/{later['id']}").json()["state_type"] == "COMPLETED")
    assert len(list(data.glob(f"zhwiki/{now:%Y-%m}-01-*"))) == 1

    site.requests.clear()
    run_deployment(api, f"date={now:%Y-%m}-01", "wait_days=0")
    assert site.requests == []


def test_a_scheduled_run_that_died_is_due_again_and_a_persons_is_closed(served):
    _, api, _ = served
    address = f"{api}/deployments/{deployment(api)['id']}/create_flow_run"
    dead = {"parameters": {"sample": True, "no_train": True}, "state": {"type": "RUNNING"}}
    HTTP.post(address, json=dead | {"name": "by hand"}).raise_for_status()
    scheduled = HTTP.post(address, json=dead | {"idempotency_key": "scheduled"}).json()
    at_start = "from zhcorpus.runtime.server.client import close_dead_runs; close_dead_runs()"
    run("-c", at_start, command=[sys.executable], env=environment(PREFECT_API_URL=api))
    assert runs(api, name={"any_": ["by hand"]})[0]["state_type"] == "CRASHED"
    wait_for(lambda: HTTP.get(f"{api}/flow_runs/{scheduled['id']}").json()["state_type"] == "COMPLETED")


def test_the_ui_shows_the_shards_and_the_artifacts(served, deployed_run):
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("no chromium")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.abort())
        page.goto(f"{served[1].removesuffix('/api')}/v2/runs/flow-run/{deployed_run['id']}")
        for tab, text in ("Task Runs", "convert zhwiki 2020-12-01 1/1"), ("Artifacts", "zhwiki-counts"):
            page.get_by_role("tab", name=tab).click()
            playwright.expect(page.get_by_text(text).first).to_be_visible(timeout=30_000)


def test_prefect_yaml_declares_the_deployment_that_serve_does(served, tmp_path):
    _, api, _ = served
    before = deployment(api)
    # Under another name and paused, because with its default mirror it must never run here.
    declared = (Path(__file__).parents[3] / "prefect.yaml").read_text("utf-8")
    (tmp_path / "prefect.yaml").write_text(
        declared.replace("- name: zhwiki", "- name: copy\n    paused: true"), "utf-8"
    )
    run("--no-prompt", "deploy", "--all", command=PREFECT, env=environment(PREFECT_API_URL=api), cwd=tmp_path)
    after = HTTP.get(f"{api}/deployments/name/corpus/copy").json()
    HTTP.delete(f"{api}/deployments/{after['id']}")
    assert (after["parameters"], after["job_variables"]) == (
        {"data_dir": f"{tmp_path}/data"},
        {"working_dir": str(tmp_path)},
    )
    for key in ("entrypoint", "work_pool_name"):
        assert after[key] == before[key]
    assert after["parameter_openapi_schema"]["properties"] == before["parameter_openapi_schema"]["properties"]
    assert after["schedules"][0]["schedule"] in [schedule["schedule"] for schedule in before["schedules"]]
