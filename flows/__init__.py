"""Prefect flows: the order of the steps."""

from zhcorpus.runtime.server.environment import turn_telemetry_off_by_default

# A script that calls a flow with no API set up makes Prefect start a server, and no code of ours runs before that.
turn_telemetry_off_by_default()
