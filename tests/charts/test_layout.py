import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex

from lnnlib.charts import BLUE, RED, Axis, Chart, dots, level, line
from lnnlib.charts.layout import lay_out
from lnnlib.charts.matrices import heat_map
from lnnlib.display.drawing import draw, styled


@given(st.lists(st.tuples(st.floats(), st.floats()), min_size=1, max_size=5), st.booleans())
def test_any_numbers_give_a_finite_chart_with_distinct_ticks(points, log):
    marks = [dots(*zip(*points, strict=True)), level(1)]
    plan = lay_out(Chart(Axis("x"), Axis("y", log=log), marks, ""))
    assert json.loads(json.dumps(plan, allow_nan=False)) == plan
    for axis in plan["x"], plan["y"]:
        assert axis["limits"][0] < axis["limits"][1]
        assert len(set(axis["names"])) == len(axis["ticks"]) > 0


def test_ticks_are_round_numbers():
    plan = lay_out(Chart(Axis("x", (-0.1, 1)), Axis("y", (0.01, 1e3), log=True), [], ""))
    assert plan["x"]["names"] == ["0", "0.2", "0.4", "0.6", "0.8", "1"]
    assert plan["y"]["names"] == ["0.01", "0.1", "1", "10", "100", "10³"]


def test_huge_counts_get_a_few_round_powers():
    plan = lay_out(Chart(Axis("step", (1, 1e40), log=True), Axis("y", (0, 3e21)), [], ""))
    assert plan["x"]["names"] == ["1", "10¹⁰", "10²⁰", "10³⁰", "10⁴⁰"]
    assert plan["y"]["names"][:4] == ["0", "5×10²⁰", "10²¹", "1.5×10²¹"]


def drawn_texts(chart):
    """The box of each text that matplotlib draws, and the box of the axes."""
    with styled():
        figure = draw(lay_out(chart))
        renderer = FigureCanvasAgg(figure).get_renderer()
        texts = [*figure.texts, *figure.axes[0].texts]
        boxes = [(text.get_text(), text.get_window_extent(renderer)) for text in texts]
    return boxes, figure.axes[0].bbox, figure.bbox


@settings(max_examples=20)
@given(st.floats(-1e9, 1e9), st.floats(1e-6, 1e9))
@example(95_000, 620_000)  # house prices
@example(1e6, 3e6)
def test_no_two_texts_touch_or_leave_the_picture(low, width):
    limits = low, low + max(width, 1e-6 * abs(low))
    note = "12 of 100 runs diverged: the step size is too large. Means leave them out."
    boxes, axes, whole = drawn_texts(Chart(Axis("x", limits), Axis("y", limits), [], "", note))
    for (one, box), (other, second) in combinations(boxes, 2):
        assert not box.padded(-0.5).overlaps(second), (one, other)
    for text, box in boxes:
        assert whole.x0 <= box.x0 < box.x1 <= whole.x1, text
        assert not box.overlaps(axes), text


def test_a_note_leaves_the_axes_as_they_were():
    plain, noted = (drawn_texts(Chart(Axis("x"), Axis("y"), [], "", n))[1] for n in ("", "Note."))
    assert noted.size == pytest.approx(plain.size)


def test_what_leaves_an_axis_is_pointed_at_and_told():
    marks = [dots([0.5, 0.6, 0.7, 2, 0.8], [3, np.inf, 0.5, 0.5, np.nan]), line([0, 1], -4, "best")]
    plan = lay_out(Chart(Axis("x", (0, 1)), Axis("y", (0, 1)), marks, ""))
    assert plan["note"].replace("\n", " ") == (
        "2 points lie above the chart. “best” lies below the chart. "
        "1 point lies right of the chart."
    )
    arrowheads = [(one["side"], one["x"], one["y"]) for one in plan["strays"]]
    assert arrowheads == [("above", [0.5, 0.6], [1, 1]), ("right", [1], [0.5])]
    assert plan["marks"][0]["moved"] == {"1": ["0.6", "inf"], "4": ["0.8", "nan"]}


def test_a_line_that_crosses_the_chart_needs_no_remark():
    marks = [line([-5, 5], [-50, 50], "steep"), level(0.5, "level"), dots(1, 1)]
    assert lay_out(Chart(Axis("x", (0, 1)), Axis("y", (0, 1)), marks, ""))["note"] == ""


def test_a_missing_value_breaks_a_line():
    plan = lay_out(Chart(Axis("x"), Axis("y"), [line([1, 2, 3], [1, np.nan, 3])], ""))
    assert plan["marks"][0]["y"] == [1, None, 3]


def test_a_heat_map_has_its_first_row_on_top_and_keeps_every_name():
    names = ["grows", "moves", "has wings", "has petals", "has bark", "swims"]
    chart = heat_map([[2, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, -2]], "", columns=names)
    with styled():
        figure = draw(plan := lay_out(chart))
        FigureCanvasAgg(figure).draw()
    pixels = np.asarray(figure.canvas.buffer_rgba())[..., :3]
    assert (to_hex(pixels[50, 50] / 255), to_hex(pixels[200, 310] / 255)) == (RED, BLUE)
    assert plan["x"]["names"] == names
