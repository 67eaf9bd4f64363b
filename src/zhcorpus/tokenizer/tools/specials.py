"""Adding special tokens to any tokenizer."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tokenizers import Tokenizer

from zhcorpus.errors import ZhcorpusError
from zhcorpus.settings import SPARE_TOKEN, check_text, parse_roles
from zhcorpus.tokenizer.folder import TokenizerBundle, load, rename_tokens
from zhcorpus.tokenizer.tools.checkpoint import load_model, save_with_new_rows

_SPARE = re.compile("[0-9]+".join(map(re.escape, SPARE_TOKEN.split("{}"))))


def add_special(
    name: str | Path,
    tokens: Sequence[str] = (),
    *,
    out: str | Path,
    roles: Mapping[str, str] | None = None,
    checkpoint: str | Path | None = None,
) -> dict[str, int]:
    """Add markers, and tokens for roles such as `{"cls_token": "<CLS>"}`. Return the id of each.

    Spare slots are used first. With `checkpoint`, that model is saved beside the tokenizer, with a row for each id.
    """
    new_roles = parse_roles([f"{role}={token}" for role, token in (roles or {}).items()])
    wanted = list(dict.fromkeys([*([tokens] if isinstance(tokens, str) else tokens), *new_roles.values()]))
    if not wanted or not all(check_text(token, "The token").strip() for token in wanted):
        raise ZhcorpusError("Name a token to add, with --token or --role. It cannot be blank.")
    bundle = load(name)
    bundle.destination(out).check()
    model = load_model(checkpoint, bundle.size) if checkpoint else None
    bundle = _in_spare_slots(bundle, wanted)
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
    replace(bundle, roles=bundle.roles | new_roles).save_result(out)
    return ids


def _in_spare_slots(bundle: TokenizerBundle, wanted: Sequence[str]) -> TokenizerBundle:
    """Give the new tokens the ids that --reserve has set aside, as far as those last. A model has rows for them."""
    in_use = {*wanted, *bundle.roles.values()}
    spare = [token for token in bundle.special_tokens if _SPARE.fullmatch(token) and token not in in_use]
    new = [token for token in wanted if bundle.tokenizer.token_to_id(token) is None]
    names = dict(zip(spare, new, strict=False))
    layout = json.loads(bundle.tokenizer.to_str())
    if not names or layout["model"]["type"] == "Unigram":
        return bundle
    rename_tokens(layout, names)
    return replace(bundle, tokenizer=Tokenizer.from_str(json.dumps(layout)))
