"""The kernel's side of an explorer's widgets. tests/browser/test_jupyterlab.py has the rest."""

import threading
import time
from typing import get_args

import pytest

from lnnlib.charts import Axis, Chart, line
from lnnlib.display.widgets import Panel, files, panel, status
from lnnlib.explorers import EXPLORERS
from lnnlib.explorers.controls import Box, Checks, Control, Menu, Slider, Subset, Upload
from lnnlib.explorers.explorer import Explorer, View
from lnnlib.jobs import finish

CHARTS = [Chart(Axis("x"), Axis("y"), [line([0, 1], [0, 1])], "A line.")]
COUNT = Slider("k", range(10), 0, plays=True)
EVERY_KIND = {
    "file": Upload("File", 10),
    "k": COUNT,
    "public": Menu("Public", ("a", "b")),
    "mark": Menu("Mark", ("automatic", "comma"), private=True),
    "noise": Checks("Noise", (0.1, 0.5), (0.1,)),
    "columns": Subset("Columns"),
    "skip": Box("Skip"),
}


def panel_of(function, **controls):
    return Panel(Explorer("toy", "Toy", controls, function), View(CHARTS, "At first."))


def settle(one):
    while (pending := one.pending).result(timeout=60) or pending is not one.pending:
        pass
    return one.status.state


def is_old(one):
    marked = "lnn-old" in one.result._dom_classes
    assert marked == ("is old" in one.status.line.value)
    return marked


def bring(one, name, content):
    """As files.mjs does."""
    upload, asked = one.inputs["file"], []
    upload.send = asked.append
    upload.receive(None, {"token": 1, "name": name, "size": len(content)}, [])
    for wanted in asked:
        assert (one.status.state, is_old(one)) == ("loading", True)
        upload.receive(None, {"token": 1}, [memoryview(content[wanted["start"] : wanted["end"]])])


@pytest.fixture
def echo(monkeypatch):
    """A panel with every kind of control, and the values that its function was last given."""
    monkeypatch.setattr(files, "PIECE_BYTES", 3)
    seen = {}

    def function(**values):
        seen.update(values)
        return View(CHARTS, "Done.", menus={"columns": (["p", "q"], values["columns"] or ["p"])})

    return panel_of(function, **EVERY_KIND), seen


def test_a_control_redraws_and_reset_restores():
    one = Panel(EXPLORERS["neuron"], finish(EXPLORERS["neuron"].run({})))
    first = one.shown.value
    one.inputs["activation"].widget.value = "identity"
    assert settle(one) == "current"
    assert "turns it into 0.75" in one.shown.value
    assert "output: 0.75</title>" in one.shown.value
    one.reset()
    settle(one)
    assert one.shown.value == first


def test_every_kind_of_control_starts_at_its_default(echo):
    one, seen = echo
    assert set(map(type, EVERY_KIND.values())) == set(get_args(Control))
    for _ in range(2):  # the first answer fills the subset, which is no choice of the reader's
        one.request()
        settle(one)
        assert seen == {name: control.default for name, control in EVERY_KIND.items()}


def test_a_new_file_resets_what_belongs_to_the_last_one_and_nothing_else(echo):
    one, seen = echo
    bring(one, "a.csv", b"1,2\n3,4")
    settle(one)
    one.inputs["public"].widget.value, one.inputs["mark"].widget.value = "b", "comma"
    one.inputs["skip"].widget.value = "3"
    settle(one)
    one.inputs["noise"].set_state({"ticked": ["0.5"], "touched": True})
    one.inputs["columns"].set_state({"ticked": ["q"], "touched": True})
    settle(one)
    public = {"k": 0, "public": "b", "noise": [0.5]}
    assert seen == public | {"file": b"1,2\n3,4", "mark": "comma", "columns": ["q"], "skip": "3"}
    bring(one, "a.csv", b"1,2\n3,5")
    assert settle(one) == "current"
    assert seen == public | {"file": b"1,2\n3,5", "mark": "automatic", "columns": None, "skip": ""}
    assert seen["file"].name == one.inputs["file"].in_use == "a.csv"


def test_a_decimal_mark_does_not_outlive_its_file_and_a_refused_file_empties_the_menus():
    one = Panel(EXPLORERS["your-data"], finish(EXPLORERS["your-data"].run({})))
    one.inputs["decimal"].widget.value = ","
    settle(one)
    bring(one, "a.csv", b"p,q\n0.250,1\n0.500,2\n1.750,7\n1.000,4")
    assert (settle(one), one.inputs["y"].widget.options) == ("current", ("p", "q"))
    assert "q</th><td>0.25</td>" in one.shown.value
    bring(one, "b.txt", b"")
    assert (settle(one), one.inputs["y"].widget.options) == ("failed", ())
    assert "no table" in one.status.text


def test_a_file_past_the_limit_is_refused_by_name_and_the_last_one_is_kept(echo):
    one, _ = echo
    bring(one, "small.csv", b"0123456789")
    settle(one)
    bring(one, "<b>.csv", b"01234567890")
    assert "&lt;b&gt;.csv has 11 bytes, and the limit is 10." in one.status.line.value
    assert (is_old(one), one.inputs["file"].in_use) == (True, "small.csv")


def test_a_long_run_marks_the_view_as_old_and_gives_way_to_the_newest_settings(monkeypatch):
    monkeypatch.setattr(status, "SECONDS_BETWEEN_GUESSES", 0)
    began, running, gate = [], threading.Event(), threading.Event()

    def slow(k):
        began.append(k)
        while k < 9:
            yield 0.5
            running.set()
            time.sleep(0.001)
        return View(CHARTS, f"done {k}")

    one = panel_of(slow, k=COUNT)
    one.inputs["k"].slider.value = 1
    running.wait()
    assert is_old(one)
    assert " s left" in one.status.line.value
    one.worker.submit(gate.wait)
    for k in range(2, 10):
        one.inputs["k"].slider.value = k
    gate.set()
    assert (settle(one), is_old(one), began) == ("current", False, [1, 9])
    assert "done 9" in one.shown.value


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: (_ for _ in ()).throw(SystemExit("no Exception")), "no Exception"),
        (lambda: View(["no chart"], ""), "AttributeError"),
        (lambda: View(CHARTS, "", menus={"absent": ([], "")}), "absent"),
    ],
    ids=["computing", "a panic", "drawing", "showing"],
)
def test_an_error_is_shown_and_the_next_setting_works(wrong, cause):
    one = panel_of(lambda k: wrong() if k == 1 else View(CHARTS, "Fine."), k=COUNT)
    one.inputs["k"].slider.value = 1
    assert (settle(one), is_old(one)) == ("failed", True)
    assert cause in one.status.line.value
    one.inputs["k"].slider.value = 2
    assert (settle(one), is_old(one)) == ("current", False)


def test_a_refusal_stands_beside_the_controls_above_its_own_notes():
    one = panel_of(lambda k: View([], "No.", ["A preview."]), k=COUNT)
    one.request()
    assert (settle(one), one.status.text, is_old(one)) == ("failed", "No.", False)
    assert one.shown.value == "<p>A preview.</p>"


@pytest.mark.parametrize(("reset_at", "frames"), [(None, [*range(1, 10)]), (3, [1, 2, 3, 0])])
def test_play_shows_every_frame_until_the_end_or_reset(monkeypatch, reset_at, frames):
    monkeypatch.setattr(panel, "FRAME_SECONDS", 0)
    seen = []

    def frame(k):
        seen.append(k)
        if k == reset_at:
            one.reset()
        return View(CHARTS, "")

    one = panel_of(frame, k=COUNT)
    one.inputs["k"].button.click()
    settle(one)
    assert (seen, one.inputs["k"].button.description) == (frames, "Play")


def test_a_views_files_are_made_when_asked_for():
    offered = {"a.csv": lambda: "é", "b.png": CHARTS[0], "c.csv": lambda: 1 / 0}
    one, sent = panel_of(lambda: View(CHARTS, "", files=offered)), {}
    one.request()
    settle(one)
    one.downloads.send = lambda about, buffers: sent.update({about["name"]: buffers[0][:4]})
    for name in one.downloads.names:
        one.downloads.deliver(None, {"name": name}, [])
    assert sent == {"a.csv": "é".encode(), "b.png": b"\x89PNG"}
    assert "ZeroDivisionError" in one.status.line.value
