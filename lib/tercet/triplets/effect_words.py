"""Effects in words, for the console and the report."""

import math
from collections.abc import Mapping
from typing import Any

RAISES, LOWERS, CANNOT_TELL, NO_EVIDENCE = "raises", "lowers", "cannot tell", "no evidence"
_WHEN = {"next reading": "at the next reading", "following hours": "per reading in the following hours"}


def number_format(width: float) -> str:
    """As many decimals as show an interval this wide to two digits."""
    return f",.{max(0, 1 - math.floor(math.log10(width))) if width > 0 else 0}f"


def sentence(effect: Mapping[str, Any]) -> str:
    """A row of `effects` that raises or lowers its concept."""
    spec = number_format(effect["effect_high"] - effect["effect_low"])
    near, far = sorted((abs(effect["effect_low"]), abs(effect["effect_high"])))
    size = f"{abs(effect['effect']):{spec}} {effect['unit'] or ''}".strip()
    change = f"{effect['event']} {effect['finding']} {effect['concept']} by {size} ({near:{spec}} to {far:{spec}})"
    return f"{change} {_WHEN[effect['horizon']]}"
