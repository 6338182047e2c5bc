"""Cells run as a notebook would run them from the top, with no more than they need."""

import contextlib
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.page import outputs
from tools.page.cell import Cell
from tools.page.needs import plan
from tools.page.session import Session


def chapter(*cells):
    return [Cell(cell) if isinstance(cell, str) else cell for cell in cells]


def run(*cells, session=None):
    sent = []
    (session or Session()).run(chapter(*cells), sent.append)
    return sent


def printed(*cells, session=None):
    sent = run(*cells, session=session)
    assert {one["kind"] for one in sent} <= {"text"}, sent
    return "".join(one["text"] for one in sent)


def from_the_top(sources):
    names = {}
    for source in sources:
        with contextlib.redirect_stdout(io.StringIO()) as text:
            exec(source, names)
    return text.getvalue()


NEEDS = {
    "only what is read": (["a = 1", "b = 2", "c = a", "print(c)"], [0, 2]),
    "the nearest": (["a = 1", "a = 2", "print(a)"], [1]),
    "its own name": (["a = 1", "a = 2\nprint(a)"], []),
    "read, then set": (["a = 1", "a = a + 1\nprint(a)"], [0]),
    "a sum in place": (["a = 1", "a += 1", "print(a)"], [0, 1]),
    "an item": (["a = [0]", "a[0] = 1", "b = a[0]", "print(a)"], [0, 1]),
    "a method": (["a = []", "a.append(1)", "b = a.count(1)", "print(a)"], [0, 1]),
    "pop": (["a = [1, 2]", "b = a.pop()", "print(a)"], [0, 1]),
    "a second name": (["a = [0]", "b = a", "b[0] = 1", "print(a)"], [0, 1, 2]),
    "the first name": (["a = [[0]]", "b = a[0]", "a[0].append(1)", "print(b)"], [0, 1, 2]),
    "a loop's items": (["a = [[0]]", "for b in a:\n b.append(1)", "print(a)"], [0, 1]),
    "one branch": (["a = 1", "if 0:\n a = 2", "print(a)"], [0, 1]),
    "both branches": (["a = 1", "if 0:\n a = 2\nelse:\n a = 3", "print(a)"], [1]),
    "try": (["a = 1", "try:\n a = 1 / 0\nexcept Exception:\n pass", "print(a)"], [0, 1]),
    "a loop's name": (["k = 9", "for k in range(2):\n print(k)"], []),
    "a comprehension's": (
        ["k = 9", "n = 2", "[k for k in 'a']", "print(k, [k for k in [n]])"],
        [0, 1],
    ),
    "parameters": (["a = 1", "b = 2", "def f(a):\n b = a\n return b", "print(f(3))"], [2]),
    "a global, when called": (["k = 1", "def f():\n return k", "k = 2", "print(f())"], [1, 2]),
    "through a function": (
        ["def f():\n return g()", "g = lambda: k", "k = 2", "print(f())"],
        [0, 1, 2],
    ),
    "a decorator": (["k = 1", "@lambda f: f()\ndef a():\n return k", "print(a)"], [0, 1]),
    "recursion": (["def f(n):\n return n and f(n - 1)", "print(f(2))"], [0]),
    "a function's change": (["a = []", "def f():\n a.append(1)", "f()", "print(a)"], [0, 1, 2]),
    "global": (["a = 1", "def f():\n global a\n a = 2", "f()", "print(a)"], [0, 1, 2]),
    "an argument": (["a = [0]", "def f(v):\n v[0] = 1", "f(a)", "len(a)", "print(a)"], [0, 1, 2]),
    "a class": (["class A:\n def f(self):\n  return k", "k = 2", "print(A().f())"], [0, 1]),
    "a star": (["from math import *", "a = 1", "print(pi)"], [0]),
    "a module's call": (["import math", "math.sqrt(2)", "print(math.pi)"], [0]),
    "a seed": (
        ["import random", "random.seed(1)", "a = random.random()", "print(random.random())"],
        [0, 1, 2],
    ),
    "a generator": (
        [
            "import random",
            "a, r = 1, random.Random(0)",
            "b = r.random()",
            "c = a",
            "print(r.random())",
        ],
        [0, 1, 2],
    ),
    "an iterator": (["a = (k for k in range(3))", "b = next(a)", "print(list(a))"], [0, 1]),
}


@pytest.mark.parametrize(("sources", "needed"), NEEDS.values(), ids=NEEDS)
def test_a_cell_needs_just_enough_to_print_what_the_whole_chapter_prints(sources, needed):
    assert list(plan(chapter(*sources)))[:-1] == needed
    session = Session()
    for _ in range(2):  # the second time from what was kept
        assert printed(*sources, session=session) == from_the_top(sources)


NAMES = st.sampled_from("abc")
STATEMENTS = st.builds(
    str.format,
    st.sampled_from(
        [
            "{0} = [*{1}, 1]",
            "{0} = [7]",
            "{0} = {1}",
            "{0}.append(len({1}))",
            "{0}[0] += {1}[-1]",
            "{0} += [2]",
            "if len({1}) > 2:\n {0} = [3]",
            "def f():\n return sum({0})",
            "def f():\n {0}.append(4)\n return 0",
            "{0} = [f()]",
        ]
    ),
    NAMES,
    NAMES,
)
CELLS = st.builds("{}\n{}\nprint({})".format, STATEMENTS, STATEMENTS, NAMES)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(CELLS, min_size=5, max_size=5),
    st.lists(st.tuples(st.integers(1, 5), st.none() | CELLS), min_size=4, max_size=8),
)
def test_no_order_of_edits_and_runs_changes_what_a_cell_prints(cells, clicks):
    sources, session = ["a, b, c = [1], [2], [3]\nf = lambda: 0", *cells], Session()
    for place, edit in clicks:
        sources[place] = edit or sources[place]
        assert printed(*sources[: place + 1], session=session) == from_the_top(sources[: place + 1])


def test_a_cell_above_runs_once_until_it_or_its_needs_change(tmp_path):
    log, session = tmp_path / "log", Session()
    slow = f"with open({str(log)!r}, 'a') as file:\n file.write('.')\ndel file\nb = a + 1"
    for first, last, runs in ("a = 1", "b", 1), ("a = 1", "b * 2", 1), ("a = 5", "b", 2):
        printed(first, slow, last, session=session)
        assert len(log.read_text()) == runs


def test_cells_above_are_silent_and_private_ones_give_nothing():
    assert printed("a = 1\nprint('no')\ndisplay(a)\na", Cell("a = 2", private=True), "a") == "1\n"


def test_the_books_asserts_remark_on_an_edit_and_the_readers_raise():
    edited = Cell("a = 2\nassert a == k\nprint(a)", "a = 1\nassert a == k\nprint(a)")
    remark, *text = run("k = 1", edited)
    assert remark["kind"] == "remark"
    assert remark["text"].startswith("Line 2")
    assert text[0]["text"] == "2"
    assert list(plan(chapter("k = 1", edited, "a"))) == [1, 2]
    assert printed("k = 1", edited, "a") == "2\n"
    assert run("assert 1 == 2, 'mine'")[0]["text"] == "AssertionError: mine"


def test_an_error_names_the_readers_lines_and_none_of_the_librarys():
    (error,) = run("import lnnlib\ndef f():\n lnnlib.train([1, 2], [1, 2], depth=0)", "\n\nf()")
    assert [(one["cell"], one["line"]) for one in error["places"]] == [(1, 3), (0, 3)]
    assert error["places"][0]["code"] == "f()"
    assert "depth" in error["text"]


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("a = 1\nb = (", 2, "SyntaxError: '(' was never closed"),
        ("a = 1\nreturn a", 2, "SyntaxError: 'return' outside function"),
        ("def f():\n f()\nf()", 2, "RecursionError"),
        ("input()", 1, "cannot ask for input"),
        ("import lnnlib\nlnnlib.table([['a']]).savefig('a.png')", 2, "Save menu"),
        ("raise SystemExit", 1, "SystemExit"),
        ("import no_such_module", 1, "use a notebook"),
    ],
)
def test_every_kind_of_error_has_a_line(code, line, words):
    (error,) = run(code)
    assert words in error["text"]
    assert error["places"][-1]["line"] == line


def test_a_broken_edit_blocks_only_the_cells_that_need_it():
    broken = Cell("a = (", "a = 2")
    assert printed("a = b = 1", broken, "b") == "1\n"
    assert run("a = b = 1", broken, "a")[0]["places"] == [{"cell": 1, "line": 1, "code": "a = ("}]


def test_a_warning_has_its_line_and_settings_end_with_the_cell():
    before = np.get_printoptions(), np.geterr()
    remark, _ = run(
        "import numpy as np\nnp.set_printoptions(precision=1)\nnp.seterr('warn')\nnp.log(0)"
    )
    assert remark["text"].startswith("Line 4: RuntimeWarning")
    assert (np.get_printoptions(), np.geterr()) == before


@pytest.mark.parametrize(
    "flood",
    [
        "for k in range(10**5): print(k)",
        "print('x' * 10**7)",
        "import lnnlib\nlnnlib.table([['a'], *([k] for k in range(999))])",
        "for k in range(10**5): print(end='x')",
        "import warnings\nfor k in range(10**4): warnings.warn(str(k))",
        "import lnnlib\nfor k in range(99): display(lnnlib.table([['a'], [k]]))",
    ],
)
def test_a_flood_is_cut_short(flood):
    *kept, last = run(flood)
    assert last["text"] == outputs.CUT
    assert 0 < sum(len(one.get("text") or one["html"]) for one in kept) <= outputs.CHARACTERS


def test_only_the_librarys_outputs_are_more_than_text():
    assert printed("class A:\n _repr_html_ = __repr__ = lambda self: '<b>'\nA()") == "<b>\n"
    (table,) = run("import lnnlib\nlnnlib.table([['<b>'], [1]])")
    assert "&lt;b&gt;" in table["html"]
    assert "<b>" not in table["html"]
