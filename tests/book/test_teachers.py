"""Each link to an explorer's state names its page, its controls, and values that they offer."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from lnnlib.explorers import EXPLORERS
from lnnlib.explorers.controls import Checks, Menu
from lnnlib.jobs import finish
from tools import ROOT

PLAN = (ROOT / "book/teachers.md").read_text("utf-8")
LINKS = {words: link for link, words in re.findall(r'<a href="(.*?)">(.*?)</a>', PLAN)}


def state(link):
    address = urlsplit(link)
    name, values = address.fragment.removeprefix("explorer-"), {}
    chapter = (ROOT / "book" / address.path).with_suffix(".md")
    assert f'lnnlib.explore("{name}")' in chapter.read_text("utf-8")
    for key, text in parse_qsl(address.query, strict_parsing=True):
        owner, _, key = key.partition(".")
        assert owner == name
        control = EXPLORERS[name].controls[key]
        wanted = [text] if isinstance(control, Menu) else map(float, text.split(","))
        chosen = [control.values[list(control.values).index(one)] for one in wanted]
        (values[key],) = [chosen] if isinstance(control, Checks) else chosen
    return name, values


@pytest.mark.parametrize("words", LINKS)
def test_a_link_is_a_state_of_its_explorer(words):
    assert state(LINKS[words])[1]


@pytest.mark.parametrize(
    ("words", "reading"),
    [
        ("a step that settles", "by less than the last"),
        ("one that does not", "never settles"),
        ("on the diagonal", "in the saddle"),
        ("just off it", "on a green curve"),
        ("a step that never settles", "slope is between"),
        ("the paper's own arithmetic at depth 20", "stuck"),
    ],
)
def test_a_link_shows_what_it_promises(words, reading):
    name, values = state(LINKS[words])
    assert reading in finish(EXPLORERS[name].run(values)).reading


@pytest.mark.parametrize(
    "link",
    [
        "1-neuron.html?descent.eta=0.00245#explorer-descent",
        "1-neuron.html?descent.lr=0.001#explorer-descent",
        "1-neuron.html?neuron.eta=0.001#explorer-descent",
        "2-gradients.html?descent.eta=0.001#explorer-descent",
    ],
)
def test_a_wrong_link_is_caught(link):
    with pytest.raises((AssertionError, KeyError, ValueError)):
        state(link)


def test_each_class_fills_its_90_minutes():
    slots = [tuple(map(int, slot)) for slot in re.findall(r"^\| (\d+)–(\d+)", PLAN, re.MULTILINE)]
    assert [start for start, _ in slots] == [0] + [end % 90 for _, end in slots[:-1]]
    assert [end for _, end in slots].count(90) == 2
