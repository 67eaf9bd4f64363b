"""What the classes and styles of an element say about it: a box, navigation, hidden, or perhaps prose."""

import re
from functools import lru_cache

from zhcorpus.wikitext.data import table
from zhcorpus.wikitext.losses import Reason

HIDDEN, ERROR, CITATION = "hidden", "error", "citation"
# Each class, and a reason to drop it or one of the three words above. The earlier ones win.
_CLASSES = {name: verdict for verdict, names in table("vocabulary")["classes"].items() for name in names.split()}
_ROLES = {"navigation": Reason.NAVIGATION, "note": Reason.NAVIGATION}
_ATTRIBUTE = re.compile(r"""\b(class|style|role)\s*=\s*(?:"([^"]*)|'([^']*)|(\S*))""")
MAX_ATTRIBUTES = 1000


def attributes_of(text: str) -> dict[str, str]:
    """An element's class, style and role, in lower case."""
    found = _ATTRIBUTE.findall(text[:MAX_ATTRIBUTES].lower())
    return {name: double or single or bare for name, double, single, bare in found}


@lru_cache(maxsize=1 << 12)
def why_aside(attributes: str) -> tuple[str, str] | None:
    """Why an element with these attributes is no prose, and the class or style that says so."""
    found = attributes_of(attributes)
    classes = found.get("class", "").split()
    for name in _CLASSES:
        if name in classes:
            return _CLASSES[name], name
    if found.get("role") in _ROLES:
        return _ROLES[found["role"]], found["role"]

    style = found.get("style", "").replace(" ", "")
    can_be_opened = "navcontent" in classes or "mw-collapsible-content" in classes
    if ("display:none" in style and not can_be_opened) or "visibility:hidden" in style:
        return HIDDEN, "display:none"
    if "position:absolute" in style:
        return Reason.CAPTION, "position:absolute"  # This is how labels are put on a map.
    return None
