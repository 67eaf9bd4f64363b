"""Messages as the UI shows them, where options have the names of the form's fields."""

import re

from zhcorpus.settings.corpus import Settings

_OPTION = re.compile(r"(?<![\w/.-])--([a-z]+(?:-[a-z]+)*)")


def in_the_forms_words(message: str) -> str:
    """Rename each option in a message: `--vocab-size` is the parameter `vocab_size`."""

    def parameter(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        return name if name in Settings.model_fields else option[0]

    return _OPTION.sub(parameter, message)
