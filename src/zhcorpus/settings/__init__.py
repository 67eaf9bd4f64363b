"""Every setting, once: its default, bounds and help. The commands and the flow take their parameters from here."""

from zhcorpus.settings.base import Options, check_text
from zhcorpus.settings.corpus import VARIANT_HELP, Settings, destination
from zhcorpus.settings.export import ExportSettings
from zhcorpus.settings.site import SiteSettings
from zhcorpus.settings.tokenizer import (
    CHATML,
    DEFAULT_ROLES,
    SPARE_TOKEN,
    EncodeSettings,
    TextOptions,
    TrainSettings,
    parse_roles,
)

__all__ = [
    "CHATML",
    "DEFAULT_ROLES",
    "SPARE_TOKEN",
    "VARIANT_HELP",
    "EncodeSettings",
    "ExportSettings",
    "Options",
    "Settings",
    "SiteSettings",
    "TextOptions",
    "TrainSettings",
    "check_text",
    "destination",
    "parse_roles",
]
