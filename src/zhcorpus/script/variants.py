"""The names that `variant` accepts."""

from zhcorpus.errors import ZhcorpusError

WIKI_VARIANTS = ("zh-cn", "zh-hans", "zh-tw", "zh-hk", "zh-hant")

# Each OpenCC configuration, and the variant that it picks from markup such as `-{zh-cn:软件; zh-tw:軟體}-`.
CONFIGURATIONS = {
    "hk2s": "zh-hans",
    "s2hk": "zh-hk",
    "s2t": "zh-hant",
    "s2tw": "zh-tw",
    "s2twp": "zh-tw",
    "t2hk": "zh-hk",
    "t2s": "zh-hans",
    "t2tw": "zh-tw",
    "tw2s": "zh-hans",
    "tw2sp": "zh-cn",
}
VARIANTS = (*WIKI_VARIANTS, "none", *CONFIGURATIONS)


def variant_name(spelling: str) -> str:
    """The usual name of a variant: `zh_CN` is `zh-cn`."""
    name = spelling.strip().lower().replace("_", "-").removesuffix(".json")
    if name not in VARIANTS:
        raise ZhcorpusError(f"Unknown variant {spelling!r}: choose one of {', '.join(VARIANTS)}.")
    return name


def markup_side(variant: str) -> str:
    """The side that `variant` takes where a page offers a choice, as in `-{zh-cn:甲;zh-tw:乙}-`."""
    if variant in WIKI_VARIANTS:
        return variant
    return CONFIGURATIONS.get(variant, "zh")
