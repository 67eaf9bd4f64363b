"""`zhcorpus serve`, and what a user does with its API."""

import datetime
import re
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import requests

from support.commands import ZHCORPUS, environment, free_port, processes_of, run, wait_for

PREFECT = [sys.executable, "-m", "prefect"]


class Served:
    def __init__(self, env, port):
        self._env = env
        self.port, self.ui, self.api = port, f"http://127.0.0.1:{port}", f"http://127.0.0.1:{port}/api"
        self.http = requests.Session()
        self.password = ""
        self.was_killed = False
        self.said = ""  # all that it printed; the notes are there only once it has ended

    def use_password(self, password):
        self.password, self.http.auth = password, tuple(password.split(":", 1))

    def environment(self):
        """That of a shell in which the lines that `serve` prints were run."""
        return environment(PREFECT_API_URL=self.api, PREFECT_API_AUTH_STRING=self.password)

    def log_in(self, page, site=None):
        page.goto(f"{site or self.ui}/v2/")
        page.locator("input[type=password]").fill(self.password)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Deployments").first.wait_for()
        return page

    def get(self, path):
        return self._json(self.http.get(f"{self.api}/{path}"))

    def post(self, path, **body):
        return self._json(self.http.post(f"{self.api}/{path}", json=body))

    def _json(self, response):
        response.raise_for_status()
        return response.content and response.json()

    def deployment(self):
        return self.get("deployments/name/corpus/zhwiki")

    def runs(self, **flow_runs):
        return self.post("flow_runs/filter", flow_runs=flow_runs)

    def start(self, name=None, **parameters):
        """As the UI's form does."""
        body = {"parameters": parameters} | ({"name": name} if name else {})
        return self.post(f"deployments/{self.deployment()['id']}/create_flow_run", **body)

    def ended(self, run):
        def final():
            found = self.get(f"flow_runs/{run['id']}")
            return found["state_type"] in ("COMPLETED", "FAILED", "CRASHED") and found

        return wait_for(final, 180, pause=0.5)

    def release_of(self, run):
        """Wait for a run, and return the release that it names."""
        state = self.ended(run)["state"]
        assert state["name"] == "Completed", state["message"]
        return Path(re.search(r"(?m)^Report +(.*)/report.html", state["message"])[1])

    def is_working_on(self, run):
        with suppress(psutil.NoSuchProcess):
            return any(run["id"] in process.environ().values() for process in processes_of(self._env))
        return True

    def command_lines(self):
        lines = []
        for process in processes_of(self._env):
            with suppress(psutil.NoSuchProcess):
                lines += process.cmdline()
        return " ".join(lines)

    def log(self, run, level=0):
        lines = self.post("logs/filter", logs={"flow_run_id": {"any_": [run["id"]]}, "level": {"ge_": level}})
        return "\n".join(line["message"] for line in lines)

    def fire_schedule(self, month):
        """Have Prefect's scheduler make the run of a past month, such as 2020-03. It is due at once."""
        span = {"start_time": f"{month}-01T00:00:00Z", "end_time": f"{month}-28T00:00:00Z"}
        self.post(f"deployments/{self.deployment()['id']}/schedule", **span, min_runs=1)
        (run,) = self.runs(expected_start_time={"after_": span["start_time"], "before_": span["end_time"]})
        return run

    def next_day(self, run):
        """Start now the run that `run` has scheduled for tomorrow."""
        now = datetime.datetime.now(datetime.UTC)
        (later,) = self.runs(idempotency_key={"any_": [f"after-{run['id']}"]})
        assert datetime.datetime.fromisoformat(later["expected_start_time"]) > now + datetime.timedelta(hours=23)
        due = {"type": "SCHEDULED", "state_details": {"scheduled_time": now.isoformat()}}
        self.post(f"flow_runs/{later['id']}/set_state", state=due, force=True)
        return later

    def run_deployment(self, *parameters):
        words = ["deployment", "run", "corpus/zhwiki", "--watch", "--watch-interval", "1"]
        run(*words, *(f"--param={each}" for each in parameters), command=PREFECT, env=self.environment())

    def kill(self):
        """As a power cut does."""
        self.was_killed = True
        for process in processes_of(self._env):
            with suppress(psutil.NoSuchProcess):
                process.kill()


@contextmanager
def serving(data_dir, mirror, *options, command=ZHCORPUS, **variables):
    """Afterwards, SIGTERM must end everything."""
    env, port = environment(**variables), free_port()
    words = ["serve", "--data-dir", data_dir, "--port", port, "--mirror", mirror, *options]
    with subprocess.Popen(
        [*command, *map(str, words)], env=env, cwd=data_dir.parent, stdout=subprocess.PIPE, text=True
    ) as process:
        served = Served(env, port)
        try:
            for line in process.stdout:
                served.said += line
                if "prefect deployment run" in line:
                    break
            assert f"  export PREFECT_API_URL={served.api}\n" in served.said
            chosen = variables.get("PREFECT_SERVER_API_AUTH_STRING")
            served.use_password(chosen or (data_dir / ".prefect/password").read_text("utf-8").strip())
            yield served
        finally:
            process.terminate()
            served.said += process.stdout.read()
    assert process.returncode == 0 or served.was_killed
    wait_for(lambda: not processes_of(env), 5)
