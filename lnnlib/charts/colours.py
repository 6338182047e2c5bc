"""One set of colours for every figure. A depth has the same colour everywhere."""

INK, GREY = "#1f2430", "#8a909c"

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED, PINK = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7"
CATEGORIES = (BLUE, ORANGE, GREEN, PINK, RED, GREY)

# Along matplotlib's "plasma", so that depth can be read from lightness alone.
_DEPTHS = "#0d0887 #3f049c #6300a7 #8707a6 #a62098 #c03a83 #d5546e #e76f5a #f58c46 #fca636".split()  # noqa: SIM905


def depth_colour(depth: int) -> str:
    return _DEPTHS[min(depth, len(_DEPTHS)) - 1]
