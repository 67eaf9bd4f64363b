"""Each test takes the `api` fixture, because Prefect must not be imported before the tests' server is up."""

import inspect

import pytest

from zhcorpus.cli.corpus import parameters_of
from zhcorpus.settings import Settings
from zhcorpus.settings.signatures import expand_settings


@pytest.mark.parametrize(
    "typed",
    [{}, {"level": "char"}, {"split": "zhcorpus"}, {"reserve": 0}, {"common_characters": False}, {"role": ["sep=<#>"]}],
)
def test_a_typed_value_wins_over_the_preset_from_the_form_and_from_the_command(api, typed):
    from zhcorpus.flows.parameters import as_flow_parameter

    flow = expand_settings(Settings, as_flow_parameter)(lambda settings: settings.model_dump())
    form = {name: parameter.default for name, parameter in inspect.signature(flow).parameters.items()}
    wanted = Settings(preset="chat", **typed)
    assert flow(**form) == Settings().model_dump()
    assert flow(**form | {"preset": "chat"} | typed) == flow(**form | parameters_of(wanted)) == wanted.model_dump()
