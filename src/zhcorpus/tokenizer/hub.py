"""Loading through transformers, with one sentence for each failure."""

import os
from pathlib import Path
from typing import Any

from zhcorpus.errors import ZhcorpusError


def from_hub(loader: str, name: str, **options: Any) -> Any:
    """`loader` is a class of transformers, and `name` a folder or a name on the hub."""
    is_path = name.startswith((".", "/", "~")) or name.count("/") > 1
    if is_path and not Path(name).is_dir():
        raise ZhcorpusError(f"{name} is not a folder.")
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")
    import transformers

    try:
        return getattr(transformers, loader).from_pretrained(name, trust_remote_code=False, **options)
    except Exception as error:  # each of its backends has exceptions of its own
        cause = str(error).strip().partition("\n")[0].partition(". ")[0][:200]
        if Path(name).is_dir():
            raise ZhcorpusError(f"transformers cannot load the folder {name} ({cause}).") from error
        raise ZhcorpusError(
            f"{name} is not a folder, and the hub did not give it ({cause}): check the name, "
            "or reach the hub through HTTPS_PROXY or HF_ENDPOINT."
        ) from error
