import json

from hypothesis import given
from hypothesis import strategies as st

from lnnlib.charts import Axis, Chart, dots, level
from lnnlib.charts.layout import lay_out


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
