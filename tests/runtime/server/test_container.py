"""The compose file. test_serve.py runs the module that its worker starts with."""

from pathlib import Path

import yaml
from uvicorn.importer import import_from_string

from zhcorpus.runtime.server.guard import prefect_server

SERVICES = yaml.safe_load((Path(__file__).parents[3] / "docker/compose.yaml").read_bytes())["services"]


def test_only_the_guarded_server_is_published_and_only_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert published == {"server": ["127.0.0.1:4200:4200"]}
    assert import_from_string(SERVICES["server"]["command"][2]) is prefect_server


def test_the_database_and_dask_are_on_no_network_that_the_host_can_reach():
    assert SERVICES["postgres"]["network_mode"] == "none"
    for name in "dask-scheduler", "dask-worker":
        assert SERVICES[name]["network_mode"] == "service:worker"
        assert "--host=127.0.0.1" in SERVICES[name]["command"]
