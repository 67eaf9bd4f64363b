"""The converter that each variant stands for."""

from collections.abc import Callable
from functools import cache, partial

from zhcorpus.script.mixed import to_simplified, to_traditional
from zhcorpus.script.opencc import apply_configuration
from zhcorpus.script.variants import CONFIGURATIONS, variant_name


@cache
def converter(variant: str) -> Callable[[str], str]:
    match variant_name(variant):
        case "none":
            return str
        case "zh-cn" | "zh-hans":
            return to_simplified
        case name if name in CONFIGURATIONS:
            return partial(apply_configuration, name)
        case name:
            return partial(to_traditional, variant=name)
