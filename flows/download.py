"""Fetching a dump alone, for a machine that will not process it."""

from prefect import flow

from zhcorpus.flows.parameters import as_flow_parameter, failing_in_one_sentence, run_name
from zhcorpus.settings import SiteSettings
from zhcorpus.settings.signatures import expand_settings
from zhcorpus.steps.plan import releases_of
from zhcorpus.tasks import fetch
from zhcorpus.tasks.reporting import RunProgress, note


@flow(name="download", flow_run_name=run_name, persist_result=False, validate_parameters=False)
@failing_in_one_sentence
@expand_settings(SiteSettings, as_flow_parameter)
def download(settings: SiteSettings) -> list[str]:
    """Download and verify a Wikipedia dump. Returns the paths of its files."""
    source = fetch.find_on_site(settings, settings.date)
    with releases_of(settings, source.wiki).locked(note):
        return [str(path) for path in fetch.download_dump(source, settings, RunProgress())]
