"""Prefect flows: the order of the steps."""

from zhcorpus.runtime.server.environment import set_defaults_for_a_script

# A script that calls a flow with no API set up makes Prefect start a server, and no code of ours runs before that.
set_defaults_for_a_script()
