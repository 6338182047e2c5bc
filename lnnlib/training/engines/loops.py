"""Loops over a matrix's entries, and sums along its sides, written into a program.

Sums run in one fixed order and nothing is fused, so every processor gives the same bits.
"""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import product
from typing import Any

from lnnlib.training.engines.program import LANE, Index, Program, Value

SHORT = 8  # a side no longer than this is always unrolled
LONG = 16  # a side at least this long is worth vectors of its own


def tiles(
    program: Program, shape: Any, size: int = SHORT, overlap: bool = False, tall: int = 1
) -> Iterator[list[tuple[Any, Any]]]:
    """Visit every entry, a few at a time, so that the work on them can go on together.

    A tile leaves room for `tall` rows. With `overlap`, a row's last vector may repeat some
    entries, in order to end with the row.
    """

    def spans(length: Any, most: int, lanes: bool) -> Iterator[Any]:
        if lanes:
            whole, left = divmod(length, SHORT)
            last: Any = [length - SHORT + LANE] if overlap else range(length - left, length)
            fits = overlap and left and whole < most
            for span in spans(whole, most, False):
                yield [at * SHORT + LANE for at in span] + (last if fits else [])
            if left and not fits:
                yield last
        elif isinstance(length, Index):
            yield from ([at] for at in program.loop(length))
        else:
            looped = 0 if is_short(program, length) or length < 2 * most else length // most
            for turn in program.loop(looped) if looped else ():
                yield [turn * most + at for at in range(most)]
            for at in range(looped * most, length, most):
                yield range(at, min(at + most, length))

    (height, width), lanes = shape, program.lengthwise and size > 1
    sideways = lanes and is_long(width)
    vectors = -(-width // SHORT) if sideways else width if isinstance(width, int) else 1
    across = min(vectors, size // tall)
    for rows in spans(height, size // across, lanes and width == 1 and is_long(height)):
        for columns in spans(width, across, sideways):
            yield list(product(rows, columns))


def sums(program: Program, terms: Callable[[Any], list[Value]], length: Any) -> list[Value]:
    """The sum of each entry of `terms(k)`, for k in range(length)."""

    def plus(totals: list[Value], k: Any) -> list[Value]:
        return [program.compute("add", *pair) for pair in zip(totals, terms(k), strict=True)]

    totals = terms(0)
    if is_short(program, length):
        return reduce(plus, range(1, length), totals)
    totals = [program.compute("copy", total) for total in totals]
    for k in program.loop(length - 1):
        program.statements += [
            ("copy", *pair) for pair in zip(totals, plus(totals, k + 1), strict=True)
        ]
    return totals


def sums_by_run(program: Program, factors: Callable[[Any], Any], length: int) -> list[Value]:
    """`sums` of the products of pairs, in vectors that are turned meanwhile. Eight neighbours that
    all the runs share then serve each run just as they were loaded."""

    def turned(value: Value, back: bool = False) -> Value:
        return program.compute("turn", value, back)

    def terms(k: Any) -> list[Value]:
        return [program.compute("mul", turned(a), turned(b)) for a, b in factors(k)]

    return [turned(total, back=True) for total in sums(program, terms, length)]


def long_sum(program: Program, term: Any, length: int) -> Value:
    """A lone sum goes in interleaved strands, so that each addition need not wait for the last."""
    lanes: Any = [LANE] if program.lengthwise else range(SHORT)
    turns, add = length // SHORT, partial(program.compute, "add")
    strands = sums(program, lambda k: [term(k * SHORT + lane) for lane in lanes], turns)
    while half := len(strands) // 2:
        strands = list(map(add, strands[:half], strands[half:]))
    total = program.compute("fold", *strands) if program.lengthwise else strands[0]
    return reduce(add, map(term, range(turns * SHORT, length)), total)


def is_short(program: Program, length: Any) -> bool:
    return isinstance(length, int) and length <= program.unrolled


def is_long(length: Any) -> bool:
    return isinstance(length, int) and length >= LONG
