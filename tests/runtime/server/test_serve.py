import logging
import re
import subprocess
import sys
from pathlib import Path

import datasets
import pytest
import requests
from support.commands import articles, environment, free_port, manifest, run, wait_for
from support.dumps import dump_xml, invented_pages, packed
from support.served import PREFECT, serving
from support.site import DumpSite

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
    (made,) = [each for each in server.runs() if each["parameters"].get("date") == 20201201]
    return made


def test_prefect_deployment_run_makes_a_release_that_loads(server, deployed_run, tmp_path):
    release = server.release_of(deployed_run)
    assert manifest(release)["tokenizer"]["entries"] == 1400
    assert sum(datasets.load_dataset(str(release / "corpus"), cache_dir=tmp_path).num_rows.values()) == 400


def test_the_summary_is_in_the_state_and_the_log(server, deployed_run):
    wait_for(lambda: deployed_run["state"]["message"] in server.log(deployed_run))


def test_the_password_is_needed_and_is_kept_nowhere_but_in_its_file(server, data, deployed_run):
    report = f"{server.ui}/reports/zhwiki/{server.release_of(deployed_run).name}"
    start = f"{server.api}/deployments/{server.deployment()['id']}/create_flow_run"
    assert (requests.post(start, json={}).status_code, requests.get(report).status_code) == (401, 401)
    secret = server.password.partition(":")[2]
    assert secret not in server.said + server.command_lines()
    assert [path.name for path in data.rglob("*") if secret.encode() in content_of(path)] == ["password"]


def content_of(path):
    """A folder has none, and nor has a file that SQLite has just removed."""
    try:
        return path.read_bytes()
    except (IsADirectoryError, FileNotFoundError):
        return b""


def test_every_parameter_has_help_in_the_forms_words(server):
    fields = server.deployment()["parameter_openapi_schema"]["properties"]
    assert all(field["description"] and "--" not in field["description"] for field in fields.values())
    assert (fields["variant"]["enum"], fields["format"]["enum"]) == (["auto", *VARIANTS], ["text", "markdown"])


def test_a_typed_name_stays_and_other_spellings_of_a_variant_still_work(server, small_dump):
    ended = server.ended(server.start("my-test", dump=str(small_dump), no_train=True, variant="zh_TW"))
    assert (ended["name"], ended["state_name"]) == ("my-test", "Completed")


@pytest.mark.parametrize(
    ("parameters", "sentence"),
    [
        ({"vocab_size": 9}, "vocab_size 9 is too small: the fixed tokens alone need 263."),
        ({"dump": "/no/such--date.bz2"}, "/no/such--date.bz2 is not there."),
    ],
)
def test_a_mistake_in_the_form_fails_with_one_sentence(server, parameters, sentence):
    ended = server.ended(server.start(**parameters))
    assert (ended["state_name"], ended["state"]["message"]) == ("Failed", sentence)
    wait_for(lambda: not server.is_working_on(ended))
    assert sentence in server.log(ended, logging.ERROR).splitlines() and "Traceback" not in server.log(ended)


def test_run_finds_the_server_and_its_password_and_earlier_runs_show(server, data):
    env = environment(PREFECT_API_URL=server.api)
    run("run", "--sample", "--data-dir", data, "--no-train", "--variant", "zh-tw", "--format", "markdown", env=env)
    assert "is not there" in run("run", "--dump", "absent.bz2", "--data-dir", data, check=False).stderr
    found = server.runs(name={"any_": ["sample", "sample zh-tw markdown", "absent.bz2"]})
    assert sorted(each["state_type"] for each in found) == ["COMPLETED", "COMPLETED", "FAILED"]


def test_other_sites_and_a_taken_port_are_refused(server, data, site, tmp_path):
    assert server.http.post(f"{server.api}/flows/filter", headers={"Origin": "https://site.example"}).status_code == 403
    taken = run("serve", "--data-dir", tmp_path, "--port", server.port, "--mirror", site.url, check=False)
    assert "another --port" in taken.stderr
    assert "served already" in run("serve", "--data-dir", data, "--mirror", site.url, check=False).stderr


def test_a_run_that_waits_for_a_month_asks_the_site_nothing_once_that_has_a_release(server, site, deployed_run):
    site.requests.clear()
    server.run_deployment("date=2020-12-01", "wait_days=0", "vocab_size=1400")
    assert site.requests == []


def test_the_workers_container_makes_a_dead_scheduled_run_due_and_closes_a_persons(server, data, tmp_path):
    address = f"deployments/{server.deployment()['id']}/create_flow_run"
    dead = {"parameters": {"sample": True, "no_train": True}, "state": {"type": "RUNNING"}}
    by_hand, scheduled = server.post(address, **dead), server.post(address, **dead, idempotency_key="scheduled")
    env = environment(PREFECT_API_URL=server.api, ZHCORPUS_DATA_DIR=str(data))
    (module,) = re.findall(r"python -m (\S+) &&", (ROOT / "docker/compose.yaml").read_text("utf-8"))
    run("-m", module, command=[sys.executable], env=env, cwd=tmp_path)
    assert [server.ended(each)["state_type"] for each in (by_hand, scheduled)] == ["CRASHED", "COMPLETED"]
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600


def test_the_ui_shows_the_shards_and_the_artifacts_and_leads_to_the_report(server, deployed_run, browser):
    login = dict(zip(("username", "password"), server.password.split(":"), strict=True))  # for the report
    page = server.log_in(browser.new_page(http_credentials=login))
    page.goto(f"{server.ui}/v2/runs/flow-run/{deployed_run['id']}")
    for tab, text in ("Task Runs", re.compile("^convert ")), ("Artifacts", "zhwiki-summary"):
        page.get_by_role("tab", name=tab).click()
        page.get_by_text(text).first.wait_for()
    page.get_by_text("zhwiki-report").first.click()
    page.get_by_role("link", name="Open the report").click()
    wait_for(lambda: page.wait_for_timeout(100) or page.context.pages[-1].title().startswith("zhwiki 2020-12-01"), 20)


def test_a_value_that_is_chosen_in_the_form_wins_over_the_preset_even_if_it_is_the_default(server, browser):
    page = server.log_in(browser.new_page())
    page.goto(f"{server.ui}/v2/deployments/deployment/{server.deployment()['id']}/run")

    def given(name):
        """Switch a field from None to a value."""
        field = page.locator(f"xpath=//label[.='{name} (Optional)']/ancestor::*[.//*[@role='tab']][1]")
        field.get_by_role("tab", name="str").click()
        return field.get_by_role("tabpanel")

    given("preset").get_by_role("textbox").fill("chat")
    given("level").get_by_role("button").click()
    page.get_by_role("option", name="char").click()
    with page.expect_response("**/create_flow_run") as started:
        page.get_by_role("button", name="Submit").click()
    settings = manifest(server.release_of(started.value.json()))["settings"]
    assert (settings["level"], settings["split"], settings["reserve"]) == ("char", "gpt4", 32)


def test_prefect_yaml_declares_the_deployment_that_serve_does(server, tmp_path):
    before = server.deployment()
    # Under another name and paused, because with its default mirror it must never run here.
    declared = (ROOT / "prefect.yaml").read_text("utf-8")
    (tmp_path / "prefect.yaml").write_text(
        declared.replace("- name: zhwiki", "- name: copy\n    paused: true"), "utf-8"
    )
    run("--no-prompt", "deploy", "--all", command=PREFECT, env=server.environment(), cwd=tmp_path)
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


def test_what_is_saved_in_the_ui_survives_a_restart_and_reaches_scheduled_runs(site, byte_tokenizer, browser, tmp_path):
    (tmp_path / "options.toml").write_text('contact = "me@corpus.example"')
    with serving(tmp_path / "data", site.url, "--tokenizer", byte_tokenizer, "--min-chars", 213) as first:
        page = first.log_in(browser.new_page())
        page.goto(f"{first.ui}/v2/deployments/deployment/{first.deployment()['id']}")
        page.get_by_role("complementary").get_by_role("button", name="Open menu").click()
        page.get_by_role("menuitem", name="Edit").click()
        page.get_by_role("dialog").get_by_text("alphabet_size").wait_for()
        with page.expect_response(lambda response: response.request.method == "PATCH"):
            page.get_by_role("dialog").get_by_role("button", name="Save").click()
        page.close()
        deployment = first.deployment()
        (schedule,) = deployment["schedules"]
        assert schedule["parameters"]["tokenizer"] is None  # This is what the dialog saves for a field left alone.

        # An earlier version's form had `level` filled in, and saved it with whatever was edited.
        saved, schema = deployment["parameters"] | {"variant": "zh-tw"}, deployment["parameter_openapi_schema"]
        schema["properties"]["level"]["default"] = "char"
        edited = {"parameters": saved | {"format": "markdown", "level": "char"}, "parameter_openapi_schema": schema}
        first.http.patch(f"{first.api}/deployments/{deployment['id']}", json=edited).raise_for_status()

    with serving(tmp_path / "data", site.url, "--format", "text", "--config", tmp_path / "options.toml") as second:
        assert second.deployment()["schedules"] == [schedule]
        assert second.deployment()["parameters"] == saved | {"format": "text", "contact": "me@corpus.example"}
        scheduled = second.fire_schedule("2020-12")
        release = second.release_of(scheduled)
        assert second.ended(scheduled)["name"] == "zhwiki 2020-12-01 zh-tw"
        assert (release / "tokenizer/tokenizer.json").read_bytes() == (byte_tokenizer / "tokenizer.json").read_bytes()
        lengths = [len(article["text"]) for article in articles(release)]
        assert 0 < len(lengths) < 400 and min(lengths) >= 213  # about half are shorter

        early = second.ended(second.fire_schedule("2021-01"))
        (tomorrow,) = second.runs(idempotency_key={"any_": [f"after-{early['id']}"]})
        assert (early["state_name"], tomorrow["parameters"]["tokenizer"]) == ("NotReady", str(byte_tokenizer))
    assert 'variant="zh-tw"' in second.said and 'format: "markdown" is now "text"' in second.said
