"""`run`, `download` and `serve`."""

import contextlib
import os
import shlex
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from zhcorpus.cli.config import Config
from zhcorpus.cli.options import with_options
from zhcorpus.cli.terminal import bars, say, warn
from zhcorpus.io import proxies
from zhcorpus.settings import Options, Settings, SiteSettings


def parameters_of(settings: Options) -> dict[str, Any]:
    return settings.model_dump(mode="json", exclude_defaults=True)


@with_options(Settings)
def run(settings: Settings, config: Config = None) -> None:
    """Turn a dump into a release: a Parquet corpus and a tokenizer."""
    make_release(settings)


def make_release(settings: Settings) -> Path:
    from zhcorpus.runtime.server.connect import prefect_api

    def compiling() -> contextlib.AbstractContextManager[None]:
        from zhcorpus.runtime.compiling import compiling_ahead

        return compiling_ahead(settings.trains)

    started = time.monotonic()
    os.environ.update(settings.login_environment)
    with prefect_api(settings.data_dir, warn, preload="zhcorpus.flows.corpus", beside=compiling), bars():
        from zhcorpus.flows.corpus import corpus

        state = corpus(**parameters_of(settings), return_state=True)
        path = state.result()
    say("", f"Finished in {time.monotonic() - started:.0f} s.", state.message or "")
    return Path(path)


@with_options(SiteSettings)
def download(settings: SiteSettings) -> None:
    """Fetch and verify a dump, with its checksums beside it, and do nothing more."""
    from zhcorpus.runtime.server.connect import prefect_api

    os.environ.update(settings.login_environment)
    with prefect_api(settings.data_dir, warn, preload="zhcorpus.flows.download"), bars():
        from zhcorpus.flows.download import download as flow

        paths = flow(**parameters_of(settings))
    command = shlex.join(["zhcorpus", "run", *(word for path in paths for word in ("--dump", path))])
    say(f"The dump is in {Path(paths[0]).parent}. Copy the whole folder to use it elsewhere.", f"  {command}")


@with_options(Settings)
def serve(
    settings: Settings,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 4200,
    host_name: Annotated[
        str | None, typer.Option(help="The name under which a proxy such as nginx offers the UI. It needs a password.")
    ] = None,
    config: Config = None,
) -> None:
    """Start the Prefect UI, a worker and the monthly deployment corpus/zhwiki.

    The options of `run` that you give become the deployment's defaults. Its other defaults and its schedules stay.
    """
    from zhcorpus.runtime.server.serve import serve as serve_until_stopped

    def on_ready(api: str, notes: list[str]) -> None:
        # Prefect's own command would send its requests for 127.0.0.1 to the proxy.
        bypass = "no_proxy='*' " if proxies.any_is_set() else ""
        public = f", and at https://{host_name} through your proxy" if host_name else ""
        say(
            f"The Prefect UI is at {api.removesuffix('/api')}{public}. Ctrl-C stops everything. In another shell:",
            f"  export PREFECT_API_URL={api}",
            f"  {bypass}prefect deployment run corpus/zhwiki --watch",
            *notes,
        )

    os.environ.update(settings.login_environment)
    parameters = settings.model_dump(mode="json", exclude_unset=True)
    with contextlib.suppress(KeyboardInterrupt):
        serve_until_stopped(settings.data_dir, port, host_name, _load_flow, parameters, on_ready, warn)


def _load_flow() -> Any:
    from zhcorpus.flows.corpus import corpus

    return corpus
