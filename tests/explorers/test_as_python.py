"""The lines of "Show as Python" give the numbers that their explorer reads out."""

import re
from decimal import Decimal

import pytest

from lnnlib.explorers import EXPLORERS
from lnnlib.explorers.controls import Checks, Menu, Slider
from lnnlib.jobs import finish

RAISED = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d*)?(?:e[-+]?\d+)?", re.ASCII)


def numbers(text):
    text = re.sub(
        r"(×?)10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)",
        lambda found: ("e" if found[1] else "1e") + found[2].translate(RAISED),
        text,
    )
    text = re.sub(r"(?<=\d)_(?=\d)", "", text).replace("−", "-").replace("95% interval", "")
    return [Decimal(found.replace(",", "")) for found in NUMBER.findall(text)]


def rounds_to(value, stated):
    """To its last digit. A whole number may end in zeros that only hold the place."""
    last = stated.as_tuple().exponent
    if last == 0 and stated:
        last = max(0, min(stated.normalize().as_tuple().exponent, stated.adjusted() - 1))
    return abs(value - stated) <= Decimal("0.5001").scaleb(last)


def missing(reading, lines, printed):
    """The reading's numbers that are neither printed, perhaps as a share, nor settings."""
    results = [scale * value for value in numbers(printed) for scale in (1, 100)]
    return [
        stated
        for stated in numbers(reading)
        if stated not in numbers(lines) and not any(rounds_to(value, stated) for value in results)
    ]


def moved(control):
    """A value beside the default."""
    if isinstance(control, Checks):
        return list(control.default[:2])
    if isinstance(control, Slider) or (isinstance(control, Menu) and not control.private):
        return control.values[abs(control.values.index(control.default) - 1)]
    return control.default


@pytest.mark.parametrize("move", [False, True], ids=["defaults", "moved"])
@pytest.mark.parametrize("name", EXPLORERS)
def test_the_lines_print_the_numbers_of_the_reading(name, move, capsys):
    explorer = EXPLORERS[name]
    values = {key: moved(control) for key, control in explorer.controls.items() if move}
    reading, lines = finish(explorer.run(values)).reading, explorer.as_python(values)
    exec(lines, {})
    printed = capsys.readouterr().out
    assert numbers(printed)
    assert not missing(reading, lines, printed), f"{reading}\n\n{lines}\n\n{printed}"


def test_a_number_that_differs_is_noticed():
    reading = "At depth 6 the slope is −0.19, 42% (30–55) arrive by step 1,200 or 2.5×10²¹."
    assert not missing(reading, "depth=6", "[-0.1941] 0.4167 0.2996 0.551 1234 2.46e+21")
    wrong = missing(reading, "depth=5", "[0.1941] 0.4267 0.2996 0.551 1334 2.46e+20")
    assert list(map(float, wrong)) == [6, -0.19, 42, 1200, 2.5e21]
