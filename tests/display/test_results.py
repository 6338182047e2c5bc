"""Results plot themselves, and show in a notebook."""

import io
from copy import deepcopy

import numpy as np
import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure

import lnnlib

DATA = lnnlib.synthetic(seed=1)
X, Y = DATA.x_train, DATA.y_train
WIDE = np.random.default_rng(0).normal(size=(80, 50))
RESULTS = {
    "no steps": lambda: lnnlib.train(X, Y, steps=0),
    "diverged": lambda: lnnlib.train(X, Y, lr=5),
    "exact": lambda: lnnlib.train([0, 1], [0, 0], init="zeros"),
    "flow": lambda: lnnlib.train(X, Y, 15, steps=10**30, engine="flow"),
    "many features": lambda: lnnlib.train(WIDE, WIDE[:, 0], steps=10),
    "many outputs": lambda: lnnlib.train(WIDE[:, :15], WIDE[:, :14], steps=10),
    "all diverged": lambda: lnnlib.run_experiment([1, 2], 0.1, 3, 100, lr=5, record=[]),
    "two targets": lambda: lnnlib.compare(WIDE[:6, :2], WIDE[:6, 2:4], 1, starts=2, steps=10),
}


def curves(axes):
    return {line.get_label(): line.get_xydata().T for line in axes.lines}


def in_a_notebook(value):
    return DisplayFormatter().format(value)[0]


def test_a_runs_figure_holds_its_history_on_real_axes():
    run = lnnlib.train(X, Y, depth=2, test=(DATA.x_test, DATA.y_test))
    errors, line = run.plot().axes
    assert (errors.get_xlabel(), errors.get_yscale()) == ("step", "log")
    assert [text.get_text() for text in errors.get_legend().texts] == list(curves(errors))
    best = lnnlib.least_squares(X, Y).mse(X, Y)
    assert np.allclose(curves(errors)["least squares, train MSE"][1], best)
    assert np.allclose(curves(errors)["test MSE"], [run.history.steps, run.history.test_mse])
    assert curves(line)["slope"][1, -1] == pytest.approx(run.slope[0])
    assert in_a_notebook(run.plot())["image/png"]


def test_an_experiment_plots_and_shows_its_means():
    result = lnnlib.run_experiment([1, 5], 0.3, trials=8, steps=500)
    means = result.test_mse.mean(axis=-1)[:, 0]
    assert np.allclose(curves(result.plot().axes[1])["β = 0.3"], [[1, 5], means])
    page = BeautifulSoup(in_a_notebook(result)["text/html"], "html.parser")
    assert [[cell.text for cell in row] for row in page.select("tr")] == result.table()
    assert len(page.select("img[alt]")) == 2


def test_a_comparisons_names_stay_text():
    name = r"$\frac$ <b>"
    result = lnnlib.compare(X, Y, [1, 2], starts=4, steps=100, names=[name], target=name)
    figure = result.plot()
    figure.savefig(io.BytesIO())
    assert figure.axes[0].get_xlabel() == name
    page = BeautifulSoup(in_a_notebook(result)["text/html"], "html.parser")
    assert name in [cell.text for cell in page.select("th")]
    assert not page.select("b")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", RESULTS.values(), ids=RESULTS)
def test_awkward_results_plot_and_show(make):
    result = deepcopy(make())  # as a page's cell keeps it
    figure = result.plot()
    assert isinstance(figure, Figure)
    figure.savefig(io.BytesIO(), format="svg")
    page = BeautifulSoup(result._repr_mimebundle_()["text/html"], "html.parser")
    assert 2 <= len(page.select("tr")) <= 15
    assert len(page.select("img")) == len(figure.axes)
