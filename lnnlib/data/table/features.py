"""Which columns to predict from, when the reader does not say."""

import re
from collections.abc import Sequence

import numpy as np

from .cells import shown
from .column import DATES, EMPTY, TEXT, Column

INDEX, MIXED, SPARSE = "a row index", "mixed with words", "mostly empty"
_ID = re.compile(r"(.* )?(id|uid|uuid|identifier)|id .*|(zip|postal|post) ?code")
_ROW = re.compile(
    r"#|idx|index|key|rows?|row ?names?|unnamed: 0|(s|sl|sr|lfd)?\W*(no|nr|num|number|№)\.?"
    r"|(obs|observation|case|record|serial|seq|sample|subject|participant|respondent|patient|person"
    r"|student|customer|user|employee|passenger|order|invoice|item|product|entry|row|roll|line)"
    r"(\W*(id|no|nr|num|number|#)\.?)?"
)


def default_features(columns: Sequence[Column], target: Column | None) -> dict[str, str]:
    """Why each column but `target` is left out, or "" if it is not."""
    known = np.isfinite(target.values) if target else slice(None)
    reasons = {
        column.name: _why_left_out(column, known, columns)
        for column in columns
        if column is not target
    }
    # With nothing else to predict from, these are what the reader must mean.
    for last_resort in SPARSE, DATES, INDEX:
        if all(why and not why.startswith(MIXED) for why in reasons.values()):
            reasons |= {
                column.name: ""
                for column in columns
                if reasons.get(column.name) == last_resort and not _ID.fullmatch(_words(column))
            }
    return reasons


def _why_left_out(column: Column, known: np.ndarray | slice, columns: Sequence[Column]) -> str:
    if column.kind in (TEXT, EMPTY, DATES):
        return column.kind
    values, name = column.values, _words(column)
    if np.isinf(values).any():
        row = int(np.isinf(values).argmax())
        return f"{MIXED}, such as {shown(column.cell(row))} on line {column.lines[row]}"
    if _ID.fullmatch(name) and (np.nan_to_num(values) % 1 == 0).all():
        return INDEX if _is_key(values) else "an identifier"
    if _ROW.fullmatch(name) and _is_key(values):
        return INDEX
    if column is columns[0] and not name and _is_unnamed_index(values, columns):
        return INDEX
    gaps = np.isnan(values)[known]
    return SPARSE if gaps.sum() > len(gaps) / 2 else ""


def _words(column: Column) -> str:
    """PassengerId and passenger_id both give "passenger id"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w)[_.-](?=\w)", " ", column.labels[0]).lower()


def _is_key(values: np.ndarray) -> bool:
    return bool((values == values.round()).all()) and len(np.unique(values)) == len(values)


def _is_unnamed_index(values: np.ndarray, columns: Sequence[Column]) -> bool:
    """pandas and R leave their index without a name. With no header at all, it has to count."""
    if any(column.labels[0] for column in columns):
        return _is_key(values) and not 1800 <= values.min() <= values.max() <= 2100  # years
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())
