import numpy as np
import pytest

from lnnlib.exercises import close, exercise

DATA = np.array([1.0, 2.0])


@exercise
def check_double(double):
    answer = double(DATA)
    assert not close(answer, DATA), "Nothing changed."
    assert close(answer, [2, 4]), "Not twice."
    return "Twice it is."


def in_place(x):
    x *= 2
    return x


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (lambda x: x + x, "✓ Right. Twice it is."),
        (lambda x: [[2], [4]], "✓ Right."),
        (in_place, "✓ Right."),
        (lambda x: x, "✗ Not yet. Nothing changed."),
        (lambda x: x / 0, "✗ Not yet. Not twice."),
        (lambda x: x * np.nan, "✗ Not yet. Not twice."),
        (lambda x: 2, "✗ Not yet. Expected 2 numbers, not one number."),
        (lambda x: "two", "✗ Not yet. The answer is not in the form asked for"),
        (2, "✗ Not yet. The answer is not in the form asked for"),
        (lambda x: None, "✗ Not yet. Your function does not return"),
        (lambda x: (1, ...), "✗ Not yet. Your function does not return"),
        (..., "✗ Not yet. Put your answer"),
    ],
)
def test_the_verdict(answer, verdict, capsys):
    assert check_double(answer) is None
    assert capsys.readouterr().out.startswith(verdict)
    assert DATA.tolist() == [1, 2]


def test_an_error_in_the_readers_function_is_theirs_to_see():
    with pytest.raises(IndexError):
        check_double(lambda x: x[5])


def test_a_figure_is_handed_on(capsys):
    figure = object()
    assert exercise(lambda answer: figure)(1) is figure
    assert capsys.readouterr().out == "✓ Right.\n"


def test_an_answer_may_reuse_a_name_of_the_chapter(monkeypatch, capsys):
    monkeypatch.setitem(globals(), "DATA", np.zeros(2))
    check_double(lambda x: 2 * x)
    assert capsys.readouterr().out.startswith("✓ Right.")
