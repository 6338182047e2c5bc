"""Rows that sum up other rows. It takes a label and the arithmetic; one alone is a question."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from .account import ranges
from .cells import shown
from .column import NUMBERS, Column
from .statistics import MEAN, STATISTICS, TOTAL, rounding, statistic_named
from .unlabelled import suspects

YES, UNCLEAR, NO = 2, 1, 0


@dataclass
class Findings:
    proven: dict[str, list[int]] = field(default_factory=dict)  # lines, by what they are
    doubts: list[tuple[np.ndarray, str]] = field(default_factory=list)  # lines, and the cause
    notes: list[str] = field(default_factory=list)

    def add(self, lines: np.ndarray, label: str, verdict: int) -> None:
        what = f"the {statistic_named(label)} of other rows"
        if verdict == YES:
            self.proven.setdefault(what, []).extend(lines.tolist())
        elif verdict == UNCLEAR:
            self.doubts.append((lines, f"{shown(label)} may be {what}, but does not quite agree"))
        else:
            self.notes.append(
                f"Line {lines[0]}, {shown(label)}, is not {what}, so it was read as data."
            )

    def check(self, lines: np.ndarray, used: np.ndarray) -> None:
        """Refuse to go on if one of the lines that are in use is in doubt."""
        for doubted, cause in self.doubts:
            if used[np.searchsorted(lines, doubted)].any():
                listed, plural = ranges(doubted, 30), "s" * (len(doubted) > 1)
                cures = f"give --skip {listed} for a summary, or --keep {listed} for data"
                if listed.endswith("…"):
                    cures = f"remove them, or give --keep {doubted[0]}-{lines[-1]} for data"
                raise ValueError(f"line{plural} {ranges(doubted)}: {cause}; {cures}")


def find_summaries(columns: Sequence[Column]) -> Findings:
    found, lines, kept = Findings(), columns[0].lines, columns[0].hints.keep
    numeric = [column.values for column in columns if column.kind == NUMBERS]
    words = (pair for column in columns for pair in column.words())
    labels = {row: cell for row, cell in words if statistic_named(cell) and lines[row] not in kept}
    views: list[slice | np.ndarray] = [slice(None)] if numeric else []
    with warnings.catch_warnings(action="ignore"):  # a column may be empty in some rows
        if numeric and 0 < len(labels) < len(lines):
            judge = _Judge(np.column_stack(numeric), labels)
            for rows, verdict in judge.verdicts():
                found.add(lines[rows], labels[rows[0]], verdict)
            # A labelled row at either end, summary or not, must not hide one without a label.
            rest = np.flatnonzero(~np.isin(lines, [*chain(*found.proven.values())]))
            views = [np.setdiff1d(rest, judge.ends, assume_unique=True), rest]
        for view in views:
            for suspected, name in suspects([column[view] for column in numeric]):
                # First, since a row that does not quite agree may do so once these are gone.
                doubted = np.setdiff1d(lines[view][suspected], list(kept))
                found.doubts.insert(0, (doubted, f"the values are the {name} of other rows"))
    return found


class _Judge:
    """Compares labelled rows with the unlabelled runs beside them, and with the whole table."""

    def __init__(self, values: np.ndarray, labels: dict[int, str]) -> None:
        values[np.isinf(values)] = np.nan
        self.values, self.labels, self.uses = values, labels, Counter(labels.values())
        self.ends = self._end(range(len(values))) + self._end(range(len(values))[::-1])
        self.is_data = ~np.isin(np.arange(len(values)), self.ends)  # as far as we know
        plain = np.delete(np.arange(len(values)), list(labels))
        breaks = np.flatnonzero(np.diff(plain) > 1)
        self.runs = np.c_[plain[np.r_[0, breaks + 1]], plain[np.r_[breaks, -1]] + 1]

    def verdicts(self) -> Iterator[tuple[list[int], int]]:
        """Inside the table, rows that share a label stand or fall together; at its ends, alone.

        The rows of a category are passed over in silence.
        """
        inner, categories = defaultdict(list), set()
        for row in sorted(self.labels.keys() - self.ends):
            inner[self.labels[row]].append(row)
        for label, rows in inner.items():
            if np.mean([self._verdict(row) > NO for row in rows[:20]]) > 0.5:
                self.is_data[rows] = False
                yield rows, YES if all(self._verdict(row) == YES for row in rows) else UNCLEAR
            else:
                categories.add(label)
        for row in sorted(self.ends, key=lambda row: self.labels[row] not in categories):
            verdict, is_paired = self._verdict(row), row - 1 in self.ends or row + 1 in self.ends
            if verdict != YES and self.labels[row] in categories:
                self.is_data[row] = True
            else:
                self.is_data[row] = not verdict and not is_paired
                yield [row], verdict or (UNCLEAR if is_paired else NO)  # Mean and SD are no names

    def _end(self, rows: range) -> list[int]:
        """The rows at one end that each have a label of their own, innermost first."""
        block: dict[str, int] = {}
        for row in rows:
            if row not in self.labels or self.labels[row] in block:
                break
            block[self.labels[row]] = row
        return list(block.values())[::-1]

    def _verdict(self, row: int) -> int:
        label, values, at_end = self.labels[row], self.values[row], row in self.ends
        name, is_repeated = statistic_named(label), self.uses[label] > 1
        if not at_end and not is_repeated and name not in (TOTAL, MEAN):
            return NO  # Max is a name, and SD a state
        after = int(np.searchsorted(self.runs[:, 0], row))
        runs = [self.values[a:b] for a, b in self.runs[max(0, after - 1) : after + 1]]
        groups = [run for run in runs if len(run) > 1 or name == TOTAL]
        groups += [self.values[self.is_data]] if at_end and self.is_data.any() else []
        verdict = max((_compare(values, rows, name, at_end) for rows in groups), default=NO)
        # Far above all its neighbours, it is the total of something, if not of just these.
        above = (abs(values) > 1.5 * np.nanmax(abs(np.vstack(runs)), axis=0)).sum()
        towers = above > (np.isfinite(values).sum() / 2 if is_repeated else 0)
        is_in_run = label in (self.labels.get(row - 1), self.labels.get(row + 1))
        return max(verdict, int(name == TOTAL and towers and not is_in_run))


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
