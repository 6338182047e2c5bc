import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lnnlib.explorers import EXPLORERS
from lnnlib.explorers.controls import Box, Checks, Subset, Upload
from lnnlib.jobs import finish
from tools.page.explorers import answer

QUICK = {"steps": 20_000, "trials": 20}


def view(name, **values):
    return json.loads(finish(answer(name, values)))


def any_value(name, control):
    if isinstance(control, Box | Subset | Upload):
        return st.just(control.default)
    values = st.sampled_from([v for v in control.values if name not in QUICK or v <= QUICK[name]])
    return st.lists(values, min_size=1, unique=True) if isinstance(control, Checks) else values


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EXPLORERS)
@settings(max_examples=15)
@given(data=st.data())
def test_any_setting_gives_a_reading_and_no_blank_chart(name, data):
    controls = EXPLORERS[name].controls.items()
    shown = view(name, **{key: data.draw(any_value(key, control)) for key, control in controls})
    assert not re.search(r"\b(nan|inf)\b", shown["reading"] + shown["details"], re.I)
    assert shown["reading"].endswith(".")
    assert not re.search(r"[ (]-\d|−0\.0+\b(?!\.\d)", shown["reading"])  # a true minus, and no −0
    for chart in shown["charts"]:
        assert chart["note"] or any(any(mark["inside"]) for mark in chart["marks"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("descent", {"eta": 0.003}),
        ("landscape", {"lr": 0.5, "w1": 2, "w2": 2}),
        ("rerun", {"lr": 2, "trials": 5}),
        ("theory", {"lr": 1, "ratio": 1000, "start": 0.5}),
        ("cures", {"lr": 1}),
    ],
)
def test_divergence_is_explained_on_the_figure(name, values):
    assert any("iverg" in chart["note"] for chart in view(name, **values)["charts"])


def test_descent_ends_at_the_blogs_weights():
    assert "w = −6.487 and b = 23.45" in view("descent", epoch=100)["reading"]


def test_a_number_that_rounds_to_zero_has_no_sign():
    reading = view("neuron", x=0.1, weight=-3, bias=0.3)["reading"]  # the sum is −6×10⁻¹⁷
    assert reading == "At x = 0.1 the sum is 0.00, and the tanh activation turns it into 0.00."


def test_a_files_names_stay_text():
    shown = view("your-data", file=b"<b>y</b>,<img src=x>\n1,1\n3,2\n5,3\n")
    assert "<img" not in shown["details"]
    assert "&lt;img src=x&gt;</th><td>2</td>" in shown["details"]
