"""Adding special tokens to any tokenizer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from zhcorpus.errors import ZhcorpusError
from zhcorpus.settings import parse_roles
from zhcorpus.tokenizer.folder import check_destination, load
from zhcorpus.tokenizer.tools.checkpoint import load_model, save_with_new_rows


def add_special(
    name: str | Path,
    tokens: Sequence[str] = (),
    *,
    out: str | Path,
    roles: Mapping[str, str] | None = None,
    checkpoint: str | Path | None = None,
) -> dict[str, int]:
    """Add markers, and tokens for roles such as `{"cls_token": "<CLS>"}`. Return the id of each.

    With `checkpoint`, that model is saved beside the tokenizer, with a row for every new id.
    """
    new_roles = parse_roles([f"{role}={token}" for role, token in (roles or {}).items()])
    wanted = list(dict.fromkeys([*([tokens] if isinstance(tokens, str) else tokens), *new_roles.values()]))
    if not wanted or not all(token.strip() for token in wanted):
        raise ZhcorpusError("Name a token to add, with --token or --role. It cannot be blank.")
    check_destination(Path(out))
    bundle = load(name)
    model = load_model(checkpoint, bundle.size) if checkpoint else None
    bundle.tokenizer.add_special_tokens([token for token in wanted if token not in bundle.special_tokens])
    ids = {token: bundle.special_tokens[token] for token in wanted}
    for token, number in ids.items():
        decoded = bundle.tokenizer.decode([number], skip_special_tokens=False)
        if decoded.strip() != token.strip():
            raise ZhcorpusError(
                f"This tokenizer would decode {token!r} as {decoded!r}: choose a marker in ASCII or Chinese."
            )
    if model:
        save_with_new_rows(model, bundle.size, {}, Path(out))
    replace(bundle, roles=bundle.roles | new_roles).save(Path(out))
    return ids
