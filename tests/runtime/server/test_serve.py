import re
import subprocess
import sys
from pathlib import Path

import datasets
import pytest
from support.commands import environment, free_port, manifest, run, wait_for
from support.dumps import dump_xml, invented_pages, packed
from support.served import PREFECT, serving
from support.site import DumpSite

from zhcorpus.runtime.prefect_internals import is_made_up_name
from zhcorpus.script.variants import VARIANTS

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A data directory with one earlier run."""
    folder = tmp_path_factory.mktemp("served") / "data"
    run("run", "--sample", "--data-dir", folder, "--no-train")
    return folder


@pytest.fixture(scope="module")
def site():
    with DumpSite() as running:
        running.legacy("2020-12-01", packed(dump_xml(invented_pages(400))))
        yield running


@pytest.fixture(scope="module")
def proxies():
    nowhere = f"127.0.0.1:{free_port()}"
    return {"http_proxy": f"http://{nowhere}", "all_proxy": f"socks://{nowhere}", "no_proxy": "[::1]"}


@pytest.fixture(scope="module")
def server(data, site, proxies):
    with serving(data, site.url, "--vocab-size", 1500, **proxies) as served:
        yield served


@pytest.fixture(scope="module")
def deployed_run(server, proxies):
    """Started with the lines that `serve` has printed, behind proxies that lead nowhere."""
    script = "\n".join(server.said.splitlines()[1:]) + " --watch-interval 1 -p date=20201201 -p vocab_size=1400"
    env = environment(**proxies)
    env["PATH"] = f"{Path(sys.executable).parent}:{env['PATH']}"
    subprocess.run(["sh", "-c", script], env=env, check=True, capture_output=True)
    return server.runs(name={"any_": ["zhwiki 2020-12-01 zh-cn"]})[0]


def test_prefect_deployment_run_makes_a_release_that_loads(data, deployed_run, tmp_path):
    release = data / "zhwiki" / "latest"
    assert (deployed_run["state_name"], manifest(release)["tokenizer"]["entries"]) == ("Completed", 1400)
    assert sum(datasets.load_dataset(str(release / "corpus"), cache_dir=tmp_path).num_rows.values()) == 400


def test_the_summary_is_in_the_state_and_the_log(server, data, deployed_run):
    message = deployed_run["state"]["message"]
    assert f"Release    {(data / 'zhwiki/latest').resolve()}" in message
    wait_for(lambda: message in server.log(deployed_run), 20)


def test_every_parameter_has_help_in_the_forms_words(server):
    fields = server.deployment()["parameter_openapi_schema"]["properties"]
    assert all(field["description"] and "--" not in field["description"] for field in fields.values())
    assert (fields["variant"]["enum"], fields["format"]["enum"]) == (list(VARIANTS), ["text", "markdown"])


def test_a_typed_name_stays_and_other_spellings_of_a_variant_still_work(server, small_dump):
    ended = server.ended(server.start("my-test", dump=str(small_dump), no_train=True, variant="zh_TW"))
    assert (ended["name"], ended["state_name"]) == ("my-test", "Completed")


@pytest.mark.parametrize(
    ("parameters", "sentence"),
    [
        ({"vocab_size": 9}, "vocab_size 9 is too small: the fixed tokens alone need 263."),
        ({"workers": "two"}, "workers: Input should be a valid integer, unable to parse string as an integer."),
        ({"dump": "/no/such--date.bz2"}, "/no/such--date.bz2 is not there."),
    ],
)
def test_a_mistake_in_the_form_fails_with_one_sentence(server, parameters, sentence):
    ended = server.ended(server.start(**parameters))
    assert (ended["state_name"], ended["state"]["message"]) == ("Failed", sentence)
    wait_for(lambda: not server.is_working_on(ended), 30)
    assert sentence in server.log(ended) and "Traceback" not in server.log(ended)


def test_run_uses_the_server_and_earlier_runs_show(server, data):
    run("run", "--sample", "--data-dir", data, "--no-train", "--variant", "zh-tw", "--format", "markdown")
    found = server.runs(name={"any_": ["sample zh-cn", "sample zh-tw markdown"]})
    assert [each["state_type"] for each in found] == ["COMPLETED"] * 2


def test_other_sites_and_a_taken_port_are_refused(server, data, site, tmp_path):
    assert server.http.post(f"{server.api}/flows/filter", headers={"Origin": "https://site.example"}).status_code == 403
    taken = run("serve", "--data-dir", tmp_path, "--port", server.port, "--mirror", site.url, check=False)
    assert "another --port" in taken.stderr
    assert "served already" in run("serve", "--data-dir", data, "--mirror", site.url, check=False).stderr


def test_a_run_that_waits_for_a_month_asks_the_site_nothing_once_that_has_a_release(server, site, deployed_run):
    site.requests.clear()
    server.run_deployment("date=2020-12-01", "wait_days=0", "vocab_size=1400")
    assert site.requests == []


def test_the_workers_container_makes_a_dead_scheduled_run_due_and_closes_a_persons(server, data):
    address = f"deployments/{server.deployment()['id']}/create_flow_run"
    dead = {"parameters": {"sample": True, "no_train": True}, "state": {"type": "RUNNING"}}
    by_hand, scheduled = server.post(address, **dead), server.post(address, **dead, idempotency_key="scheduled")
    (module,) = re.findall(r"python -m (\S+) &&", (ROOT / "docker/compose.yaml").read_text("utf-8"))
    run("-m", module, command=[sys.executable], env=environment(PREFECT_API_URL=server.api), cwd=data.parent)
    assert [server.ended(each)["state_type"] for each in (by_hand, scheduled)] == ["CRASHED", "COMPLETED"]


def test_the_ui_shows_the_shards_and_the_artifacts_and_leads_to_the_report(server, deployed_run, browser):
    page = browser.new_page()
    page.goto(f"http://127.0.0.1:{server.port}/v2/runs/flow-run/{deployed_run['id']}")
    for tab, text in ("Task Runs", "convert zhwiki 2020-12-01 1/1"), ("Artifacts", "zhwiki-summary"):
        page.get_by_role("tab", name=tab).click()
        page.get_by_text(text).first.wait_for()
    page.get_by_text("zhwiki-report").first.click()
    page.get_by_role("link", name="Open the report").click()
    wait_for(lambda: page.wait_for_timeout(100) or page.context.pages[-1].title().startswith("zhwiki 2020-12-01"), 20)


def test_the_name_that_the_form_suggests_counts_as_made_up(server, browser):
    page = browser.new_page()
    page.goto(f"http://127.0.0.1:{server.port}/v2/deployments/deployment/{server.deployment()['id']}/run")
    assert is_made_up_name(page.locator("input").first.input_value())


def test_prefect_yaml_declares_the_deployment_that_serve_does(server, tmp_path):
    before = server.deployment()
    # Under another name and paused, because with its default mirror it must never run here.
    declared = (ROOT / "prefect.yaml").read_text("utf-8")
    (tmp_path / "prefect.yaml").write_text(
        declared.replace("- name: zhwiki", "- name: copy\n    paused: true"), "utf-8"
    )
    run("--no-prompt", "deploy", "--all", command=PREFECT, env=environment(PREFECT_API_URL=server.api), cwd=tmp_path)
    after = server.get("deployments/name/corpus/copy")
    server.http.delete(f"{server.api}/deployments/{after['id']}")
    assert (after["parameters"], after["job_variables"]) == (
        {"data_dir": f"{tmp_path}/data"},
        {"working_dir": str(tmp_path)},
    )
    for key in ("entrypoint", "work_pool_name", "enforce_parameter_schema"):
        assert after[key] == before[key]
    assert after["parameter_openapi_schema"]["properties"] == before["parameter_openapi_schema"]["properties"]
    assert after["schedules"][0]["schedule"] in [schedule["schedule"] for schedule in before["schedules"]]


def test_a_restart_keeps_what_was_saved_in_the_ui_and_says_what_it_overrides(site, tmp_path):
    (tmp_path / "options.toml").write_text("min-chars = 5")
    with serving(tmp_path / "data", site.url) as first:
        address = f"{first.api}/deployments/{first.deployment()['id']}"
        saved = first.deployment()["parameters"] | {"variant": "zh-tw", "format": "markdown"}
        first.http.patch(address, json={"parameters": saved}).raise_for_status()
        first.http.post(f"{address}/schedules", json=[{"schedule": {"cron": "0 4 9 * *"}}]).raise_for_status()
        schedules = first.deployment()["schedules"]
    with serving(tmp_path / "data", site.url, "--format", "text", "--config", tmp_path / "options.toml") as second:
        assert len(schedules) == 2 and second.deployment()["schedules"] == schedules
        assert second.deployment()["parameters"] == saved | {"format": "text", "min_chars": 5}
    assert 'in the UI: variant="zh-tw"\n' in second.said and 'format: "markdown" is now "text"' in second.said
