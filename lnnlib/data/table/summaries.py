"""Rows that sum up other rows. It takes a label and the arithmetic; one alone is a question."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import numpy as np

from .account import ranges
from .cells import shown
from .column import NUMBERS, Column
from .labels import STATISTICS, TOTAL, rounding, statistic_named
from .unlabelled import suspects

YES, UNCLEAR, NO = 2, 1, 0


@dataclass
class Findings:
    proven: dict[int, str] = field(default_factory=dict)  # line: the statistic that it is
    doubts: list[tuple[np.ndarray, str]] = field(default_factory=list)  # lines, and the cause
    notes: list[str] = field(default_factory=list)

    def check(self, lines: np.ndarray, used: np.ndarray) -> None:
        """Refuse to go on if one of the lines that are in use is in doubt."""
        for doubted, cause in self.doubts:
            if used[np.searchsorted(lines, doubted)].any():
                listed, plural = ranges(doubted, 30), "s" * (len(doubted) > 1)
                cures = f"give --skip {listed} for a summary, or --keep {listed} for data"
                if listed.endswith("…"):
                    cures = f"remove them, or give --keep {doubted[0]}-{doubted[-1]} for data"
                raise ValueError(f"line{plural} {ranges(doubted)}: {cause}; {cures}")


def find_summaries(columns: Sequence[Column]) -> Findings:
    found, lines, kept = Findings(), columns[0].lines, list(columns[0].hints.keep)
    numeric = [column.written for column in columns if column.kind == NUMBERS]
    labels = {row: label for column in columns for row, label in _labels(column).items()}
    views: list[slice | np.ndarray] = [slice(None)]
    with warnings.catch_warnings(action="ignore"):  # a column may be empty in some rows
        if numeric and 0 < len(labels) < len(lines):
            judge = _Judge(np.column_stack(numeric), labels)
            _judge_labels(judge, lines, found)
            rest = ~np.isin(lines, list(found.proven))
            # A labelled row at either end, summary or not, must not hide one without a label.
            views = [rest, rest & judge.core] if (rest & ~judge.core).any() else [rest]
        for rows in views if numeric else []:
            for suspected, cause in suspects([column[rows] for column in numeric]):
                # First, since a row that does not quite agree may do so once these are gone.
                found.doubts.insert(0, (np.setdiff1d(lines[rows][suspected], kept), cause))
    return found


def _labels(column: Column) -> dict[int, str]:
    named, kept = cache(statistic_named), column.hints.keep
    return {r: cell for r, cell in column.words() if named(cell) and column.lines[r] not in kept}


def _judge_labels(judge: "_Judge", lines: np.ndarray, found: Findings) -> None:
    def record(rows: list[int], verdict: int) -> None:
        label = judge.labels[rows[0]]
        name = statistic_named(label)
        if verdict == YES:
            found.proven |= dict.fromkeys(lines[rows].tolist(), str(name))
        elif verdict == UNCLEAR:
            cause = f"{shown(label)} may be the {name} of other rows, but does not quite agree"
            found.doubts.append((lines[rows], cause))
        judge.core[rows] = verdict == NO

    # Inside the table, rows that share a label stand or fall together: subtotals, or a category.
    categories = set()
    for label, rows in judge.inner_rows().items():
        verdicts = [judge.verdict(row) for row in rows[:20]]
        verdicts += map(judge.verdict, rows[20:] if sum(map(bool, verdicts)) > 5 else [])
        is_doubtful = sum(map(bool, verdicts)) > len(rows) / 2
        record(rows, YES if verdicts.count(YES) == len(rows) else UNCLEAR if is_doubtful else NO)
        categories |= set() if is_doubtful else {label}
    for block in judge.ends:
        if block and judge.labels[block[0]] in categories and judge.verdict(block[0]) != YES:
            record([block.pop(0)], NO)
    # At its ends, each row is judged alone, but Mean above SD is no pair of names.
    verdicts_at_ends = [[judge.verdict(row) for row in block] for block in judge.ends]
    for block, verdicts in zip(judge.ends, verdicts_at_ends, strict=True):
        for row, verdict in zip(block, verdicts, strict=True):
            if verdict or len(block) > 1:
                record([row], verdict or UNCLEAR)
            else:
                label = judge.labels[row]
                found.notes.append(
                    f"Line {lines[row]}, {shown(label)}, is not the {statistic_named(label)} of the"
                    " other rows, so it was read as data."
                )


class _Judge:
    """Compares a labelled row with the unlabelled runs beside it, and with the whole table."""

    def __init__(self, values: np.ndarray, labels: dict[int, str]) -> None:
        values[np.isinf(values)] = np.nan
        self.values, self.labels = values, labels
        self.ends = [self._end(range(len(values))), self._end(range(len(values))[::-1])]
        self.core = np.ones(len(values), bool)  # the rows that are data, as far as we know
        self.core[[*self.ends[0], *self.ends[1]]] = False
        plain = np.delete(np.arange(len(values)), list(labels))
        breaks = np.flatnonzero(np.diff(plain) > 1)
        self.starts, self.stops = plain[np.r_[0, breaks + 1]], plain[np.r_[breaks, -1]] + 1
        pairs = pairwise(sorted(labels))
        self.in_runs = {labels[a] for a, b in pairs if b == a + 1 and labels[a] == labels[b]}
        self.repeated = {label for label, rows in self._by_label(labels).items() if len(rows) > 1}

    def _end(self, rows: range) -> list[int]:
        """The rows at one end that each have a label of their own, innermost first."""
        block: dict[str, int] = {}
        for row in rows:
            if row not in self.labels or self.labels[row] in block:
                break
            block[self.labels[row]] = row
        return list(block.values())[::-1]

    def _by_label(self, rows: dict[int, str]) -> dict[str, list[int]]:
        grouped = defaultdict(list)
        for row in sorted(rows):
            grouped[rows[row]].append(row)
        return grouped

    def inner_rows(self) -> dict[str, list[int]]:
        return self._by_label({row: label for row, label in self.labels.items() if self.core[row]})

    def verdict(self, row: int) -> int:
        label, values = self.labels[row], self.values[row]
        name, at_end = str(statistic_named(label)), row in self.ends[0] or row in self.ends[1]
        if not at_end and name not in (TOTAL, "mean") and label not in self.repeated:
            return NO  # Max is a name, and SD a state
        after = int(np.searchsorted(self.starts, row))
        beside = slice(max(0, after - 1), after + 1)
        runs = [
            self.values[a:b] for a, b in zip(self.starts[beside], self.stops[beside], strict=True)
        ]
        groups = [run for run in runs if len(run) > 1 or name == TOTAL]
        groups += [self.values[self.core]] if at_end and self.core.any() else []
        verdict = max((_compare(values, rows, name, at_end) for rows in groups), default=NO)
        # Far above all its neighbours, it is the total of something, if not of just these.
        above = (abs(values) > 1.5 * np.nanmax(abs(np.vstack(runs)), axis=0)).sum()
        towers = above > (0 if label not in self.repeated else np.isfinite(values).sum() / 2)
        return max(verdict, int(name == TOTAL and towers and label not in self.in_runs))


def _compare(row: np.ndarray, rows: np.ndarray, name: str, at_end: bool) -> int:
    filled, slack = np.isfinite(row).sum(), rounding(row)
    gaps = [abs(row - statistic(rows)) for statistic in STATISTICS[name][1]]
    agrees = np.any([gap <= slack for gap in gaps], axis=0)
    if name == TOTAL:
        adds_up = abs(row) > 1.2 * abs(np.nanmean(rows, axis=0))  # zeros agree in any table
        is_exact = gaps[0] <= np.minimum(slack, abs(row) / 100)
        if (adds_up & is_exact & (abs(row) >= (5 if at_end else 100) * slack)).any():
            return YES
        agrees |= adds_up & (gaps[0] <= 0.02 * abs(row)) & (len(rows) > 2)  # rounded parts
    if 0 < filled == agrees.sum() or agrees.sum() > max(2, filled / 2):
        return YES
    return UNCLEAR if at_end and agrees.sum() >= max(1, filled / 2) else NO
