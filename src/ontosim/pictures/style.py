"""What all pictures share."""

import textwrap
from collections.abc import Mapping
from typing import Any

from ontosim.io.output import printable

BLUE, ORANGE, RED, GREY = "#2f6fb3", "#e8820c", "#b3202c", "#9aa4af"


def short(text: str, most: int = 48) -> str:
    text = printable(text)
    return text if len(text) <= most else text[: most - 1] + "…"


def wrapped(text: str, width: int, lines: int) -> str:
    return textwrap.fill(printable(text), width, max_lines=lines, placeholder="…")


def method(settings: Mapping[str, Any]) -> str:
    """What made the scores, for a title."""
    measure = " with ".join(str(settings[k]) for k in ("measure", "combine") if settings.get(k))
    source = f"{settings.get('source', '')} {settings.get('release', '')}".strip()
    ic = settings.get("ic") and f"{settings['ic']} IC"
    return printable(", ".join(filter(None, [measure, ic, source])))
