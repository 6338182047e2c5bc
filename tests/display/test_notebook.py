import base64
import io
import re
import threading
import warnings
from datetime import datetime

import lnnlib
from lnnlib.charts import Axis, Chart, line
from lnnlib.charts.layout import lay_out
from lnnlib.display.drawing import draw, save, styled
from lnnlib.display.widgets import Panel
from lnnlib.explorers import EXPLORERS
from lnnlib.explorers.controls import Slider
from lnnlib.explorers.explorer import Explorer, View
from lnnlib.jobs import finish


def panel_for(name):
    return Panel(EXPLORERS[name], finish(EXPLORERS[name].run({})))


def test_labels_stay_text():
    text = r"$\frac$ <b>"
    html = lnnlib.show(Chart(Axis(text), Axis("y"), [line([0, 1], [0, 1], text)], text)).html
    svg = base64.b64decode(re.search(r'base64,([^"]+)', html)[1]).decode()
    assert "<b>" not in html
    assert r">$\frac$ &lt;b&gt;</text>" in svg


def test_the_fonts_hold_every_exponent():
    with styled(), warnings.catch_warnings(action="error"):
        chart = Chart(Axis("β", (1e-9, 1e-4), log=True), Axis("w₁"), [], "")
        draw(lay_out(chart)).savefig(picture := io.BytesIO())
    assert picture.getvalue().startswith(b"\x89PNG")


def test_a_saved_legend_names_each_label_once(tmp_path):
    save(
        Chart(Axis("x"), Axis("y"), [line([0, 1], k, "twin") for k in range(3)], ""),
        tmp_path / "a.svg",
    )
    assert (tmp_path / "a.svg").read_text("utf-8").count(">twin<") == 1


def test_a_control_redraws_and_reset_restores():
    panel = panel_for("neuron")
    first = panel.picture.value, panel.reading.value
    panel.inputs["activation"].value = "identity"
    panel.pending.result()
    assert "turns it into 0.75" in panel.reading.value
    assert "output: 0.75</title>" in panel.picture.value
    panel.reset()
    panel.pending.result()
    assert (panel.picture.value, panel.reading.value) == first


def test_a_fast_drag_abandons_the_running_job_and_skips_the_stale_ones():
    began, running = [], threading.Event()

    def slow(k):
        began.append(k)
        running.set()
        while k < 9:
            yield 0.5
        return View([], f"done {k}")

    explorer = Explorer("slow", "Slow", {"k": Slider("k", range(10), 0)}, slow)
    panel, gate = Panel(explorer, View([], "")), threading.Event()
    panel.inputs["k"].value = 1
    running.wait()
    panel.worker.submit(gate.wait)
    for k in range(2, 10):
        panel.inputs["k"].value = k
    gate.set()
    panel.pending.result(timeout=60)
    assert began == [1, 9]
    assert "done 9" in panel.reading.value


def test_an_upload_fills_the_menus():
    panel = panel_for("your-data")
    about = {"name": "a.csv", "type": "", "size": 0, "last_modified": datetime.now()}
    panel.inputs["file"].value = [about | {"content": memoryview(b"p;q\n1;1,5\n3;2,5\n7;4,5")}]
    panel.pending.result()
    assert panel.inputs["y"].options == ("p", "q")
    assert "q</th><td>2</td>" in panel.details.value
