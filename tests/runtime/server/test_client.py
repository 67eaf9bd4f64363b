"""Each test takes the `api` fixture, because Prefect must not be imported before the tests' server is up."""

import uuid

from zhcorpus.runtime.server import environment, launch, serve


def test_logs_are_on_the_server_and_events_are_sent_when_the_block_ends(api, api_session):
    from prefect import flow, get_run_logger
    from prefect.events.worker import EventsWorker

    from zhcorpus.runtime.server.client import reporting_to_server

    @flow
    def logging(line):
        get_run_logger().info(line)

    line, events = uuid.uuid4().hex, EventsWorker.instance()
    with reporting_to_server():
        run = logging(line, return_state=True).state_details.flow_run_id
    logs = api_session.post(f"{api}/logs/filter", json={"logs": {"flow_run_id": {"any_": [str(run)]}}}).json()
    assert line in [log["message"] for log in logs]
    assert EventsWorker.instance() is not events


def test_prefect_knows_each_setting_that_we_give_it(api):
    """Prefect ignores a variable that it does not know, so a renamed setting would go unnoticed."""
    import prefect.settings

    ours = launch.SERVER_SETTINGS | launch.SETTINGS_FOR_ONE_RUN | serve.WORKER_SETTINGS | environment.NO_TELEMETRY
    assert {name for name in ours if not hasattr(prefect.settings, name)} == {"DO_NOT_TRACK"}
