"""The files of the user's own that go into a release."""

from zhcorpus.errors import ZhcorpusError
from zhcorpus.inputs.finding import is_pipe
from zhcorpus.inputs.reading import documents
from zhcorpus.io.files import checksum, digest
from zhcorpus.script.user_rules import read_user_rules
from zhcorpus.settings import Settings
from zhcorpus.steps.tokenizing import WIKI, extra_inputs
from zhcorpus.tokenizer.folder import load
from zhcorpus.tokenizer.training.text import weights_of
from zhcorpus.tokenizer.training.trainer import transformers_options


def checksums_of_user_files(settings: Settings) -> tuple[str | None, str]:
    """Return the checksum of the tokenizer that is carried, if any, and one of the user's training files and rules.

    Each file is opened here, so that a fault in it is reported before any work is done.
    """
    for path in filter(None, [*settings.rules, *settings.extra_text, settings.chat_template]):
        if is_pipe(path):
            raise ZhcorpusError(f"{path} is a pipe, and a run reads its files more than once: save it to a file first.")
    rules = [read_user_rules(settings.rules)] if settings.rules else []
    if settings.tokenizer:
        return load(settings.tokenizer).checksum, digest(*rules)
    if settings.no_train:
        return None, digest(*rules)
    weights_of([WIKI, *settings.extra_text], settings)
    files = []
    for source in extra_inputs(settings):
        for file in source.train:
            next(documents([file], source.options), None)
            files.append(file)
    return None, digest(transformers_options(settings), [checksum(file) for file in files], *rules)
