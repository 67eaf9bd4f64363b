"""Help that lists a command's options under headings."""

from typing import Any

from zhcorpus.cli.command import CheckedCommand

HEADINGS = {
    "Which dump": ("wiki", "date", "mirror", "contact", "dump", "sample", "max_articles"),
    "The release": ("data_dir", "variant", "format", "rules", "no_train", "tokenizer", "keep_dumps", "push"),
    "Articles to leave out": ("min_chars", "exclude_category", "max_similar"),
    "Where and when it runs": ("workers", "dask", "wait_days", "port", "host_name"),
    "Text to train on": ("extra_text", "text_column", "encoding", "weight", "keep_repeats", "train_share", "memory"),
    "The vocabulary": (
        *("preset", "vocab_size", "model", "level", "engine", "split"),
        *("single_digits", "common_characters", "min_frequency", "alphabet_size"),
    ),
    "Special tokens": ("special_token", "added_token", "no_default_tokens", "role", "reserve", "chat_template"),
    "WordPiece": ("lowercase", "strip_accents", "no_split_han"),
}
_ARGUMENTS, _OTHERS = "Arguments", "Other options"


class GroupedHelp(CheckedCommand):
    """Typer groups options only with rich, whose import would be most of the time that --help takes."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in (_ARGUMENTS, *HEADINGS, _OTHERS)}
        for parameter in self.get_params(ctx):
            row = parameter.get_help_record(ctx)
            if row:
                sections[_heading_of(parameter)].append(row)
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def _heading_of(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return _ARGUMENTS
    for heading, names in HEADINGS.items():
        if parameter.name in names:
            return heading
    return _OTHERS
