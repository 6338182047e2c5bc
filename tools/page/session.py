"""Run a cell as a notebook would if it ran from the top, but with only the cells that it needs.

Every run starts from an empty namespace, so the order of the reader's clicks changes nothing.
What a cell above left behind is kept as a copy, and used again until it or its needs change.
"""

import ast
import io
import json
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from tools.page.cell import DOUBT, Cell
from tools.page.needs import Step, plan
from tools.page.outputs import Outputs, file_name

_cell = lru_cache(maxsize=256)(Cell)  # a cell remembers what it has worked out about its code


@dataclass(frozen=True)
class _Kept:
    key: Hashable
    values: dict[str, Any]
    deleted: set[str]


class Session:
    def __init__(self) -> None:
        self.names: dict[str, Any] = {}  # always this dict, since functions hold on to it
        self.kept: dict[int, _Kept] = {}
        self.runs: Counter[str] = Counter()

    def answer(self, request: str, send: Callable[[str], object]) -> str:
        """`run`, in JSON, for the page's worker."""
        cells = [_cell(**cell) for cell in json.loads(request)]
        return json.dumps(self.run(cells, lambda output: send(json.dumps(output))))

    def run(self, cells: Sequence[Cell], send: Callable[[dict[str, Any]], object]) -> list[int]:
        """Run the last of `cells`, and return the places of those that it needed."""
        outputs, steps = Outputs(cells, send), {}
        self.names.clear()
        self.names |= {"__name__": "__main__", "display": outputs.display, DOUBT: outputs.doubt}
        # The explorers share this Python, so a cell's settings must end with it.
        with np.printoptions(), np.errstate(), warnings.catch_warnings():
            warnings.showwarning = outputs.warn
            try:
                tree = cells[-1].shown(file_name(len(cells) - 1))
                steps = plan(cells)
                with redirect_stdout(outputs), redirect_stderr(outputs), _no_input():
                    self._run(cells, tree, steps, outputs)
            except BaseException as error:  # even exit() must leave Python running
                outputs.error(error)
        return list(steps)[:-1]

    def _run(
        self, cells: Sequence[Cell], tree: ast.Module, steps: dict[int, Step], outputs: Outputs
    ) -> None:
        last, keys = len(cells) - 1, dict[int, Hashable]()
        self.runs[cells[last].source] += 1  # the cells below must see its new random numbers
        if any(step.needs_originals for step in steps.values()):
            self.kept = {place: kept for place, kept in self.kept.items() if place not in steps}
        for place, step in steps.items():
            source, needs = cells[place].source, map(keys.get, sorted(step.needs))
            keys[place] = hash((source, self.runs[source], *needs))
            if (kept := self.kept.get(place)) and kept.key == keys[place]:
                self.names |= _copy(kept.values)
                for name in kept.deleted:
                    self.names.pop(name, None)
                continue
            before, outputs.muted = dict(self.names), place != last
            self._execute(
                tree if place == last else cells[place].quiet(file_name(place)), place, outputs
            )
            self._keep(place, keys[place], step, before)

    def _execute(self, tree: ast.Module, place: int, outputs: Outputs) -> None:
        """As in a notebook, the value of a last expression is shown."""
        file, ending = file_name(place), ast.Expression(ast.Constant(None))
        match tree.body[-1:]:
            case [ast.Expr(value)]:
                ending.body = value
                tree.body.pop()
        exec(compile(tree, file, "exec"), self.names)
        value = eval(compile(ast.fix_missing_locations(ending), file, "eval"), self.names)
        if value is not None:
            outputs.display(value)

    def _keep(self, place: int, key: Hashable, step: Step, before: dict[str, Any]) -> None:
        left = {
            name: value
            for name, value in self.names.items()
            if name in step.leaves or before.get(name, before) is not value
            if name not in ("__builtins__", "__warningregistry__")
        }
        if not step.changes_a_module:
            with suppress(Exception):  # what cannot be copied is made again when it is needed
                self.kept[place] = _Kept(key, _copy(left), before.keys() - self.names.keys())


@contextmanager
def _no_input() -> Iterator[None]:
    """Each run has its own, since exit() closes it."""
    usual, sys.stdin = sys.stdin, io.StringIO()
    try:
        yield
    finally:
        sys.stdin = usual


def _copy(values: dict[str, Any]) -> dict[str, Any]:
    modules = {id(value): value for value in values.values() if isinstance(value, ModuleType)}
    return deepcopy(values, modules)
