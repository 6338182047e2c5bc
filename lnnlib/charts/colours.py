"""One set of colours for every figure. A depth has the same colour everywhere."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

INK, GREY = "#1f2430", "#8a909c"

# Okabe and Ito's colours, which readers with colour blindness can tell apart. Their vermilion
# passes for orange, and captions name colours, so the red is matplotlib's.
BLUE, ORANGE, GREEN, RED, PINK = "#0072b2", "#e69f00", "#009e73", "#d62728", "#cc79a7"
CATEGORIES = (BLUE, ORANGE, GREEN, PINK, RED, GREY)

# Along matplotlib's "plasma", so that depth can be read from lightness alone.
_DEPTHS = "#0d0887 #3f049c #6300a7 #8707a6 #a62098 #c03a83 #d5546e #e76f5a #f58c46 #fca636".split()  # noqa: SIM905

# Plasma ends in a yellow too pale for paper, so deeper networks darken again, through green.
_DEEP = {15: "#a9a818", 20: "#4fa83d", 30: "#12908e", 40: "#2b5f8a", 50: "#22303c"}


@cache
def depth_colour(depth: int) -> str:
    return _blend([depth], dict(enumerate(_DEPTHS, 1)) | _DEEP)[0]


def signed_colours(shares: Any) -> list[str]:
    """Blue at -1, white at 0 and red at 1."""
    return _blend(shares, {-1: BLUE, 0: "#ffffff", 1: RED})


def _blend(places: Any, stops: Mapping[int, str]) -> list[str]:
    channels = zip(*(bytes.fromhex(colour[1:]) for colour in stops.values()), strict=True)
    mixed = np.rint([np.interp(places, list(stops), one) for one in channels]).astype(int)
    return [f"#{bytes(colour).hex()}" for colour in mixed.T.tolist()]
