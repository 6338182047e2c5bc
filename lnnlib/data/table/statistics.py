"""What people call a summary row, and the arithmetic that each name promises."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

# Each takes some rows, with NaN for gaps, and gives a value for each column.
_sum, _mean = partial(np.nansum, axis=0), partial(np.nanmean, axis=0)
_spreads = [partial(np.nanstd, axis=0, ddof=ddof) for ddof in (1, 0)]
_variances = [partial(np.nanvar, axis=0, ddof=ddof) for ddof in (1, 0)]
_quartiles = [partial(np.nanquantile, axis=0, q=quarters / 4) for quarters in range(5)]


def _count(rows: np.ndarray) -> np.ndarray:
    return np.isfinite(rows).sum(axis=0)


TOTAL, MEAN, SD = "total", "mean", "standard deviation"
# Each statistic's labels, and the ways of computing it. A total row often averages its rates.
STATISTICS: dict[str, tuple[str, list[Callable[[np.ndarray], np.ndarray]]]] = {
    TOTAL: (
        r"(.*\W)?((sub)?tota(ls?|le|al|ux)|summ?[ae]?|somme|\w*summe|(ins)?gesamt\w*|итого|всего"
        r"|razem|合计|合計|小計|总计)(\W.*)?|all|alle|overall|world|σ",
        [_sum, _mean],
    ),
    MEAN: (r"(.*\W)?(mean|average|avg|mittelwert|moyenne|media|promedio)(\W.*)?", [_mean]),
    SD: (r"s\.?d|st(an)?d(ard)?\W*(dev\w*)?|st\W*dev", [*_spreads]),
    "variance": (r"var(iance)?", [*_variances]),
    "standard error": (
        r"sem?|st\w*\W*err\w*",
        [lambda rows: _spreads[0](rows) / _count(rows) ** 0.5],
    ),
    "count": (r"n|count", [_count]),
    "minimum": (r"min(imum)?", [_quartiles[0]]),
    "median": (r"median|50%", [_quartiles[2]]),
    "maximum": (r"max(imum)?", [_quartiles[4]]),
    "quartile": (r"[27]5%", [_quartiles[1], _quartiles[3]]),
}
_LABEL = re.compile("|".join(f"(?P<s{i}>{p})" for i, (p, _) in enumerate(STATISTICS.values())))


@lru_cache(maxsize=4096)
def statistic_named(label: str) -> str:
    """The statistic that a cell names, or ""."""
    match = _LABEL.fullmatch(label.strip(" .:*").lower()) if len(label) < 80 else None
    return list(STATISTICS)[int(str(match.lastgroup)[1:])] if match else ""


def rounding(values: np.ndarray, coarsest: float = 1) -> np.ndarray:
    """Half a unit in the last place that each value needs."""
    slack = np.zeros(np.shape(values))
    for places in range(12, -1 - round(np.log10(coarsest)), -1):
        slack[values.round(places) == values] = 0.5 * 10.0**-places
    return slack + 1e-9 * abs(values)
