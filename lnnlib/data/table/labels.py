"""What people call a summary row, and the arithmetic that each name promises."""

import re
from collections.abc import Callable

import numpy as np

Statistic = Callable[[np.ndarray], np.ndarray]  # of each column of some rows, with NaN for gaps


def _sum(rows: np.ndarray) -> np.ndarray:
    return np.nansum(rows, axis=0)


def _mean(rows: np.ndarray) -> np.ndarray:
    return np.nanmean(rows, axis=0)


def _count(rows: np.ndarray) -> np.ndarray:
    return np.isfinite(rows).sum(axis=0)


def _spread(ddof: int) -> Statistic:
    return lambda rows: np.nanstd(rows, axis=0, ddof=ddof)


def _quantile(share: float) -> Statistic:
    return lambda rows: np.nanquantile(rows, share, axis=0)


TOTAL = "total"
# Each statistic's labels, and the ways of computing it. A total row often averages its rates.
STATISTICS: dict[str, tuple[str, list[Statistic]]] = {
    TOTAL: (
        r"(.*\W)?((sub)?tota(ls?|le|al|ux)|summ?[ae]?|somme|\w*summe|(ins)?gesamt\w*|итого|всего"
        r"|razem|合计|合計|小計|总计)(\W.*)?|all|alle|overall|world|σ",
        [_sum, _mean],
    ),
    "mean": (r"(.*\W)?(mean|average|avg|mittelwert|moyenne|media|promedio)(\W.*)?", [_mean]),
    "standard deviation": (r"s\.?d|st(an)?d(ard)?\W*(dev\w*)?|st\W*dev", [_spread(1), _spread(0)]),
    "variance": (r"var(iance)?", [lambda r: _spread(1)(r) ** 2, lambda r: _spread(0)(r) ** 2]),
    "standard error": (r"sem?|st\w*\W*err\w*", [lambda r: _spread(1)(r) / np.sqrt(_count(r))]),
    "count": (r"n|count", [_count]),
    "minimum": (r"min(imum)?", [_quantile(0)]),
    "median": (r"median|50%", [_quantile(0.5)]),
    "maximum": (r"max(imum)?", [_quantile(1)]),
    "quartile": (r"[27]5%", [_quantile(0.25), _quantile(0.75)]),
}
_LABEL = re.compile("|".join(f"(?P<s{i}>{p})" for i, (p, _) in enumerate(STATISTICS.values())))


def statistic_named(label: str) -> str | None:
    match = _LABEL.fullmatch(label.strip(" .:*").lower()) if len(label) < 80 else None
    return list(STATISTICS)[int(str(match.lastgroup)[1:])] if match else None


def rounding(values: np.ndarray) -> np.ndarray:
    """Half a unit in the last place that each value needs."""
    slack = np.zeros(np.shape(values))
    for places in range(12, -1, -1):
        slack[values.round(places) == values] = 0.5 * 10.0**-places
    return slack + 1e-9 * abs(values)
