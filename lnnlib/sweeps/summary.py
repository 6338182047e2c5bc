"""One line for each setting of a sweep."""

import pandas as pd

from lnnlib.text.wording import count
from lnnlib.training.status import STATUSES


def per_setting(table: pd.DataFrame) -> pd.DataFrame:
    """How many runs ended each way, and the mean errors of those that did not diverge."""
    counts = pd.get_dummies(table["status"])[list(STATUSES)]
    errors = table[["test_mse", "deviation"]].mask(counts["diverged"], axis="index")
    groups = counts.join(errors).groupby(
        [table[name] for name in _settings(table)], sort=False, observed=True
    )
    return groups.agg(dict.fromkeys(counts, "sum") | dict.fromkeys(errors, "mean")).reset_index()


def describe(table: pd.DataFrame) -> str:
    """`per_setting` as text, under a line that gives what all the settings share."""
    rows = per_setting(table)
    shared = {name: rows[name][0] for name in _settings(table) if rows[name].nunique() == 1}
    title = ", ".join(f"{name} {value}" for name, value in shared.items())
    rows = rows.drop(columns=list(shared)).rename(
        columns={"test_mse": "mean test MSE", "deviation": "mean D"}
    )
    exact = dict.fromkeys(_settings(table), str)  # two settings must never look the same
    lines = [
        f"{len(table):,} runs of {count(table.attrs['steps'])} steps{title and ': '}{title}",
        rows.to_string(index=False, float_format="{:.4g}".format, na_rep="-", formatters=exact),
    ]
    if diverged := rows["diverged"].sum():
        lines.append(f"{diverged:,} diverged, and the means leave them out. A smaller lr may help.")
    return "\n".join(lines)


def _settings(table: pd.DataFrame) -> list[str]:
    return list(table.columns[: table.columns.get_loc("trial")])
