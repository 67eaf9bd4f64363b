"""Loading through transformers, with each failure explained in one sentence."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import requests

from zhcorpus.errors import ZhcorpusError


@cache
def _hub_is_reachable() -> bool:
    """Whether the hub can be reached. transformers would retry for a minute before it gives up or uses its cache."""
    from huggingface_hub import constants

    if constants.HF_HUB_OFFLINE:
        return False
    try:
        requests.head(constants.ENDPOINT, timeout=(4, 60))
    except requests.RequestException:
        return False
    return True


def from_hub(loader: str, name: str, **options: Any) -> Any:
    """Load a folder or a name on the hub with `loader`, which names a class of transformers."""
    is_path = name.startswith((".", "/", "~")) or name.count("/") > 1
    if is_path and not Path(name).is_dir():
        raise ZhcorpusError(f"{name} is not a folder.")
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")
    import transformers

    offline = not Path(name).is_dir() and not _hub_is_reachable()
    try:
        return getattr(transformers, loader).from_pretrained(
            name, trust_remote_code=False, local_files_only=offline, **options
        )
    except Exception as error:  # each of its backends has exceptions of its own
        cause = str(error).strip().partition("\n")[0].partition(". ")[0][:200]
        if Path(name).is_dir():
            raise ZhcorpusError(f"transformers cannot load the folder {name} ({cause}).") from error
        raise ZhcorpusError(
            f"{name} is not a folder, and the hub did not give it ({cause}): check the name, "
            "or reach the hub through HTTPS_PROXY or HF_ENDPOINT."
        ) from error
