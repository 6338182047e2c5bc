import base64
import io
import re
import warnings

import lnnlib
from lnnlib.charts import Axis, Chart, line
from lnnlib.charts.layout import lay_out
from lnnlib.display.drawing import draw, save, styled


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
